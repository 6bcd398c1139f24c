"""Support vector machines, each label against the rest. Only training needs scikit-learn."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from qiaopin.data.array_files import Arrays
from qiaopin.data.errors import QiaopinError
from qiaopin.data.language import _
from qiaopin.data.progress import Progress, silent
from qiaopin.lm.sequence.features import Examples, Features, LinearChain
from qiaopin.lm.sequence.sparse import matrix_of

Table = NDArray[np.float64]

KERNELS = ("poly", "rbf")
MAX_KERNEL_POSITIONS = 200_000  # hours of training; time grows with the square
NATS_PER_MARGIN = 4.0  # brings a margin near the scale of the other models' log odds
UNSEEN_SCORE = -20.0  # of a label that no example has

_LINEAR_PENALTY, _KERNEL_PENALTY = 0.3, 10.0  # the C of each
_CELLS_AT_ONCE = 1 << 22  # kernel values


def train_linear_svm(examples: Examples, progress: Progress = silent) -> LinearChain:
    width = examples.label_count
    weights = np.zeros((examples.features.total, width), np.float32)
    learner = sklearn_svm().LinearSVC(
        C=_LINEAR_PENALTY, dual=True, fit_intercept=False, tol=0.01, random_state=0
    )
    for label in _fit_each_label(learner, examples, progress):
        weights[:, label] = NATS_PER_MARGIN * learner.coef_[0]
    return LinearChain(weights, np.tile(_unseen_scores(examples), (width, 1)))


@dataclass(frozen=True)
class KernelSvm:
    """`poly` is (gamma x·y + 1)², which sees pairs of features; `rbf` is exp(-gamma |x-y|²)."""

    kernel: str
    gamma: float
    supports: Features
    weights: NDArray[np.float32]  # [support, label]
    bias: Table  # per label

    def scores(self, features: Features) -> Table:
        """For each [position, label]."""
        matrix, (supports, support_norms) = matrix_of(features, np.float32), self._columns
        scores = np.empty((matrix.shape[0], len(self.bias)))
        size = _CELLS_AT_ONCE // max(len(self.weights), 1)
        for first in range(0, len(scores), size):
            rows = matrix[first : first + size]
            products = (rows @ supports).toarray()
            if self.kernel == "poly":
                values = np.square(self.gamma * products + 1)
            else:
                values = np.exp(self.gamma * (2 * products - _norms(rows)[:, None] - support_norms))
            scores[first : first + size] = values @ self.weights + self.bias
        return scores

    @cached_property
    def _columns(self) -> tuple[Any, NDArray[np.float32]]:
        matrix = matrix_of(self.supports, np.float32)
        return matrix.T.tocsr(), _norms(matrix)

    def to_arrays(self, name: str) -> Arrays:
        return {
            f"{name}_gamma": np.array(self.gamma),
            f"{name}_first": self.supports.first,
            f"{name}_ids": self.supports.ids,
            f"{name}_weights": self.weights,
            f"{name}_bias": self.bias,
        }

    @classmethod
    def from_arrays(cls, arrays: Arrays, name: str, kernel: str, shape: tuple[int, int]) -> Self:
        """`shape` is the number of features and of labels."""
        supports = Features(arrays[f"{name}_first"], arrays[f"{name}_ids"], shape[0])
        weights = arrays[f"{name}_weights"].reshape(matrix_of(supports, bool).shape[0], shape[1])
        bias = arrays[f"{name}_bias"].reshape(shape[1])
        return cls(kernel, float(arrays[f"{name}_gamma"]), supports, weights, bias)


def train_kernel_svm(examples: Examples, kernel: str, progress: Progress = silent) -> KernelSvm:
    first, ids, total = examples.features
    count = len(examples.labels)
    if count > MAX_KERNEL_POSITIONS:
        message = _("A kernel SVM takes {limit:,} characters at most. Use the linear one.")
        raise QiaopinError(message.format(limit=MAX_KERNEL_POSITIONS))
    gamma = (1 if kernel == "poly" else 0.25) * count / len(ids)
    learner = sklearn_svm().SVC(
        C=_KERNEL_PENALTY, kernel=kernel, degree=2, gamma=gamma, coef0=1, tol=0.01, cache_size=1000
    )
    weights, bias = np.zeros((count, examples.label_count), np.float32), _unseen_scores(examples)
    for label in _fit_each_label(learner, examples, progress):
        weights[learner.support_, label] = NATS_PER_MARGIN * learner.dual_coef_.toarray()[0]
        bias[label] = NATS_PER_MARGIN * learner.intercept_[0]
    is_support, sizes = weights.any(1), np.diff(first)
    supports = Features(
        np.append(0, np.cumsum(sizes[is_support])), ids[np.repeat(is_support, sizes)], total
    )
    return KernelSvm(kernel, gamma, supports, weights[is_support], bias)


def sklearn_svm() -> Any:
    try:
        from sklearn import svm
    except ImportError:
        message = _("This needs {packages}: pip install '.[train]'.")
        raise QiaopinError(message.format(packages="scikit-learn")) from None
    return svm


def _fit_each_label(learner: Any, examples: Examples, progress: Progress) -> Iterator[int]:
    """Yields each label that has rivals, with `learner` fitted to it."""
    matrix = matrix_of(examples.features, np.float64)
    importance = np.repeat(examples.importance, np.diff(examples.first_position))
    labels = np.unique(examples.labels).tolist()
    for done, label in enumerate(labels if len(labels) > 1 else []):
        progress(_("Training the SVM"), done, len(labels))
        learner.fit(matrix, examples.labels == label, importance)
        yield label


def _unseen_scores(examples: Examples) -> Table:
    return np.where(np.bincount(examples.labels, None, examples.label_count), 0, UNSEEN_SCORE)


def _norms(matrix: Any) -> NDArray[np.float32]:
    """Each row's length, squared."""
    return np.asarray(matrix.power(2).sum(1)).ravel()
