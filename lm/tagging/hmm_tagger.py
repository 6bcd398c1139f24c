"""An HMM tagger trained by counting, written as weights for the tagger's own features.

The logarithms of an HMM are a linear chain, so the CRF's decoder runs it. An emission P(word | tag)
is kept as P(tag | word) / P(tag), which differs by a factor that is the same for every tag.
"""

import numpy as np
from numpy.typing import NDArray

from qiaopin.lm.sequence.features import LinearChain
from qiaopin.lm.sequence.hmm import HMM
from qiaopin.lm.tagging.model import Weights
from qiaopin.lm.tagging.tag_features import ENTRY, FORM, HINT, LAST, NOTHING, TEMPLATES, Words

Table = NDArray[np.float64]

_WORD, _WORD_BEFORE = (ENTRY, 0, NOTHING, 0), (ENTRY, -1, NOTHING, 0)
_CLUES = (HINT, 0, FORM, 0), (LAST, 0, NOTHING, 0)  # tell the tag of a word that was never seen
_RARE = 3  # times; unseen words are taken to behave like words this rare
_ADDED_COUNT = 0.5
_GUESS_COUNT = 0.3  # what the clues count for beside a word's own tags


def train_hmm_tagger(words: Words, labels: NDArray[np.int32], width: int) -> Weights:
    """`labels` are per word."""

    def keys_of(template: tuple[int, ...]) -> NDArray[np.int64]:
        return words.keys[:, TEMPLATES.tolist().index(list(template))]

    word_keys, first_seen, word_ids = np.unique(
        keys_of(_WORD), return_index=True, return_inverse=True
    )
    by_word, previous = _tally(word_ids, labels, width), np.roll(labels, 1)
    previous[words.first_word[:-1]] = width
    moves = _tally(previous, labels, width) + _ADDED_COUNT
    hmm = HMM.from_counts(moves[-1], moves[:-1], by_word.T)
    prior = _smoothed(by_word.sum(0), np.full(width, 1 / width), 1)

    is_rare = (by_word.sum(1)[word_ids] <= _RARE) | (words.entries == 0)
    rare_prior = _smoothed(np.bincount(labels, is_rare, width).astype(float), prior, 1)
    keys, weights = [keys_of(_WORD_BEFORE)[:1]], [np.log(hmm.start)[None]]  # no word before
    guess = np.zeros_like(by_word)
    # Naive Bayes: each clue multiplies the odds, and the first also brings the rare words' prior.
    for clue, divisor in zip(_CLUES, (prior, rare_prior), strict=True):
        clue_keys, clue_ids = np.unique(keys_of(clue), return_inverse=True)
        by_clue = _tally(clue_ids, labels, width, is_rare)
        keys.append(clue_keys)
        weights.append(np.log(_smoothed(by_clue, rare_prior, 1) / divisor))
        guess += weights[-1][clue_ids[first_seen]]
    guessed = np.exp(guess) * prior
    chances = _smoothed(by_word, guessed / guessed.sum(1, keepdims=True), _GUESS_COUNT)
    is_known = words.entries[first_seen] > 0
    keys.append(word_keys[is_known])
    weights.append((np.log(chances / prior) - guess)[is_known])  # cancels its clues

    order = np.argsort(np.concatenate(keys))
    chain = LinearChain(np.concatenate(weights, dtype=np.float32)[order], np.log(hmm.transitions))
    return Weights.rounded(np.concatenate(keys)[order], chain)


def _tally(
    rows: NDArray[np.integer],
    labels: NDArray[np.int32],
    width: int,
    counted: NDArray[np.bool_] | None = None,
) -> Table:
    cells = np.bincount(rows * width + labels, counted, (int(rows.max()) + 1) * width)
    return cells.reshape(-1, width).astype(np.float64)


def _smoothed(counts: Table, fallback: Table, strength: float) -> Table:
    shares: Table = (counts + strength * fallback) / (counts.sum(-1, keepdims=True) + strength)
    return shares
