"""Segmenters that need only a list of words: maximum matching, and shortest paths.

A unit that is in no word is a token by itself.
"""

from collections.abc import Callable

import numpy as np
from numba import njit
from numpy.typing import NDArray

from qiaopin.decoder.text.segmenter import Offsets, Segmenter
from qiaopin.lm.sequence.string_table import (
    LENGTH,
    START,
    VALUE,
    Symbols,
    find_strings,
    pack_strings,
    string_table,
)
from qiaopin.lm.tagging.units import EDGE, FIRST_LONE_KIND, KIND_SHIFT, read_units
from qiaopin.lm.tagging.word_counts import WordCounts

Matches = NDArray[np.uint32]  # as `find_strings` gives them: the shortest first
Cuts = NDArray[np.bool_]  # per offset in units, both ends included
Costs = NDArray[np.int64]  # per value of a match; 0 stands for a unit that is in no word
Search = Callable[[Matches, int, Costs], Cuts]

_STEPS = 1000  # per unit of cost; whole steps add up alike wherever in a passage a line lies
_UNSEEN_COUNT = 0.5
_WORD_OUTWEIGHS = 1 << 32  # steps; more than probability can ever make up for


class WordSegmenter(Segmenter):
    def __init__(self, counted: WordCounts, search: Search) -> None:
        self._table, self._search = string_table(pack_strings(counted.words)), search
        shares = np.append(_UNSEEN_COUNT, counted.counts) / counted.counts.sum()
        self._costs = np.rint(-_STEPS * np.log10(shares)).astype(np.int64)

    def cut(self, plain: Symbols) -> Offsets:
        units, ends = read_units(plain)
        units[units >= FIRST_LONE_KIND << KIND_SHIFT] = EDGE
        cuts = self._search(find_strings(self._table, units), len(units), self._costs)
        return ends[1:-1][cuts[2:-1]]


@njit(cache=True, nogil=True)
def _longest_first(matches: Matches, size: int, from_the_end: bool) -> Cuts:
    strides, cuts = np.ones(size + 1, np.int32), np.zeros(size + 1, np.bool_)
    for match in range(len(matches)):
        start, length = np.int64(matches[match, START]), matches[match, LENGTH]
        strides[start + length if from_the_end else start] = length
    offset = size if from_the_end else 0
    while 0 <= offset <= size:
        cuts[offset] = True
        offset += -strides[offset] if from_the_end else strides[offset]
    return cuts


def forward(matches: Matches, size: int, costs: Costs) -> Cuts:
    return _longest_first(matches, size, False)


def backward(matches: Matches, size: int, costs: Costs) -> Cuts:
    return _longest_first(matches, size, True)


def two_way(matches: Matches, size: int, costs: Costs) -> Cuts:
    """Wherever the two directions part: fewer words, then fewer lone units, then backward."""
    ahead, behind = forward(matches, size, costs), backward(matches, size, costs)
    agreed = np.flatnonzero(ahead & behind)
    words = np.add.reduceat(ahead.astype(np.int32) - behind, agreed)
    lone_ahead, lone_behind = (cuts & np.append(cuts[1:], False) for cuts in (ahead, behind))
    lone = np.add.reduceat(lone_ahead.astype(np.int32) - lone_behind, agreed)
    goes_forward = (words < 0) | ((words == 0) & (lone < 0))
    return np.where(np.repeat(goes_forward, np.diff(agreed, append=size + 1)), ahead, behind)


def fewest(matches: Matches, size: int, costs: Costs) -> Cuts:
    """Of the paths with the fewest words, the most probable."""
    return _cheapest(_by_start(matches), size, costs, _WORD_OUTWEIGHS)


def probable(matches: Matches, size: int, costs: Costs) -> Cuts:
    return _cheapest(_by_start(matches), size, costs, 0)


def _by_start(matches: Matches) -> Matches:
    return matches.take(matches[:, START].argsort(kind="stable"), axis=0)


@njit(cache=True, nogil=True)
def _cheapest(matches: Matches, size: int, costs: Costs, word_cost: int) -> Cuts:
    best, strides = np.zeros(size + 1, np.int64), np.ones(size + 1, np.int32)
    match = len(matches) - 1
    for start in range(size - 1, -1, -1):
        lowest = best[start + 1] + costs[0]
        while match >= 0 and matches[match, START] == start:
            length = matches[match, LENGTH]
            cost = best[start + length] + costs[matches[match, VALUE]]
            if cost < lowest:
                lowest, strides[start] = cost, length
            match -= 1
        best[start] = lowest + word_cost
    cuts, offset = np.zeros(size + 1, np.bool_), 0
    while offset <= size:
        cuts[offset] = True
        offset += strides[offset]
    return cuts


SEARCHES: dict[str, Search] = {
    "forward": forward,
    "backward": backward,
    "two-way": two_way,
    "fewest": fewest,
    "probable": probable,
}
