"""The features of labelled sequences, in the form that every trainer takes."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray


class Features(NamedTuple):
    """The features that hold at each position: the rows of a sparse matrix of ones."""

    first: NDArray[np.int64]  # position p has ids[first[p] : first[p + 1]]
    ids: NDArray[np.int32]  # below `total`
    total: int


class Examples(NamedTuple):
    features: Features
    labels: NDArray[np.int32]  # per position; below `label_count`
    label_count: int
    first_position: NDArray[np.int64]  # sequence s is first_position[s] : first_position[s + 1]
    importance: NDArray[np.float64]  # per sequence; how many times it counts


class LinearChain(NamedTuple):
    """A labelling's score adds the weights of its positions' features and its transitions."""

    weights: NDArray[np.float32]  # [feature, label]; natural logs, and higher wins
    transitions: NDArray[np.float64]  # [label, next label]


def number_features(
    positions: NDArray[np.integer], keys: NDArray[np.int64], position_count: int, min_count: int = 1
) -> tuple[Features, NDArray[np.int64]]:
    """Number the features, given that `keys[i]` holds at `positions[i]`; leave out rare ones.

    Also returns each feature's key, in rising order.
    """
    distinct, places, counts = np.unique(keys, return_inverse=True, return_counts=True)
    is_kept = counts >= min_count
    held = is_kept[places]
    ids = (np.cumsum(is_kept, dtype=np.int32) - 1)[places[held]]
    positions = positions[held]
    first = np.concatenate(([0], np.cumsum(np.bincount(positions, minlength=position_count))))
    features = Features(first, ids[np.argsort(positions, kind="stable")], int(is_kept.sum()))
    return features, distinct[is_kept]


def label_counts(examples: Examples) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """How often each [feature, label] and each [label, next label] occurs, by importance."""
    features, labels, width = examples.features, examples.labels, examples.label_count
    importance = np.repeat(examples.importance, np.diff(examples.first_position))
    sizes = np.diff(features.first)
    cells = features.ids.astype(np.int64) * width + np.repeat(labels, sizes)
    with_feature = np.bincount(cells, np.repeat(importance, sizes), features.total * width)
    importance[examples.first_position[1:] - 1] = 0  # nothing follows a sequence's last label
    in_a_row = np.bincount(labels[:-1] * width + labels[1:], importance[:-1], width * width)
    return with_feature.reshape(-1, width).astype(float), in_a_row.reshape(-1, width).astype(float)
