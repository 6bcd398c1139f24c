"""Weights as small integers, on a grid coarse enough that they compress to about four bits."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import cholesky, solve_triangular

_LARGEST = 63  # so that 8-bit kernels without VNNI cannot saturate
_DAMPING = 0.02
_BLOCK = 64


class Inputs(NamedTuple):
    """What a matrix was fed on sample text."""

    products: NDArray[np.float32]  # the mean product of each two channels
    peak: NDArray[np.float32]  # per channel; the largest magnitude


class Quantised(NamedTuple):
    integers: NDArray[np.int8]
    scale: NDArray[np.float32]  # per row


def quantise(weights: NDArray[np.float32], step: float) -> Quantised:
    """Round to the nearest. `step` is in units of a row's standard deviation."""
    scale = np.maximum(weights.std(axis=1) * step, np.abs(weights).max(axis=1) / _LARGEST)
    scale = np.maximum(scale, np.finfo(np.float32).tiny).astype(np.float32)
    return Quantised(np.rint(weights / scale[:, None]).astype(np.int8), scale)


def channel_sizes(inputs: Inputs) -> NDArray[np.float32]:
    """What to divide each input channel by, and multiply its weights by.

    BERT has a few huge channels. Evened out, they no longer take the whole 8-bit range of the
    inputs, and their weights get a finer grid.
    """
    sizes = (np.sqrt(np.diag(inputs.products)) * inputs.peak + 1e-12) ** 0.35
    return np.asarray(np.clip(sizes / np.median(sizes), 0.7, 6), np.float32)


def quantise_for(weights: NDArray[np.float32], step: float, inputs: Inputs) -> Quantised:
    """Quantise for inputs divided by `channel_sizes`, as GPTQ does (Frantar and others, 2022).

    Each column's rounding error is made up for in the columns that are still to be rounded.
    """
    sizes = channel_sizes(inputs)
    scale = quantise(weights * sizes, step).scale
    products = inputs.products / np.outer(sizes, sizes)
    products += _DAMPING * np.diag(products).mean() * np.eye(len(sizes), dtype=np.float32)
    # The upper Cholesky factor of the inverse, from one factorisation in reverse order.
    factor = cholesky(products[::-1, ::-1], lower=True)[::-1, ::-1]
    spread = solve_triangular(factor, np.eye(len(sizes), dtype=np.float32))
    spread /= np.diag(spread)[:, None].copy()
    columns = np.ascontiguousarray((weights * sizes / scale[:, None]).T)
    integers = np.empty(columns.shape, np.int8)
    for start in range(0, len(columns), _BLOCK):
        end = min(start + _BLOCK, len(columns))
        for column in range(start, end):
            errors = columns[start:column] - integers[start:column]
            columns[column] -= spread[start:column, column] @ errors
            integers[column] = np.clip(np.rint(columns[column]), -_LARGEST, _LARGEST)
        columns[end:] -= spread[start:end, end:].T @ (columns[start:end] - integers[start:end])
    return Quantised(integers.T, scale)
