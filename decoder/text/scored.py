"""Decoding for the models whose scores are not a plain sum of weights.

They are the HMM segmenter, the MEMM and the kernel SVMs. Each gives a score to every position and
label, and the shared Viterbi and forward-backward do the rest.
"""

from collections.abc import Callable, Iterator
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from qiaopin.data.array_files import Arrays
from qiaopin.decoder.text.segmenter import Offsets, Segmenter, label_marginals, unit_scores
from qiaopin.decoder.text.tagger import Labels, Tagger, word_scores
from qiaopin.lm.sequence.maxent import normalise_locally
from qiaopin.lm.sequence.sparse import known_features
from qiaopin.lm.sequence.string_table import SYMBOL_MASK, Symbols
from qiaopin.lm.sequence.svm import KernelSvm
from qiaopin.lm.sequence.viterbi import viterbi
from qiaopin.lm.tagging.boundary_features import END, LABEL_COUNT, SINGLE, boundary_features
from qiaopin.lm.tagging.model import TextModel
from qiaopin.lm.tagging.model_files import to_lines
from qiaopin.lm.tagging.tag_features import TEMPLATE_COUNT, tag_features
from qiaopin.lm.tagging.tag_set import WHITESPACE_TAG
from qiaopin.lm.tagging.units import FIRST_LONE_KIND, KIND_SHIFT, read_units
from qiaopin.lm.tagging.word_counts import WordCounts, boundary_hmm

Table = NDArray[np.float64]


class ScoredSegmenter(Segmenter):
    def __init__(self, score: Callable[[Symbols], Table], transitions: Table) -> None:
        self._score, self._transitions = score, transitions

    def cut(self, plain: Symbols) -> Offsets:
        units, ends = read_units(plain)
        return ends[1:-1][best_labels(self._scores(units), self._transitions)[1:-1] >= END]

    def cut_chances(self, plain: Symbols) -> Table:
        units, ends = read_units(plain)
        chances = np.zeros(len(plain))
        chances[ends] = label_marginals(self._scores(units), self._transitions)[:, END:].sum(1)
        return chances

    def _scores(self, units: Symbols) -> Table:
        scores = self._score(units)
        scores[units >= FIRST_LONE_KIND << KIND_SHIFT, :SINGLE] = -np.inf
        return scores


class ScoredTagger(Tagger):
    """`decoding` is what `ChainTagger.prepare` gives. `score` takes a sentence's feature keys."""

    def __init__(
        self, decoding: Arrays, score: Callable[[NDArray[np.int64]], Table], is_local: bool
    ) -> None:
        self.tags = (*to_lines(decoding["tags"]), WHITESPACE_TAG)
        self._decoding, self._transitions = decoding, decoding["tag_transitions"]
        self._score, self._is_local = score, is_local

    def label(self, plain: Symbols, ends: Offsets) -> Labels:
        labels = np.full(len(ends), len(self._transitions), np.int32)  # whitespace
        for tokens, scores in self._sentences(plain, ends):
            labels[tokens] = best_labels(scores, self._transitions)
        return labels

    def label_chances(self, plain: Symbols, ends: Offsets, labels: Labels) -> Table:
        chances = np.ones(len(ends))
        for tokens, scores in self._sentences(plain, ends):
            marginals = label_marginals(scores, self._transitions)
            chances[tokens] = marginals[np.arange(len(tokens)), labels[tokens]]
        return chances

    def _sentences(self, plain: Symbols, ends: Offsets) -> Iterator[tuple[Offsets, Table]]:
        vocabulary = self._decoding["entries"], self._decoding["tag_hints"]
        words = tag_features(plain, *read_units(plain), ends, *vocabulary)
        fixed, scores = self._decoding["kind_labels"][words.kinds], self._score(words.keys)
        scores[(fixed[:, None] >= 0) & (fixed[:, None] != range(scores.shape[1]))] = -np.inf
        for first, end in pairwise(words.first_word.tolist()):
            if self._is_local:
                normalise_locally(scores[first:end], self._transitions)
            yield words.tokens[first:end], scores[first:end]


def best_labels(scores: Table, transitions: Table) -> Labels:
    labels = np.empty(len(scores), np.int32)
    viterbi(scores, transitions, len(transitions), labels, None)
    return labels


def hmm_segmenter(counted: WordCounts) -> Segmenter:
    hmm = boundary_hmm(counted)
    known = np.array(hmm.symbols[:-1])
    row_of = np.full(known.max() + 2, len(known))  # the last row is for every other symbol
    row_of[known] = np.arange(len(known))
    with np.errstate(divide="ignore"):
        by_symbol, transitions = np.log(hmm.emissions.T.copy()), np.log(hmm.transitions)
    return ScoredSegmenter(
        lambda units: by_symbol.take(row_of.take(units & SYMBOL_MASK, mode="clip"), 0), transitions
    )


def memm_decoders(decoding: Arrays) -> tuple[Segmenter, Tagger]:
    def score_units(units: Symbols) -> Table:
        scores = unit_scores(units, decoding["table"], decoding["by_role"], decoding["by_shape"])
        normalise_locally(scores, decoding["transitions"])
        return scores

    def score_words(keys: NDArray[np.int64]) -> Table:
        none_fixed, width = np.full(len(keys), -1, np.int32), len(decoding["tag_transitions"])
        return word_scores(keys, none_fixed, decoding["features"], decoding["weights"], width)

    segmenter = ScoredSegmenter(score_units, decoding["transitions"])
    return segmenter, ScoredTagger(decoding, score_words, is_local=True)


def kernel_decoders(
    kernel: str, model: TextModel, stored: Arrays, decoding: Arrays
) -> tuple[Segmenter, Tagger]:
    unit_keys, word_keys = stored["boundary_svm_keys"], stored["tag_svm_keys"]
    boundaries = KernelSvm.from_arrays(
        stored, "boundary_svm", kernel, (len(unit_keys), LABEL_COUNT)
    )
    tags = KernelSvm.from_arrays(stored, "tag_svm", kernel, (len(word_keys), len(model.tags)))

    def score_units(units: Symbols) -> Table:
        features, keys = boundary_features(units, model.vocabulary)
        return boundaries.scores(known_features(features.first, keys[features.ids], unit_keys))

    def score_words(keys: NDArray[np.int64]) -> Table:
        first = TEMPLATE_COUNT * np.arange(len(keys) + 1)
        return tags.scores(known_features(first, keys.ravel(), word_keys))

    segmenter = ScoredSegmenter(score_units, decoding["transitions"])
    return segmenter, ScoredTagger(decoding, score_words, is_local=False)
