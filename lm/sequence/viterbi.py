"""The best labelling of a sequence, for every sequence model."""

import numpy as np
from numba import njit
from numpy.typing import NDArray

from qiaopin.lm.sequence.max_plus import LANES, max_plus

NO_NAN = {"nnan", "nsz"}  # so that `max` is one instruction; infinities keep their meaning
_WIDE = 8  # labels, from which padding pays


def slack_of(transitions: NDArray[np.float64]) -> NDArray[np.float64]:
    """[leader, label]: how far a label may trail the leader and still win after one more step."""
    finite = np.maximum(transitions, np.finfo(np.float32).min)
    return np.array([(finite - row).max(1) for row in finite])


@njit(cache=True, nogil=True, forceinline=True, fastmath=NO_NAN)
def viterbi(
    scores: NDArray[np.float64],
    transitions: NDArray[np.float64],
    width: int,
    labels: NDArray[np.int32],
    slack: NDArray[np.float64] | None = None,
) -> float:
    """Fill `labels` with the labelling of the highest sum of log scores, and return that sum.

    Overwrites scores[t, label] with the best sum of a path that ends there. -inf forbids a label
    or a transition. `width` is the number of labels; a constant one gets unrolled loops.
    Where one label mostly leads by far, `slack_of(transitions)` saves time and changes no result.
    """
    if len(scores) == 0:
        return 0.0
    if slack is not None:
        _advance_contenders(scores, transitions, width, slack)
    elif width >= _WIDE:
        _advance_wide(scores, transitions, width)
    else:
        for position in range(1, len(scores)):
            for label in range(width):
                best = scores[position - 1, 0] + transitions[0, label]
                for before in range(1, width):
                    best = max(best, scores[position - 1, before] + transitions[before, label])
                scores[position, label] += best
    last = len(scores) - 1
    chosen = _leader(scores, last, width)
    total, labels[last] = scores[last, chosen], chosen
    for position in range(last - 1, -1, -1):
        here, following = np.uint64(position), np.uint64(chosen)
        best = scores[here, 0] + transitions[0, following]
        for label in range(1, width):
            best = max(best, scores[here, label] + transitions[label, following])
        chosen, falls_short = 0, 1  # counted, because a branch here would often be mispredicted
        for label in range(width - 1):
            falls_short &= scores[here, label] + transitions[label, following] < best
            chosen += falls_short
        labels[here] = chosen
    return float(total)


@njit(cache=True, forceinline=True, fastmath=NO_NAN)
def _leader(scores: NDArray[np.float64], position: int, width: int) -> int:
    leader, best = 0, scores[position, 0]
    for label in range(1, width):
        leader = label if scores[position, label] > best else leader
        best = max(best, scores[position, label])
    return leader


@njit(cache=True, forceinline=True, fastmath=NO_NAN)
def _advance_contenders(
    scores: NDArray[np.float64],
    transitions: NDArray[np.float64],
    width: int,
    slack: NDArray[np.float64],
) -> None:
    if len(scores) == 1:
        return
    arriving = np.empty(width)
    for position in range(1, len(scores)):
        leader = np.uint64(_leader(scores, position - 1, width))
        lead = scores[position - 1, leader]
        for label in range(width):
            arriving[label] = lead + transitions[leader, label]
        for before in range(width):
            score = scores[position - 1, before]
            if score + slack[leader, before] > lead:
                for label in range(width):
                    arriving[label] = max(arriving[label], score + transitions[before, label])
        for label in range(width):
            scores[position, label] += arriving[label]


@njit(cache=True, fastmath=NO_NAN)
def _advance_wide(
    scores: NDArray[np.float64], transitions: NDArray[np.float64], width: int
) -> None:
    blocks = -(-width // LANES)
    padded, arriving = np.zeros((blocks, width, LANES)), np.empty(blocks * LANES)
    for before in range(width):
        for label in range(width):
            padded[label // LANES, before, label % LANES] = transitions[before, label]
    for position in range(1, len(scores)):
        for block in range(blocks):
            max_plus(scores[position - 1, :width], padded[block], arriving[block * LANES :])
        for label in range(width):
            scores[position, label] += arriving[label]
