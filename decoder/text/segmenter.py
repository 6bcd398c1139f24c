"""Where words end."""

from abc import ABC, abstractmethod

import numpy as np
from numba import njit
from numpy.typing import NDArray

from qiaopin.data.array_files import Arrays
from qiaopin.lm.kernels import as_int
from qiaopin.lm.sequence.forward_backward import forward_backward, to_odds
from qiaopin.lm.sequence.key_table import KeyTable
from qiaopin.lm.sequence.packed_scores import unpack
from qiaopin.lm.sequence.string_table import (
    LENGTH,
    START,
    VALUE,
    Symbols,
    find_strings,
    string_table,
)
from qiaopin.lm.sequence.viterbi import NO_NAN, viterbi
from qiaopin.lm.tagging.boundary_features import (
    AFTER,
    BEFORE,
    BEGIN,
    END,
    FIRST,
    INSIDE,
    LABEL_COUNT,
    LAST,
    MIDDLE,
    SINGLE,
    merge_votes,
    shapes_of,
)
from qiaopin.lm.tagging.model import TextModel
from qiaopin.lm.tagging.units import FIRST_LONE_KIND, kind_of, read_units

Offsets = NDArray[np.int32]


class Segmenter(ABC):
    """`plain` is a text as `plain_forms` gives it. Tokens are made of whole units."""

    @abstractmethod
    def cut(self, plain: Symbols) -> Offsets:
        """The offset at which each token ends."""

    def cut_chances(self, plain: Symbols) -> NDArray[np.float64]:
        """For each offset from 0 to the text's length, the probability that a token ends there."""
        chances = np.zeros(len(plain))
        chances[0] = chances[self.cut(plain)] = 1
        return chances


class ChainSegmenter(Segmenter):
    """Segments by a linear chain over `boundary_features`, such as the CRF."""

    def __init__(self, arrays: Arrays) -> None:
        # Copies lie in huge pages, where scattered reads are quicker than in a mapped file.
        table, by_role = arrays["table"].copy(), arrays["by_role"].copy()
        self._arrays = table, by_role, arrays["by_shape"], arrays["transitions"]

    @staticmethod
    def prepare(model: TextModel) -> Arrays:
        keys, steps, transitions = model.boundaries
        by_shape, by_role, rows = merge_votes(keys, steps, model.vocabulary)
        closes, opens = (np.isin(range(LABEL_COUNT), (edge, SINGLE)) for edge in (END, BEGIN))
        return {
            "table": string_table(model.vocabulary.packed, rows[1:]),
            "by_role": by_role,
            "by_shape": by_shape,
            "transitions": np.where(closes[:, None] == opens, transitions, -np.inf),
        }

    def cut(self, plain: Symbols) -> Offsets:
        return _cut(plain, *self._arrays)

    def cut_chances(self, plain: Symbols) -> NDArray[np.float64]:
        units, unit_ends = read_units(plain)
        *weights, transitions = self._arrays
        marginals = label_marginals(unit_scores(units, *weights), transitions)
        chances = np.zeros(len(plain))
        chances[unit_ends] = marginals[:, END] + marginals[:, SINGLE]
        return chances


def label_marginals(
    scores: NDArray[np.float64], transitions: NDArray[np.float64]
) -> NDArray[np.float64]:
    """The probability of each [position, label]. Overwrites `scores`."""
    marginals, width = np.empty_like(scores), len(transitions)
    to_odds(scores, width)
    forward_backward(scores, np.exp(transitions), width, marginals, np.empty_like(transitions))
    return marginals


@njit(cache=True, nogil=True)
def unit_scores(
    units: Symbols, table: KeyTable, by_role: NDArray[np.int64], by_shape: NDArray[np.int64]
) -> NDArray[np.float64]:
    shapes, totals = shapes_of(units), np.empty(len(units), np.int64)
    for place in range(len(units)):
        totals[place] = by_shape[shapes[place]]
    matches = find_strings(table, units)  # none holds an EDGE, so each has a unit on either side
    for match in range(len(matches)):
        start, row = as_int(matches[match, START]), matches[match, VALUE]
        end = start + matches[match, LENGTH]
        totals[np.uint64(start - 1)] += by_role[row, BEFORE]
        totals[np.uint64(start)] += by_role[row, FIRST]
        for place in range(start + 1, end - 1):
            totals[np.uint64(place)] += by_role[row, INSIDE]
        totals[np.uint64(end - 1)] += by_role[row, LAST]
        totals[np.uint64(end)] += by_role[row, AFTER]
    scores = np.empty((len(units), LABEL_COUNT))
    for place in range(len(units)):
        joining = -np.inf if kind_of(units[place]) >= FIRST_LONE_KIND else 0.0
        for label in (BEGIN, MIDDLE, END):
            scores[place, label] = unpack(totals[place], label) + joining
        scores[place, SINGLE] = unpack(totals[place], SINGLE)
    return scores


@njit(cache=True, nogil=True, fastmath=NO_NAN)
def _cut(
    plain: Symbols,
    table: KeyTable,
    by_role: NDArray[np.int64],
    by_shape: NDArray[np.int64],
    transitions: NDArray[np.float64],
) -> Offsets:
    units, ends = read_units(plain)
    labels = np.empty(len(units), np.int32)
    viterbi(unit_scores(units, table, by_role, by_shape), transitions, LABEL_COUNT, labels)
    count = 0
    for place in range(1, len(units) - 1):
        ends[np.uint64(count)] = ends[place]
        count += labels[place] >= END
    return ends[:count]
