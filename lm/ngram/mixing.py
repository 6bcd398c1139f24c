"""Mixing several models into one, and pruning it, so that typing pays for one look-up."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numba import njit
from numpy.typing import NDArray

from qiaopin.lm.kernels import as_int, bare_kernel
from qiaopin.lm.ngram.backoff import (
    NEVER,
    WORD_BITS,
    WORD_MASK,
    BackoffModel,
    Level,
    Ngrams,
    cost_of,
    distinct,
    history_of,
    last_words,
    make_level,
    probability_of,
)
from qiaopin.lm.ngram.table import NO_PAIR, NgramTable, ngram_costs, pack_model, step
from qiaopin.lm.ngram.vocabulary import END, MARKERS, START, UNKNOWN, build_cutter, cut
from qiaopin.lm.trie import Strings, offsets

_LEAST_SPARE = 1e-4  # of a history's probability, kept for the words not listed after it


class Source(NamedTuple):
    model: BackoffModel
    known: NDArray[np.bool_]  # per word; whether the model has ever seen it
    weight: float


def mix(sources: Sequence[Source], words: Sequence[str]) -> BackoffModel:
    """The weighted mean of the sources, over every n-gram that any of them lists.

    Sources cut text differently, so each rates a word that it lacks by the words that spell it.
    """
    tables = [pack_model(source.model) for source in sources]
    pieces = [_pieces(source, words) for source in sources]
    # A source with no idea of a marker has no say on it.
    weights = np.array(
        [np.diff(p.first).astype(bool) * s.weight for p, s in zip(pieces, sources, strict=True)]
    )
    weights /= np.maximum(weights.sum(axis=0), 1e-30)
    model: BackoffModel = []
    for order in range(1, max(len(source.model) for source in sources) + 1):
        listed = [s.model[order - 1].ngrams for s in sources if len(s.model) >= order]
        ngrams = distinct(np.concatenate(listed))
        last = ngrams & WORD_MASK
        probability, spelt = np.zeros(len(ngrams)), np.zeros(len(ngrams))
        for source, table, spelling, weight in zip(sources, tables, pieces, weights, strict=True):
            share = probability_of(_spelt_costs(table, spelling, ngrams, order)) * weight[last]
            probability += share
            spelt += np.where(source.known[last], 0, share)
        # What a spelt word gets was already given to its first piece, so the sum passes one.
        history = np.searchsorted(model[-1].ngrams, history_of(ngrams)) if model else last * 0
        total = np.bincount(history, probability)
        spare = np.maximum(1 - total + np.bincount(history, spelt), _LEAST_SPARE) if model else 0
        _append_level(model, make_level(ngrams, probability / (total + spare)[history]))
    return model


def _pieces(source: Source, words: Sequence[str]) -> Strings:
    """Each word as words that the source knows. An unknown marker has none."""
    costs = np.where(source.known, source.model[0].cost, np.inf).astype(np.float32)
    lacking = np.flatnonzero(~source.known[len(MARKERS) :]) + len(MARKERS)
    pieces, _ends = cut(
        build_cutter(words, costs), "".join(f"{words[w]}\n" for w in lacking.tolist())
    )
    owners = lacking[np.cumsum(pieces == END)[pieces != END]]
    pieces = pieces[pieces != END]
    pieces = np.where(
        pieces == UNKNOWN, owners, pieces
    )  # an unseen character: the word's own floor
    known = np.flatnonzero(source.known)
    owners, pieces = np.concatenate([known, owners]), np.concatenate([known, pieces])
    lengths = np.bincount(owners, minlength=len(words))
    return Strings(pieces[np.argsort(owners, kind="stable")].astype(np.int32), offsets(lengths))


@njit(cache=True, nogil=True)
def _spelt_costs(
    table: NgramTable, pieces: Strings, ngrams: Ngrams, order: int
) -> NDArray[np.float32]:
    costs = np.zeros(len(ngrams), np.float32)
    history, last, pair = as_int(-1), as_int(-1), as_int(NO_PAIR)
    for index, ngram in enumerate(ngrams):
        if ngram >> WORD_BITS != history:
            history, last, pair = ngram >> WORD_BITS, -1, NO_PAIR
            for shift in range(order - 1, 0, -1):
                _, last, pair = _spell(table, pieces, last, pair, ngram >> WORD_BITS * shift)
        costs[index] = _spell(table, pieces, last, pair, ngram)[0]
    return costs


@bare_kernel
def _spell(
    table: NgramTable, pieces: Strings, last: int, pair: int, ngram: int
) -> tuple[float, int, int]:
    word = ngram & WORD_MASK
    if pieces.first[word] == pieces.first[word + 1]:
        return NEVER, -1, NO_PAIR
    total = 0.0
    for place in range(pieces.first[word], pieces.first[word + 1]):
        piece = as_int(pieces.symbols[place])
        cost, pair = step(table, last, pair, piece)
        total, last = total + cost, piece
    return total, last, pair


def _append_level(model: BackoffModel, level: Level) -> None:
    """Add the next order, and give each history the back-off that makes its words sum to one."""
    if model:
        lower, order = model[-1], len(model)
        history = np.searchsorted(lower.ngrams, history_of(level.ngrams))
        shorter = ngram_costs(pack_model(model), last_words(level.ngrams, order), order)
        spare, shorter_spare = (
            np.maximum(1 - np.bincount(history, probability_of(c), len(lower.ngrams)), _LEAST_SPARE)
            for c in (level.cost, shorter)
        )
        model[-1] = lower._replace(backoff=cost_of(spare / shorter_spare))
    model.append(level._replace(backoff=np.zeros(len(level.ngrams), np.float32)))


def word_frequencies(model: BackoffModel) -> NDArray[np.float64]:
    """How often each word occurs in the model's own text, which smoothed unigrams do not tell."""
    unigram = probability_of(model[0].cost)
    frequency = unigram.copy()
    if len(model) == 1:
        return frequency
    previous, word = history_of(model[1].ngrams), model[1].ngrams & WORD_MASK
    backoff = probability_of(model[0].backoff)
    excess = probability_of(model[1].cost) - backoff[previous] * unigram[word]
    for _round in range(3):
        frequency[START], frequency[END] = frequency[END], 0
        listed = np.bincount(word, frequency[previous] * excess, len(unigram))
        frequency = np.maximum(listed + (frequency @ backoff) * unigram, 0)
    frequency[START] = frequency[END]
    return frequency


def prune(model: BackoffModel, limit: int) -> BackoffModel:
    """Keep about the `limit` bigrams and trigrams whose loss would change the model most."""
    if sum(len(level.ngrams) for level in model[1:]) <= limit:
        return model
    table = pack_model(model)
    frequency = word_frequencies(model)
    worths, histories = [], []
    for order, (lower, level) in enumerate(pairwise(model), 1):
        history = np.searchsorted(lower.ngrams, history_of(level.ngrams))
        without = lower.backoff[history] + ngram_costs(
            table, last_words(level.ngrams, order), order
        )
        gain = (without - level.cost) * np.log(10)
        frequency = frequency[history] * probability_of(level.cost)
        # The divergence between two Poisson counts: small when the back-off is nearly right.
        worths.append(frequency * (gain + np.expm1(-gain)))
        histories.append(history)
    if len(worths) > 1:
        np.maximum.at(worths[0], histories[1], worths[1])  # a kept trigram needs its history
    least = np.partition(np.concatenate(worths), -limit - 1)[-limit - 1]
    pruned = model[:1]
    for level, worth in zip(model[1:], worths, strict=True):
        _append_level(pruned, level.only(worth > least))
    return pruned
