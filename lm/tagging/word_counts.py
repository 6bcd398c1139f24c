"""How often each word occurs: all that the dictionary segmenters and the HMM segmenter learn."""

from collections import defaultdict
from collections.abc import Mapping
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from qiaopin.data.array_files import Arrays
from qiaopin.lm.sequence.hmm import HMM
from qiaopin.lm.sequence.string_table import Symbols, pack_strings
from qiaopin.lm.tagging.boundary_features import BEGIN, END, LABEL_COUNT, SINGLE, boundary_labels
from qiaopin.lm.tagging.model_files import from_lines, to_lines
from qiaopin.lm.tagging.vocabulary import in_units

_ADDED_COUNT = 0.2


class WordCounts(NamedTuple):
    words: list[str]  # spelt in the symbols of units; distinct, and none is empty
    counts: NDArray[np.int64]

    @classmethod
    def of(cls, counts: Mapping[str, float], characters: Symbols) -> Self:
        merged: defaultdict[str, float] = defaultdict(float)
        for word, count in zip(in_units(counts, characters), counts.values(), strict=True):
            merged[word] += count
        words = sorted(filter(None, merged))
        return cls(words, np.array([round(merged[word]) for word in words], np.int64))

    def to_arrays(self) -> Arrays:
        return {"counted_words": from_lines(self.words), "word_counts": self.counts}

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> Self:
        words, counts = to_lines(arrays["counted_words"]), arrays["word_counts"]
        if counts.shape != (len(words),) or not all(words) or counts.min() < 1:
            raise ValueError("the counts do not fit the words")
        return cls(words, counts)


def boundary_hmm(counted: WordCounts) -> HMM:
    """Its states are the boundary labels; its symbols are rising code points, then `HMM.OTHER`.

    Counts do not tell which word follows which, so a word starts alike after any other.
    """
    symbols, ends = pack_strings(counted.words)
    is_last = np.zeros(len(symbols), np.bool_)
    is_last[ends - 1] = True
    labels, times = boundary_labels(is_last), np.repeat(counted.counts, np.diff(ends, prepend=0))
    distinct, columns = np.unique(symbols, return_inverse=True)
    emissions = np.full((LABEL_COUNT, len(distinct) + 1), _ADDED_COUNT)
    np.add.at(emissions, (labels, columns), times)
    opens = np.isin(range(LABEL_COUNT), (BEGIN, SINGLE))
    start = opens * (np.bincount(labels, times, LABEL_COUNT) + _ADDED_COUNT)
    transitions = np.tile(~opens * _ADDED_COUNT, (LABEL_COUNT, 1))
    np.add.at(transitions, (labels[:-1], labels[1:]), times[:-1])
    transitions[[END, SINGLE]] = start
    return HMM.from_counts(start, transitions, emissions, symbols=[*distinct.tolist(), HMM.OTHER])
