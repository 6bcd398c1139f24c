"""Which tag each token has."""

from abc import ABC, abstractmethod

import numpy as np
from numba import njit
from numpy.typing import NDArray

from qiaopin.data.array_files import Arrays
from qiaopin.decoder.text.segmenter import Offsets, label_marginals
from qiaopin.lm.sequence.key_table import KeyTable, extend_key, key_table, look_up
from qiaopin.lm.sequence.packed_scores import LANES, pack, unpack
from qiaopin.lm.sequence.string_table import Symbols
from qiaopin.lm.sequence.viterbi import viterbi
from qiaopin.lm.tagging.model import TextModel
from qiaopin.lm.tagging.model_files import from_lines, to_lines
from qiaopin.lm.tagging.tag_features import TEMPLATE_COUNT, Words, tag_features
from qiaopin.lm.tagging.tag_set import TAGS, TAGS_OF_KINDS, WHITESPACE_TAG
from qiaopin.lm.tagging.units import KIND_COUNT, read_units

Labels = NDArray[np.int32]


class Tagger(ABC):
    tags: tuple[str, ...]  # the model's tags, then the tag of whitespace

    @abstractmethod
    def label(self, plain: Symbols, ends: Offsets) -> Labels:
        """For each token, the place of its tag in `tags`."""

    def label_chances(self, plain: Symbols, ends: Offsets, labels: Labels) -> NDArray[np.float64]:
        """The probability of each token's label."""
        return np.ones(len(ends))


class ChainTagger(Tagger):
    """Tags by a linear chain over `tag_features`, such as the CRF."""

    def __init__(self, arrays: Arrays) -> None:
        self.tags = (*to_lines(arrays["tags"]), WHITESPACE_TAG)
        self._vocabulary = arrays["entries"], arrays["tag_hints"]
        self._weights = arrays["features"], arrays["weights"], arrays["fixed_labels"]
        self._transitions = arrays["tag_transitions"]

    @staticmethod
    def prepare(model: TextModel) -> Arrays:
        keys, steps, transitions = model.tagging
        fixed_labels = np.full(KIND_COUNT, -1, np.int32)
        if set(model.tags) == set(TAGS):
            for kind, tag in TAGS_OF_KINDS.items():
                fixed_labels[kind] = model.tags.index(tag)
        return {
            "tags": from_lines(model.tags),
            "entries": model.vocabulary.table,
            "tag_hints": model.vocabulary.tag_hints,
            "features": key_table(_scrambled(keys), np.arange(1, len(keys) + 1)),
            "weights": pack(np.pad(steps, ((1, 0), (0, 0)))),  # row 0 is for unknown features
            "fixed_labels": fixed_labels,
            "tag_transitions": transitions,
        }

    def label(self, plain: Symbols, ends: Offsets) -> Labels:
        return _label(plain, ends, *self._vocabulary, *self._weights, self._transitions)

    def label_chances(self, plain: Symbols, ends: Offsets, labels: Labels) -> NDArray[np.float64]:
        words = tag_features(plain, *read_units(plain), ends, *self._vocabulary)
        scores = word_scores(words, *self._weights, len(self._transitions))
        chances = np.ones(len(ends))
        for first, end in zip(words.first_word[:-1], words.first_word[1:], strict=True):
            marginals = label_marginals(scores[first:end], self._transitions)
            tokens = words.tokens[first:end]
            chances[tokens] = marginals[np.arange(end - first), labels[tokens]]
        return chances


@njit(cache=True, nogil=True)
def _scrambled(keys: NDArray[np.int64]) -> NDArray[np.uint64]:
    scrambled = np.empty(len(keys), np.uint64)
    for place in range(len(keys)):
        scrambled[place] = extend_key(np.uint64(0), keys[place])
    return scrambled


@njit(cache=True, nogil=True)
def word_scores(
    words: Words, features: KeyTable, weights: NDArray[np.int64], fixed_labels: Labels, width: int
) -> NDArray[np.float64]:
    """The sum of the weights of each [word, label]."""
    keys = _scrambled(words.keys.reshape(-1))
    rows = np.empty(len(keys), np.uint32)
    for place in range(len(keys)):
        rows[place] = look_up(features, keys[place])
    scores = np.empty((len(words.keys), width))
    for word in range(len(scores)):
        for group in range(weights.shape[1]):
            total = 0
            for template in range(TEMPLATE_COUNT):
                total += weights[rows[np.uint64(word * TEMPLATE_COUNT + template)], group]
            for lane in range(LANES):
                if group * LANES + lane < width:
                    scores[word, group * LANES + lane] = unpack(total, lane)
        fixed = fixed_labels[words.kinds[word]]
        if fixed >= 0:
            for label in range(width):
                scores[word, label] = 0 if label == fixed else -np.inf
    return scores


@njit(cache=True, nogil=True)
def _label(
    plain: Symbols,
    ends: Offsets,
    entries: KeyTable,
    tag_hints: NDArray[np.uint8],
    features: KeyTable,
    weights: NDArray[np.int64],
    fixed_labels: Labels,
    transitions: NDArray[np.float64],
) -> Labels:
    units, unit_ends = read_units(plain)
    words, width = tag_features(plain, units, unit_ends, ends, entries, tag_hints), len(transitions)
    scores = word_scores(words, features, weights, fixed_labels, width)
    chosen, labels = np.empty(len(scores), np.int32), np.empty(len(ends), np.int32)
    for sentence in range(len(words.first_word) - 1):
        first, end = words.first_word[sentence], words.first_word[sentence + 1]
        viterbi(scores[first:end], transitions, width, chosen[first:end])
    for token in range(len(ends)):
        labels[token] = width  # whitespace
    for word in range(len(chosen)):
        labels[words.tokens[word]] = chosen[word]
    return labels
