"""An HMM's tables, fed to the shared forward-backward and Viterbi.

`by_symbol` is the emissions as [symbol, state]. Every observation must be one of its rows.
`few` has an item for each state, or none if there are many. A tuple's length is known when
compiling, so each small number of states gets unrolled loops.
"""

import math

import numpy as np
from numba import njit
from numpy.typing import NDArray

from qiaopin.lm.sequence.forward_backward import REORDER, forward, forward_backward
from qiaopin.lm.sequence.viterbi import NO_NAN, viterbi

Table = NDArray[np.float64]
Numbers = NDArray[np.int64]
Few = tuple[int, ...]

_BLOCK = 1024  # steps; the likelihood alone needs no more in memory


@njit(cache=True, nogil=True)
def are_below(numbers: Numbers, limit: int) -> bool:
    highest = np.uint64(0)
    for step in range(len(numbers)):
        highest = max(highest, np.uint64(numbers[step]))  # a negative one becomes huge
    return bool(highest < np.uint64(limit))


@njit(cache=True, forceinline=True)
def _gather(by_symbol: Table, observed: Numbers, rows: Table, width: int) -> Table:
    for step in range(len(observed)):
        symbol = np.uint64(observed[step])
        for state in range(width):
            rows[step, state] = by_symbol[symbol, state]
    return rows[: len(observed)]


@njit(cache=True, forceinline=True)
def _odds(start: Table, by_symbol: Table, observed: Numbers, rows: Table, width: int) -> Table:
    odds = _gather(by_symbol, observed, rows, width)
    for state in range(width if len(observed) else 0):
        odds[0, state] *= start[state]
    return odds


@njit(cache=True, nogil=True, fastmath=REORDER, error_model="numpy")
def log_likelihood(
    start: Table, transitions: Table, by_symbol: Table, few: Few, observed: Numbers
) -> float:
    width, size = len(few) or len(start), min(len(observed), _BLOCK)
    rows, beliefs, expected = np.empty((size, width)), np.empty((size, width)), start.copy()
    total = 0.0
    for first in range(0, len(observed), _BLOCK):
        for state in range(width if first else 0):
            expected[state] = 0
            for before in range(width):
                expected[state] += beliefs[size - 1, before] * transitions[before, state]
        odds = _odds(expected, by_symbol, observed[first : first + _BLOCK], rows, width)
        total += forward(odds, transitions, width, beliefs)
        if total == -math.inf:
            break
    return total


@njit(cache=True, nogil=True, fastmath=NO_NAN)
def best_states(
    start: Table,
    transitions: Table,
    by_symbol: Table,
    few: Few,
    observed: Numbers,
) -> tuple[NDArray[np.int32], float]:
    """The tables hold logarithms."""
    width, labels = len(few) or len(start), np.empty(len(observed), np.int32)
    scores = _gather(by_symbol, observed, np.empty((len(observed), width)), width)
    for state in range(width if len(observed) else 0):
        scores[0, state] += start[state]
    return labels, viterbi(scores, transitions, width, labels)


@njit(cache=True, nogil=True, fastmath=REORDER, error_model="numpy")
def posteriors(
    start: Table, transitions: Table, by_symbol: Table, few: Few, observed: Numbers
) -> tuple[Table, float]:
    width = len(few) or len(start)
    marginals, pairs = np.empty((len(observed), width)), np.empty((width, width))
    odds = _odds(start, by_symbol, observed, np.empty((len(observed), width)), width)
    return marginals, forward_backward(odds, transitions, width, marginals, pairs)


@njit(cache=True, nogil=True, fastmath=REORDER, error_model="numpy")
def expected_counts(
    start: Table,
    transitions: Table,
    by_symbol: Table,
    few: Few,
    observed: Numbers,
    bounds: Numbers,
    room: Table,
) -> tuple[float, Table, Table, Table]:
    """The log-likelihood, and how often each cell of the three tables is expected to be used.

    Sequence s is observed[bounds[s] : bounds[s + 1]], and none is empty. `room` is two tables of
    [step, state] for the longest; filling fresh memory at each call would take a third of the time.
    """
    width, total, rows, marginals = len(few) or len(start), 0.0, room[0], room[1]
    starts, moves, emitted = np.zeros(width), np.zeros((width, width)), np.zeros(by_symbol.shape)
    pairs = np.empty((width, width))
    for sequence in range(len(bounds) - 1):
        own = observed[bounds[sequence] : bounds[sequence + 1]]
        odds = _odds(start, by_symbol, own, rows, width)
        total += forward_backward(odds, transitions, width, marginals, pairs)
        for state in range(width):
            starts[state] += marginals[0, state]
            for following in range(width):
                moves[state, following] += pairs[state, following]
        for step in range(len(own)):
            symbol = np.uint64(own[step])
            for state in range(width):
                emitted[symbol, state] += marginals[step, state]
    return total, starts, moves, emitted


@njit(cache=True, nogil=True)
def walk(moves: Table, emissions: Table, draws: Table) -> Numbers:
    """Rows of (symbol, state). The tables hold running sums; the last row of `moves` starts."""
    steps, state = np.empty((len(draws), 2), np.int64), len(moves) - 1
    for step in range(len(draws)):
        state = _drawn(moves[state], draws[step, 0])
        steps[step, 0], steps[step, 1] = _drawn(emissions[state], draws[step, 1]), state
    return steps


@njit(cache=True)
def _drawn(sums: Table, draw: float) -> int:
    return int(np.searchsorted(sums[:-1], draw * sums[-1], "right"))
