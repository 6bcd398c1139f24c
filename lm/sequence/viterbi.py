"""The best labelling of a sequence, for every sequence model."""

import numpy as np
from numba import njit
from numpy.typing import NDArray

_FEW_LABELS = 6  # up to here, trying every transition is quicker than deciding which to skip


@njit(cache=True, nogil=True, forceinline=True)
def viterbi(
    scores: NDArray[np.float64],
    transitions: NDArray[np.float64],
    width: int,
    labels: NDArray[np.int32],
) -> float:
    """Fill `labels` with the labelling of the highest sum of log scores, and return that sum.

    Overwrites scores[t, label] with the best sum of a path that ends there. -inf forbids a label
    or a transition. `width` is the number of labels; a constant one gets unrolled loops.
    """
    if len(scores) == 0:
        return 0.0
    if width <= _FEW_LABELS:
        for position in range(1, len(scores)):
            for label in range(width):
                best = scores[position - 1, 0] + transitions[0, label]
                for before in range(1, width):
                    best = max(best, scores[position - 1, before] + transitions[before, label])
                scores[position, label] += best
    else:
        _advance_contenders(scores, transitions, width)
    last = len(scores) - 1
    chosen = _leader(scores, last, width)
    total, labels[last] = scores[last, chosen], chosen
    for position in range(last - 1, -1, -1):
        following, best = np.uint64(chosen), -np.inf
        for label in range(width):
            score = scores[np.uint64(position), label] + transitions[label, following]
            chosen = label if score > best else chosen
            best = max(best, score)
        labels[np.uint64(position)] = chosen
    return float(total)


@njit(cache=True, forceinline=True)
def _leader(scores: NDArray[np.float64], position: int, width: int) -> int:
    leader, best = 0, scores[position, 0]
    for label in range(1, width):
        leader = label if scores[position, label] > best else leader
        best = max(best, scores[position, label])
    return leader


@njit(cache=True, forceinline=True)
def _advance_contenders(
    scores: NDArray[np.float64], transitions: NDArray[np.float64], width: int
) -> None:
    """Skip a label that trails the leader by more than any transition could make up."""
    notes = np.empty((3, width))
    highest, lowest, arriving = 0, 1, 2
    for before in range(width):
        high = low = transitions[before, 0]
        for label in range(1, width):
            high, low = max(high, transitions[before, label]), min(low, transitions[before, label])
        notes[highest, before], notes[lowest, before] = high, low
    for position in range(1, len(scores)):
        floor = -np.inf
        for label in range(width):
            floor = max(floor, scores[position - 1, label] + notes[lowest, label])
            notes[arriving, label] = -np.inf
        for before in range(width):
            score = scores[position - 1, before]
            if score + notes[highest, before] >= floor:
                for label in range(width):
                    through = score + transitions[before, label]
                    notes[arriving, label] = max(notes[arriving, label], through)
        for label in range(width):
            scores[position, label] += notes[arriving, label]
