"""Sums over every labelling of a sequence, for the HMM, the MEMM and the CRF alike.

A labelling's mass is the product of `odds[position, label]` and `transitions[label, next label]`.
For an HMM, the odds are the emission probabilities, with the start probabilities multiplied into
the first row. Each step is rescaled, so no length underflows.

`width` is the number of labels. These functions are inlined, so a caller whose width is a
constant gets unrolled loops.
"""

import math
from typing import Any

import numpy as np
from numba import njit
from numpy.typing import NDArray

Matrix = NDArray[np.floating[Any]]

# Sums may be reordered, which lets them use vector instructions; infinities keep their meaning.
REORDER = {"reassoc", "contract"}

_TINY, _HUGE = 1e-150, 1e150


@njit(cache=True, nogil=True, forceinline=True, fastmath=REORDER, error_model="numpy")
def to_odds(scores: Matrix, width: int) -> float:
    """Replace log scores by odds, each row's highest being 1. Returns the log mass taken out."""
    taken = 0.0
    for position in range(len(scores)):
        highest = scores[position, 0]
        for label in range(1, width):
            highest = max(highest, scores[position, label])
        for label in range(width):
            scores[position, label] = math.exp(scores[position, label] - highest)
        taken += highest
    return taken


@njit(cache=True, nogil=True, forceinline=True, fastmath=REORDER, error_model="numpy")
def forward(odds: Matrix, transitions: Matrix, width: int, beliefs: Matrix) -> float:
    """The log of the total mass, which is -inf if no labelling is possible.

    Fills beliefs[t] with the probability of each label at t, given the positions up to t.
    """
    into = np.empty((width, width))  # transposed, so that the inner loop reads it in order
    for before in range(width):
        for label in range(width):
            into[label, before] = transitions[before, label]
    log_mass, mass = 0.0, 1.0
    for position in range(len(odds)):
        total = 0.0
        for label in range(width):
            arriving = 1.0
            if position > 0:
                arriving = 0.0
                for before in range(width):
                    arriving += beliefs[position - 1, before] * into[label, before]
            beliefs[position, label] = arriving * odds[position, label]
            total += beliefs[position, label]
        if not total > 0:
            return -math.inf
        for label in range(width):
            beliefs[position, label] *= 1 / total
        if _TINY < mass * total < _HUGE:  # a logarithm costs more than the rest of a step
            mass *= total
        else:
            log_mass, mass = log_mass + math.log(mass) + math.log(total), 1.0
    return log_mass + math.log(mass)


@njit(cache=True, nogil=True, forceinline=True, fastmath=REORDER, error_model="numpy")
def forward_backward(
    odds: Matrix, transitions: Matrix, width: int, marginals: Matrix, pair_counts: Matrix
) -> float:
    """As `forward`, but fills `marginals` given the whole sequence, and overwrites `odds`.

    Sets `pair_counts` to the expected number of each transition.
    """
    for before in range(width):
        for label in range(width):
            pair_counts[before, label] = 0
    log_mass = forward(odds, transitions, width, marginals)
    if log_mass == -math.inf:
        return log_mass
    departures = np.empty(width)
    # odds[t] becomes proportional to the mass of everything from t on, by the label at t.
    for position in range(len(odds) - 2, -1, -1):
        here, following, total = np.uint64(position), np.uint64(position + 1), 0.0
        for before in range(width):
            leaving = 0.0
            for label in range(width):
                leaving += transitions[before, label] * odds[following, label]
            departures[before] = leaving
            total += marginals[here, before] * leaving
        for before in range(width):
            share = marginals[here, before] * (1 / total)
            for label in range(width):
                pair_counts[before, label] += share * odds[following, label]
            marginals[here, before] = share * departures[before]
            odds[here, before] *= departures[before] * (1 / total)
    for before in range(width):
        for label in range(width):
            pair_counts[before, label] *= transitions[before, label]
    return log_mass
