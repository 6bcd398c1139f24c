"""Training a linear-chain conditional random field, by L-BFGS with an L2 penalty."""

from itertools import islice

import numpy as np
from numba import njit
from numpy.typing import NDArray

from qiaopin.data.language import _
from qiaopin.data.progress import Progress, silent
from qiaopin.lm.sequence.features import Examples, LinearChain, label_counts
from qiaopin.lm.sequence.forward_backward import REORDER, forward_backward, to_odds
from qiaopin.lm.sequence.lbfgs import Vector, descend

_CURVATURE_PER_COUNT = 0.02  # about the mean of p(1 - p) in a trained model
_STEPS_TO_SETTLE = 5
_FEW_LABELS = 6


class CrfLoss:
    """The penalised negative log-likelihood, as a function of one vector of free weights.

    A [feature, label] weight is free if the two occur together, or if the feature occurs at least
    `common_from` times; the rest stay 0. The transitions come last.
    """

    def __init__(self, examples: Examples, l2: float, common_from: float = np.inf) -> None:
        with_feature, in_a_row = label_counts(examples)
        feature_counts = with_feature.sum(1, keepdims=True)
        self._free = np.flatnonzero((with_feature > 0) | (feature_counts >= common_from))
        counts = np.concatenate((with_feature.ravel()[self._free], in_a_row.ravel()))
        self.curvature: Vector = (2 * l2 + _CURVATURE_PER_COUNT * counts).astype(np.float32)
        self._examples, self._l2, self._in_a_row = examples, l2, in_a_row
        self._few_labels = (0,) * (examples.label_count * (examples.label_count <= _FEW_LABELS))
        self._weights = np.zeros(with_feature.shape, np.float32)

    def chain(self, point: Vector) -> LinearChain:
        self._weights.ravel()[self._free] = point[: len(self._free)]
        transitions = point[len(self._free) :].reshape(self._in_a_row.shape)
        return LinearChain(self._weights, transitions.astype(np.float64))

    def __call__(self, point: Vector) -> tuple[float, Vector]:
        chain = self.chain(point)
        slopes = LinearChain(np.zeros_like(chain.weights), -self._in_a_row)
        with np.errstate(over="ignore"):
            odds = np.exp(chain.transitions)
        loss = _add_slopes(self._examples, chain, odds, slopes, self._few_labels)
        loss += self._l2 * float(point @ point) - float((chain.transitions * self._in_a_row).sum())
        parts = (slopes.weights.ravel()[self._free], slopes.transitions.ravel())
        gradient = np.concatenate(parts, dtype=np.float32) + 2 * self._l2 * point
        return loss if np.isfinite(loss) else np.inf, gradient


def train_crf(
    examples: Examples,
    progress: Progress = silent,
    *,
    l2: float = 0.1,
    common_from: float = 10,
    max_steps: int = 60,
    tolerance: float = 2e-3,
) -> LinearChain:
    """Stops early once five steps have lowered the loss by less than `tolerance` of itself."""
    loss = CrfLoss(examples, l2, common_from)
    losses: list[float] = []
    for value, reached in islice(descend(loss, loss.curvature), max_steps + 1):
        progress(_("Training the CRF"), len(losses), max_steps)
        losses.append(value)
        point = reached
        earlier = losses[-1 - _STEPS_TO_SETTLE] if len(losses) > _STEPS_TO_SETTLE else np.inf
        if earlier - value < tolerance * value:
            break
    return loss.chain(point)


@njit(cache=True, nogil=True, fastmath=REORDER, error_model="numpy")
def _add_slopes(
    examples: Examples,
    chain: LinearChain,
    transition_odds: NDArray[np.float64],
    slopes: LinearChain,
    few_labels: tuple[int, ...],
) -> float:
    """Add the gradient to `slopes` and return the loss, both without the true transitions' part."""
    # A tuple's length is known when compiling, so short loops unroll. Long ones become vectors.
    width = len(few_labels) if len(few_labels) else examples.label_count
    first, ids, weights = examples.features.first, examples.features.ids, chain.weights
    bounds, labels, weight_slopes = examples.first_position, examples.labels, slopes.weights
    longest = 0
    for sequence in range(len(bounds) - 1):
        longest = max(longest, bounds[sequence + 1] - bounds[sequence])
    scores, marginals = np.empty((longest, width)), np.empty((longest, width))
    pair_counts, row = np.empty((width, width)), np.empty(width, np.float32)
    loss = 0.0
    for sequence in range(len(bounds) - 1):
        start, length = bounds[sequence], bounds[sequence + 1] - bounds[sequence]
        importance, true_score = examples.importance[sequence], 0.0
        for step in range(length):
            for label in range(width):
                row[label] = 0
            for place in range(first[start + step], first[start + step + 1]):
                feature = np.uint64(ids[np.uint64(place)])
                for label in range(width):
                    row[label] += weights[feature, label]
            for label in range(width):
                scores[step, label] = row[label]
            true_score += scores[step, labels[start + step]]
        log_mass = to_odds(scores[:length], width)
        log_mass += forward_backward(
            scores[:length], transition_odds, width, marginals, pair_counts
        )
        loss += importance * (log_mass - true_score)
        for step in range(length):
            marginals[step, labels[start + step]] -= 1
            for label in range(width):
                row[label] = importance * marginals[step, label]
            for place in range(first[start + step], first[start + step + 1]):
                feature = np.uint64(ids[np.uint64(place)])
                for label in range(width):
                    weight_slopes[feature, label] += row[label]
        for before in range(width):
            for label in range(width):
                slopes.transitions[before, label] += importance * pair_counts[before, label]
    return loss
