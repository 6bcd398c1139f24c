"""Maximum entropy models, which label each position alone, and the MEMM built from them."""

import math
from collections.abc import Iterator
from itertools import islice

import numpy as np
from numba import njit
from numpy.typing import NDArray

from qiaopin.data.language import _
from qiaopin.data.progress import Progress, silent
from qiaopin.lm.sequence.crf import train_crf
from qiaopin.lm.sequence.features import Examples, Features, LinearChain, label_counts
from qiaopin.lm.sequence.forward_backward import to_odds
from qiaopin.lm.sequence.sparse import matrix_of

Table = NDArray[np.float64]

_NEWTON_ROUNDS = 30
_NEWTON_TOLERANCE = 1e-3  # the error after a step this short is about its square


def train_maxent(examples: Examples, progress: Progress = silent, l2: float = 0.1) -> LinearChain:
    """By L-BFGS. The model is a CRF whose sequences each have one position."""
    return train_crf(_apart(examples), progress, l2=l2)


def train_by_scaling(
    examples: Examples, progress: Progress = silent, *, improved: bool, steps: int = 40
) -> LinearChain:
    """By GIS, or by IIS if `improved`. They have no penalty: stopping is what curbs the weights."""
    for done, (_likelihood, reached) in enumerate(islice(scale(examples, improved), steps + 1)):
        progress(_("Iterative scaling"), done, steps)
        weights = reached
    return LinearChain(weights.astype(np.float32), np.zeros((examples.label_count,) * 2))


def scale(examples: Examples, improved: bool) -> Iterator[tuple[float, Table]]:
    """The log-likelihood and the weights, from 0 and after each step; it never falls.

    Only a feature and a label that occur together get a weight.
    """
    observed, importance = label_counts(examples)[0], _apart(examples).importance
    matrix = matrix_of(examples.features, np.float64)
    columns = matrix.tocsc()
    # How many weights add up in each [position, label]. GIS takes the most that any has.
    sizes = (matrix @ (observed > 0)).astype(np.int32)
    sizes = sizes if improved else np.full_like(sizes, sizes.max())
    weights, truth = np.zeros_like(observed), (np.arange(len(sizes)), examples.labels)
    while True:
        chances = matrix @ weights
        to_odds(chances, examples.label_count)
        chances /= chances.sum(1, keepdims=True)
        yield float(importance @ np.log(chances[truth])), weights
        chances *= importance[:, None]
        _scale(weights, observed, columns.indptr, columns.indices, columns.data, chances, sizes)


@njit(cache=True, nogil=True, error_model="numpy")
def _scale(
    weights: Table,
    observed: Table,
    first: NDArray[np.int32],
    positions: NDArray[np.int32],
    times: Table,
    chances: Table,
    sizes: NDArray[np.int32],
) -> None:
    """Feature f holds `times[i]` times at `positions[i]`, for i in first[f] : first[f + 1]."""
    expected = np.zeros(sizes.max() + 1)  # by size
    for feature in range(len(weights)):
        for label in range(weights.shape[1]):
            if observed[feature, label] == 0:
                continue
            low, high = len(expected), 0
            for place in range(first[feature], first[feature + 1]):
                size = sizes[positions[place], label]
                expected[size] += times[place] * chances[positions[place], label]
                low, high = min(low, size), max(high, size)
            weights[feature, label] += _change(expected, low, high, observed[feature, label])
            for size in range(low, high + 1):
                expected[size] = 0


@njit(cache=True, forceinline=True, error_model="numpy")
def _change(expected: Table, low: int, high: int, observed: float) -> float:
    """The x for which expected[size] * exp(x * size) adds up to `observed`.

    Newton's method runs on the sum's logarithm, which is convex, and straight if low == high.
    """
    change, growth = 0.0, 1.0
    for _round in range(_NEWTON_ROUNDS):
        total = slope = 0.0
        for size in range(high, low - 1, -1):
            total, slope = total * growth + expected[size], slope * growth + size * expected[size]
        step = (math.log(observed / total) - change * low) * total / slope
        change += step
        if low == high or abs(step) < _NEWTON_TOLERANCE:
            break
        growth = math.exp(change)
    return change


def train_memm(examples: Examples, progress: Progress = silent, l2: float = 0.1) -> LinearChain:
    """The label before is one more feature. Its scores need `normalise_locally` to be decoded."""
    first, ids, total = examples.features
    has_previous = np.ones(len(examples.labels), np.bool_)
    has_previous[examples.first_position[:-1]] = False
    followers = np.flatnonzero(has_previous)
    features = Features(
        first + np.append(0, np.cumsum(has_previous)),
        np.insert(ids, first[followers], total + examples.labels[followers - 1]),
        total + examples.label_count,
    )
    weights = train_maxent(examples._replace(features=features), progress, l2).weights
    return LinearChain(weights[:total], weights[total:].astype(np.float64))


def normalise_locally(scores: Table, transitions: Table) -> None:
    """Change one sequence's scores so that its paths rank as an MEMM ranks them.

    Each step's softmax is divided by a sum that depends on the label before, so that label pays.
    """
    odds = scores[1:].copy()
    to_odds(odds, len(transitions))
    totals = odds @ np.exp(transitions).T
    scores[:-1] -= np.log(totals, out=np.full_like(totals, np.inf), where=totals > 0)


def _apart(examples: Examples) -> Examples:
    return examples._replace(
        first_position=np.arange(len(examples.labels) + 1),
        importance=np.repeat(examples.importance, np.diff(examples.first_position)),
    )
