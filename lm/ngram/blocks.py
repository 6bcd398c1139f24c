"""An n-gram table as small integers that compress well, for the store."""

import numpy as np
from numpy.typing import NDArray

from qiaopin.data.array_files import Arrays
from qiaopin.lm.ngram.backoff import WORD_MASK
from qiaopin.lm.ngram.table import (
    NgramTable,
    entry_costs,
    entry_words,
    followers_and_backoffs,
    pack_table,
)
from qiaopin.lm.ngram.vocabulary import MARKERS
from qiaopin.lm.trie import offsets

_UNIGRAM_STEP = 1 / 64
_COST_STEP = 1 / 12  # finer steps take more room and convert no better
_BACKOFF_FLOOR = -16.0  # back-off costs can be negative


def to_blocks(table: NgramTable, frequency_cost: NDArray[np.float32]) -> Arrays:
    followers, backoffs = followers_and_backoffs(table)
    words = entry_words(table)
    gaps = np.diff(words, prepend=0)
    starts = offsets(followers)[:-1][followers > 0]
    gaps[starts] = words[starts]
    return {
        "frequency_costs": np.rint(frequency_cost / _COST_STEP),
        "unigram_costs": np.rint(table.unigram / _UNIGRAM_STEP),
        "followers": followers,
        "backoff_costs": np.rint((backoffs[followers > 0] - _BACKOFF_FLOOR) / _COST_STEP),
        "word_gaps": gaps,
        "costs": np.rint(entry_costs(table) / _COST_STEP),
    }


def from_blocks(blocks: Arrays) -> tuple[NgramTable, NDArray[np.float32]]:
    """The table, and the cost of each word's frequency in running text.

    Raises ValueError for blocks that would lead compiled code outside its arrays.
    """
    followers, size = blocks["followers"], len(blocks["unigram_costs"])
    if not len(MARKERS) <= size == len(blocks["frequency_costs"]) <= WORD_MASK:
        raise ValueError("the number of words")
    if followers.min() < 0 or len(followers) != size + followers[:size].sum(dtype=np.int64):
        raise ValueError("the number of histories")
    if not followers.sum(dtype=np.int64) == len(blocks["word_gaps"]) == len(blocks["costs"]):
        raise ValueError("the number of n-grams")
    backoff = np.zeros(len(followers), np.float32)
    backoff[followers > 0] = blocks["backoff_costs"] * _COST_STEP + _BACKOFF_FLOOR
    # The running sum may wrap around; the differences that are wanted do not.
    sums = np.zeros(len(blocks["word_gaps"]) + 1, np.int32)
    np.cumsum(blocks["word_gaps"], dtype=np.int32, out=sums[1:])
    words = sums[1:] - np.repeat(sums[offsets(followers)[:-1]], followers)
    if blocks["word_gaps"].min(initial=0) < 0 or words.view(np.uint32).max(initial=0) >= size:
        raise ValueError("a word's id")
    table = pack_table(
        blocks["unigram_costs"] * _UNIGRAM_STEP,
        followers,
        backoff,
        words,
        blocks["costs"].astype(np.float32) * np.float32(_COST_STEP),
    )
    return table, (blocks["frequency_costs"] * _COST_STEP).astype(np.float32)
