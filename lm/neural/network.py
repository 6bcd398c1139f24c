"""The network of Bengio and others (2003): embeddings, a tanh layer and a softmax.

It knows the markers and the commonest words, each by its row. The last row stands for all other
words together.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from qiaopin.lm.ngram.vocabulary import END, MARKERS, START

Matrix = NDArray[np.float32]
Rows = NDArray[np.int32]

_CONTEXTS_AT_ONCE = 256


class Network(NamedTuple):
    words: Rows  # per row but the last; the word's id in the store
    embeddings: Matrix  # [row, dimension]
    hidden: Matrix  # [place in the window * dimension, hidden unit]
    hidden_bias: Matrix
    output: Matrix  # [row, hidden unit]
    output_bias: Matrix

    @property
    def window(self) -> int:
        """How many words before the next one it sees."""
        return len(self.hidden) // len(self.embeddings[0])

    def row_table(self, vocabulary_size: int) -> Rows:
        """The row of each word's id."""
        rows = np.full(vocabulary_size, len(self.words), np.int32)
        rows[self.words] = np.arange(len(self.words))
        return rows

    def activations(self, contexts: Rows) -> tuple[Matrix, Matrix]:
        """The input layer and the hidden layer for each window of rows."""
        inputs = self.embeddings[contexts].reshape(len(contexts), len(self.hidden))
        return inputs, np.tanh(inputs @ self.hidden + self.hidden_bias)

    def probabilities(self, contexts: Rows, targets: Rows) -> NDArray[np.float64]:
        """Of each target row after its window. Equal windows share one softmax."""
        distinct, places = np.unique(contexts, axis=0, return_inverse=True)
        hidden = self.activations(distinct)[1]
        normalisers = np.empty(len(hidden))
        for first in range(0, len(hidden), _CONTEXTS_AT_ONCE):
            logits = hidden[first : first + _CONTEXTS_AT_ONCE] @ self.output.T
            logits += self.output_bias
            normalisers[first : first + _CONTEXTS_AT_ONCE] = softmax(logits)
        logits = (hidden[places] * self.output[targets]).sum(1) + self.output_bias[targets]
        chances: NDArray[np.float64] = np.exp(logits - normalisers[places])
        return chances

    def nearest(self, row: int, count: int) -> list[tuple[int, float]]:
        """The ids of the words whose embeddings point most nearly the same way, with cosines."""
        directions = self.embeddings[:-1] / np.linalg.norm(self.embeddings[:-1], axis=1)[:, None]
        cosines = directions @ directions[row]
        ranked = np.argsort(-cosines, kind="stable")
        ranked = ranked[(ranked != row) & (ranked >= len(MARKERS))][:count]
        return list(zip(self.words[ranked].tolist(), cosines[ranked].tolist(), strict=True))


def softmax(logits: Matrix) -> Matrix:
    """Turn each row into probabilities, in place. Returns the logarithm of each row's divisor."""
    highest = logits.max(1)
    logits -= highest[:, None]
    totals = np.exp(logits, out=logits).sum(1)
    logits *= 1 / totals[:, None]
    divisors: Matrix = highest + np.log(totals)
    return divisors


def windows_before(rows: Rows, places: NDArray[np.intp], window: int) -> Rows:
    """The rows before each place; START stands for what lies before its sentence."""
    before = places[:, None] - np.arange(1, window + 1)
    nearest_first = np.where(before >= 0, rows[before.clip(0)], END)
    is_outside = np.logical_or.accumulate(nearest_first == END, axis=1)
    return np.where(is_outside, START, nearest_first).astype(np.int32)
