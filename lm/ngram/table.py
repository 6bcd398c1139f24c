"""A back-off model packed for look-up: four bytes an n-gram."""

from typing import NamedTuple

import numpy as np
from numba import njit
from numpy.typing import NDArray

from qiaopin.lm.kernels import as_int, bare_kernel, inner_kernel
from qiaopin.lm.ngram.backoff import (
    MAX_ORDER,
    NEVER,
    WORD_BITS,
    WORD_MASK,
    BackoffModel,
    Level,
    Ngrams,
    history_of,
)
from qiaopin.lm.trie import offsets

_COST_BITS = 32 - WORD_BITS
_COST_STEP = 1 / 256
NO_PAIR = -1


class NgramTable(NamedTuple):
    """The histories are the words by id, then the few bigrams that trigrams go on from."""

    unigram: NDArray[np.float32]  # per word; cost
    first: NDArray[np.int32]  # words listed after history h: entries[first[h]:first[h+1]]
    backoff: NDArray[np.int16]  # per history; in cost steps
    entries: NDArray[np.uint32]  # word << _COST_BITS | cost steps; bigrams, then trigrams
    # For each 32 bigrams: a bit for each that is a history, and above them the first such history.
    continued: NDArray[np.int64]


def pack_model(model: BackoffModel) -> NgramTable:
    empty = Level(np.empty(0, np.int64), np.empty(0, np.float32), np.empty(0, np.float32))
    unigrams, bigrams, trigrams = [*model, empty, empty][:MAX_ORDER]
    followers = [
        np.bincount(
            np.searchsorted(lower.ngrams, history_of(upper.ngrams)), minlength=len(lower.ngrams)
        )
        for lower, upper in ((unigrams, bigrams), (bigrams, trigrams))
    ]
    return pack_table(
        unigrams.cost,
        np.concatenate(followers),
        np.concatenate([unigrams.backoff, bigrams.backoff]),
        np.concatenate([bigrams.ngrams, trigrams.ngrams]) & WORD_MASK,
        np.concatenate([bigrams.cost, trigrams.cost]),
    )


def pack_table(
    unigram: NDArray[np.floating],
    followers: NDArray[np.integer],
    backoff: NDArray[np.float32],
    words: NDArray[np.integer],
    costs: NDArray[np.float32],
) -> NgramTable:
    """`followers` and `backoff` are per word and then per bigram; `words` and `costs` per entry."""
    steps = np.rint(np.clip(costs, 0, NEVER) / _COST_STEP).astype(np.uint32)
    is_history = followers > 0
    is_history[: len(unigram)] = True
    marks = np.append(
        is_history[len(unigram) :], np.zeros((len(unigram) - len(followers)) % 32, bool)
    )
    bits = np.packbits(marks, bitorder="little").view("<u4")
    first_history = len(unigram) + offsets(np.bitwise_count(bits))[:-1].astype(np.int64)
    return NgramTable(
        unigram.astype(np.float32),
        offsets(followers[is_history]),
        np.rint(backoff[is_history] / _COST_STEP).astype(np.int16),
        words.astype(np.uint32) << _COST_BITS | steps,
        first_history << 32 | bits,
    )


def followers_and_backoffs(table: NgramTable) -> tuple[NDArray[np.int32], NDArray[np.float32]]:
    """As `pack_table` takes them."""
    size = len(table.unigram)
    marks = np.unpackbits(table.continued.astype("<u4").view(np.uint8), bitorder="little")
    is_history = np.append(np.ones(size, bool), marks[: table.first[size]].astype(bool))
    followers, backoffs = np.zeros(len(is_history), np.int32), np.zeros(len(is_history), np.float32)
    followers[is_history], backoffs[is_history] = np.diff(table.first), table.backoff * _COST_STEP
    return followers, backoffs


def entry_words(table: NgramTable, start: int = 0, end: int | None = None) -> NDArray[np.int32]:
    return (table.entries[start:end] >> _COST_BITS).astype(np.int32)


def entry_costs(table: NgramTable, start: int = 0, end: int | None = None) -> NDArray[np.float32]:
    steps = table.entries[start:end] & ((1 << _COST_BITS) - 1)
    return steps.astype(np.float32) * np.float32(_COST_STEP)


def unpack_model(table: NgramTable) -> BackoffModel:
    size = len(table.unigram)
    pairs = int(table.first[size])
    followers, backoffs = followers_and_backoffs(table)
    histories = np.repeat(np.arange(len(followers)), followers)
    words, costs = entry_words(table), entry_costs(table)
    bigrams = histories[:pairs] << WORD_BITS | words[:pairs]
    trigrams = bigrams[histories[pairs:] - size] << WORD_BITS | words[pairs:]
    levels = [
        Level(np.arange(size), table.unigram, backoffs[:size]),
        Level(bigrams, costs[:pairs], backoffs[size:]),
        Level(trigrams, costs[pairs:], np.zeros(len(trigrams), np.float32)),
    ]
    return [level for level in levels if len(level.ngrams)]


@inner_kernel
def _find(table: NgramTable, history: int, word: int) -> int:
    low, end = as_int(table.first[history]), as_int(table.first[history + 1])
    size = end - low
    if size == 0:
        return -1
    limit = (word + 1) << _COST_BITS
    while size > 1:  # written so that it compiles without a branch to mispredict
        half = size >> 1
        low += half if table.entries[low + half] < limit else 0
        size -= half
    return low if table.entries[low] >> _COST_BITS == word else -1


@inner_kernel
def _bit_count(bits: int) -> int:
    count = 0
    while bits:  # compiles to one instruction
        bits, count = bits & (bits - 1), count + 1
    return count


@bare_kernel
def step(table: NgramTable, last: int, pair: int, word: int) -> tuple[float, int]:
    """The cost of `word` after `last`, and the pair to go on with.

    `pair` is the history of the two words up to `last`, or NO_PAIR where nothing is listed after
    them, so that paths which differ only there merge. `last` is -1 for no history at all.
    """
    if last < 0:
        return np.float64(table.unigram[word]), as_int(NO_PAIR)
    next_pair = as_int(NO_PAIR)
    place = _find(table, last, word)
    if place >= 0:
        cost = (table.entries[place] & ((1 << _COST_BITS) - 1)) * _COST_STEP
        marks, bit = table.continued[place >> 5], 1 << (place & 31)
        if marks & bit:
            next_pair = (marks >> 32) + _bit_count(marks & (bit - 1))
    else:
        cost = table.backoff[last] * _COST_STEP + table.unigram[word]
    if pair != NO_PAIR:
        place = _find(table, pair, word)
        if place >= 0:
            cost = (table.entries[place] & ((1 << _COST_BITS) - 1)) * _COST_STEP
        else:
            cost += table.backoff[pair] * _COST_STEP
    return cost, next_pair


@njit(cache=True, nogil=True)
def ngram_costs(table: NgramTable, ngrams: Ngrams, order: int) -> NDArray[np.float32]:
    """The cost of each n-gram's last word after its others."""
    costs = np.empty(len(ngrams), np.float32)
    for index, ngram in enumerate(ngrams):
        last, pair = as_int(-1), as_int(NO_PAIR)
        for shift in range(order - 1, -1, -1):
            word = ngram >> WORD_BITS * shift & WORD_MASK
            costs[index], pair = step(table, last, pair, word)
            last = word
    return costs
