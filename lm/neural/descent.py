"""Fitting the network, by Adagrad.

A full softmax would take nearly all the time. Each step's softmax runs only over the batch's own
words and a few drawn at random, corrected for how likely each was to be there (importance
sampling, after Bengio and Senécal).
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from qiaopin.data.language import _
from qiaopin.data.progress import Progress, silent
from qiaopin.lm.neural.network import Matrix, Network, Rows, softmax, windows_before

_BATCH, _SMALLEST_BATCH, _FEWEST_STEPS = 512, 8, 200  # the last is for each epoch
_DRAWN_WORDS = 128
_RATE = 0.06
_DENSE_RATE = 0.02  # the hidden layer moves at every step
_DROPOUT = 0.3  # of the hidden units


class Design(NamedTuple):
    window: int = 3  # words
    epochs: int = 5
    dimensions: int = 64
    hidden_units: int = 128
    max_words: int = 20_000


class Slope(NamedTuple):
    """The gradient for some rows of one of the network's arrays."""

    rows: NDArray[np.int32] | slice
    values: Matrix


def fit(
    words: Rows,
    texts: Sequence[tuple[Rows, float]],
    design: Design,
    progress: Progress = silent,
) -> Network:
    """`texts` are sentences end to end, as rows, each with its share of the training."""
    chance, size = np.random.default_rng(0), len(words) + 1
    rows, total = np.concatenate([text for text, _share in texts]), sum(s for _text, s in texts)
    frequency = np.zeros(size)
    for text, share in texts:
        frequency += share / total * np.bincount(text, minlength=size) / len(text)
    network = _first_guess(words, frequency + 0.5 / len(rows), design, chance)
    batch = int(np.clip(len(rows) // _FEWEST_STEPS, _SMALLEST_BATCH, _BATCH))
    absence = (1 - frequency) ** batch * (1 - 1 / size) ** _DRAWN_WORDS
    correction = np.log1p(-absence).astype(np.float32)
    squares = [np.full(len(array), 1e-6, np.float32) for array in network[1:]]
    rates = _RATE, _DENSE_RATE, _DENSE_RATE, _RATE, _RATE
    for epoch in range(design.epochs):
        order = _shuffled([(len(text), share / total) for text, share in texts], chance)
        for first in range(0, len(order), batch):
            done, steps = epoch * len(order) + first, design.epochs * len(order)
            progress(_("Training the network"), done, steps)
            places = order[first : first + batch]
            choices = np.union1d(rows[places], chance.integers(size, size=_DRAWN_WORDS)).astype(
                np.int32
            )
            contexts = windows_before(rows, places, design.window)
            kept = chance.random((len(places), design.hidden_units), np.float32) >= _DROPOUT
            dropout = kept * np.float32(1 / (1 - _DROPOUT))
            found = slopes(network, contexts, rows[places], choices, correction[choices], dropout)
            for array, sums, slope, rate in zip(network[1:], squares, found, rates, strict=True):
                _descend(array, sums, slope, rate * min(1, 2 * (1 - done / steps)))
    return network


def slopes(
    network: Network,
    contexts: Rows,
    targets: Rows,
    choices: Rows,
    correction: Matrix,
    dropout: Matrix,
) -> list[Slope]:
    """Of the targets' summed -log probability among the sorted `choices`, array by array."""
    inputs, whole = network.activations(contexts)
    hidden, output = whole * dropout, network.output[choices]
    errors = hidden @ output.T
    errors += network.output_bias[choices] - correction
    softmax(errors)
    errors[np.arange(len(targets)), np.searchsorted(choices, targets)] -= 1
    into_hidden = (errors @ output) * dropout * (1 - whole * whole)
    into_inputs = (into_hidden @ network.hidden.T).reshape(contexts.size, -1)
    return [
        _added_up(contexts.ravel(), into_inputs),
        Slope(slice(None), inputs.T @ into_hidden),
        Slope(slice(None), into_hidden.sum(0)),
        Slope(choices, errors.T @ hidden),
        Slope(choices, errors.sum(0)),
    ]


def _added_up(rows: Rows, values: Matrix) -> Slope:
    from scipy.sparse import csc_matrix

    distinct, places = np.unique(rows, return_inverse=True)
    belongs = csc_matrix((np.ones(len(rows), values.dtype), places, np.arange(len(rows) + 1)))
    return Slope(distinct, belongs @ values)


def _descend(array: Matrix, squares: Matrix, slope: Slope, rate: float) -> None:
    """Each row has one running sum of squared slopes."""
    values = slope.values.reshape(len(slope.values), -1)
    squares[slope.rows] += np.einsum("ij,ij->i", values, values) / values.shape[1]
    values *= (rate / np.sqrt(squares[slope.rows]))[:, None]
    array[slope.rows] -= slope.values


def _first_guess(
    words: Rows, frequency: NDArray[np.float64], design: Design, chance: np.random.Generator
) -> Network:
    def noise(scale: float, *shape: int) -> Matrix:
        return scale * chance.standard_normal(shape, np.float32)

    inputs = design.window * design.dimensions
    return Network(
        words,
        noise(0.05, len(frequency), design.dimensions),
        noise(inputs**-0.5, inputs, design.hidden_units),
        np.zeros(design.hidden_units, np.float32),
        np.zeros((len(frequency), design.hidden_units), np.float32),
        np.log(frequency).astype(np.float32),
    )


def _shuffled(texts: list[tuple[int, float]], chance: np.random.Generator) -> NDArray[np.intp]:
    """One epoch's places, given each text's length and share. A text is cut or repeated to fit."""
    total, start, drawn = sum(length for length, _share in texts), 0, []
    for length, share in texts:
        drawn.append(start + np.resize(chance.permutation(length), round(share * total)))
        start += length
    return chance.permutation(np.concatenate(drawn))
