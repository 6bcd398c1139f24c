"""Which tag each token has."""

from abc import ABC, abstractmethod
from functools import cached_property

import numpy as np
from numba import njit
from numpy.typing import NDArray

from qiaopin.data.array_files import Arrays
from qiaopin.decoder.text.segmenter import Offsets, label_marginals
from qiaopin.lm.kernels import as_int, prefetch
from qiaopin.lm.sequence.key_table import KeyTable, extend_key, key_table, look_up_all
from qiaopin.lm.sequence.packed_scores import LANES, pack, unpack
from qiaopin.lm.sequence.string_table import Symbols
from qiaopin.lm.sequence.viterbi import slack_of, viterbi
from qiaopin.lm.tagging.model import TextModel
from qiaopin.lm.tagging.model_files import from_lines, to_lines
from qiaopin.lm.tagging.tag_features import TEMPLATE_COUNT, tag_features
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
        self._arrays = arrays
        self._fixed = arrays["kind_labels"], arrays["sure_labels"]
        self._transitions = arrays["tag_transitions"]
        self._slack = slack_of(self._transitions)

    # Copied into huge pages like the segmenter's, but only once there is something to tag.
    @cached_property
    def _vocabulary(self) -> tuple[KeyTable, NDArray[np.uint8]]:
        return self._arrays["entries"].copy(), self._arrays["tag_hints"]

    @cached_property
    def _weights(self) -> tuple[KeyTable, NDArray[np.int64]]:
        return self._arrays["features"].copy(), self._arrays["weights"].copy()

    @staticmethod
    def prepare(model: TextModel) -> Arrays:
        keys, steps, transitions = model.tagging
        kind_labels = np.full(KIND_COUNT, -1, np.int32)
        if set(model.tags) == set(TAGS):
            for kind, tag in TAGS_OF_KINDS.items():
                kind_labels[kind] = model.tags.index(tag)
        return {
            "tags": from_lines(model.tags),
            "entries": model.vocabulary.table,
            "tag_hints": model.vocabulary.tag_hints,
            "features": key_table(_scrambled(keys), np.arange(1, len(keys) + 1)),
            "weights": pack(np.pad(steps, ((1, 0), (0, 0)))),  # row 0 is for unknown features
            "kind_labels": kind_labels,
            "sure_labels": model.sure_labels,
            "tag_transitions": transitions,
        }

    def label(self, plain: Symbols, ends: Offsets) -> Labels:
        return _label(
            plain,
            ends,
            *self._vocabulary,
            *self._weights,
            *self._fixed,
            self._transitions,
            self._slack,
        )

    def label_chances(self, plain: Symbols, ends: Offsets, labels: Labels) -> NDArray[np.float64]:
        words = tag_features(plain, *read_units(plain), ends, *self._vocabulary)
        fixed = self._fixed[0][words.kinds]
        scores = word_scores(words.keys, fixed, *self._weights, len(self._transitions))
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
    keys: NDArray[np.int64],
    fixed: Labels,
    features: KeyTable,
    weights: NDArray[np.int64],
    width: int,
) -> NDArray[np.float64]:
    """The sum of the weights of each [word, label], unless the word's label is `fixed` (not -1)."""
    rows, count = np.empty((len(keys), TEMPLATE_COUNT), np.uint64), 0
    scores, open_words = np.empty((len(keys), width)), np.empty(len(keys), np.uint32)
    for word in range(len(keys)):
        for label in range(width):
            scores[word, label] = 0 if label == fixed[word] else -np.inf
        open_words[np.uint64(count)] = word
        count += fixed[word] < 0
    for place in range(count):
        for template in range(TEMPLATE_COUNT):
            rows[place, template] = extend_key(np.uint64(0), keys[open_words[place], template])
    look_up_all(features, rows[:count].reshape(-1))
    for place in range(count):
        for template in range(TEMPLATE_COUNT):
            row = rows[min(place + 2, count - 1), template]
            first = as_int(weights.ctypes.data) + as_int(row) * weights.strides[0]
            prefetch(first)
            prefetch(first + weights.strides[0] - 1)
        for group in range(weights.shape[1]):
            total = 0
            for template in range(TEMPLATE_COUNT):
                total += weights[rows[place, template], group]
            for lane in range(LANES):
                if group * LANES + lane < width:
                    scores[open_words[place], np.uint64(group * LANES + lane)] = unpack(total, lane)
    return scores


@njit(cache=True, nogil=True)
def _label(
    plain: Symbols,
    ends: Offsets,
    entries: KeyTable,
    tag_hints: NDArray[np.uint8],
    features: KeyTable,
    weights: NDArray[np.int64],
    kind_labels: Labels,
    sure_labels: NDArray[np.uint8],
    transitions: NDArray[np.float64],
    slack: NDArray[np.float64],
) -> Labels:
    units, unit_ends = read_units(plain)
    words, width = tag_features(plain, units, unit_ends, ends, entries, tag_hints), len(transitions)
    chosen, labels = np.empty(len(words.tokens), np.int32), np.empty(len(ends), np.int32)
    for word in range(len(chosen)):
        by_kind = kind_labels[words.kinds[word]]
        chosen[word] = by_kind if by_kind >= 0 else np.int32(sure_labels[words.entries[word]]) - 1
    scores = word_scores(words.keys, chosen, features, weights, width)
    # A fixed label parts the chain, so only the runs of words between such labels need a search.
    for sentence in range(len(words.first_word) - 1):
        first, end = words.first_word[sentence], words.first_word[sentence + 1]
        start = first
        for word in range(first, end + 1):
            if word < end and chosen[word] < 0:
                continue
            if start < word:
                for label in range(width):
                    if start > first:
                        scores[start, label] += transitions[chosen[start - 1], label]
                    if word < end:
                        scores[word - 1, label] += transitions[label, chosen[word]]
                viterbi(scores[start:word], transitions, width, chosen[start:word], slack)
            start = word + 1
    for token in range(len(ends)):
        labels[token] = width  # whitespace
    for word in range(len(chosen)):
        labels[words.tokens[word]] = chosen[word]
    return labels
