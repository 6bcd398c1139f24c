"""Interpolated modified Kneser-Ney smoothing (Chen and Goodman, 1998), in back-off form."""

from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from qiaopin.lm.ngram.backoff import (
    BackoffModel,
    cost_of,
    history_of,
    last_words,
    make_level,
    probability_of,
)
from qiaopin.lm.ngram.counting import Counts, tally
from qiaopin.lm.ngram.table import ngram_costs, pack_model
from qiaopin.lm.ngram.vocabulary import START

# For counts of 0, 1, 2 and more, where the text is too small to estimate them.
_PLAIN_DISCOUNTS = np.array([0.0, 0.5, 1.0, 1.5])


def kneser_ney(counts: list[Counts], vocabulary_size: int) -> BackoffModel:
    """`counts` holds each order from 1 up."""
    model: BackoffModel = []
    for order, (ngrams, count) in enumerate(_continuation_counts(counts), 1):
        discount = _discounts(count)[np.minimum(count, 3)]
        if order == 1:
            probability = np.full(vocabulary_size, discount.sum() / (vocabulary_size - 1))
            probability[ngrams] += count - discount
            probability[START] = 0
            model.append(make_level(np.arange(vocabulary_size), probability / count.sum()))
            continue
        lower = model[-1]
        history = np.searchsorted(lower.ngrams, history_of(ngrams))
        total = np.bincount(history, count, len(lower.ngrams))
        spare = np.bincount(history, discount, len(lower.ngrams))
        spare = np.divide(spare, total, out=np.ones(len(total)), where=total > 0)
        shorter = ngram_costs(pack_model(model), last_words(ngrams, order - 1), order - 1)
        probability = (count - discount) / total[history] + spare[history] * probability_of(shorter)
        lower.backoff[:] = cost_of(spare)
        model.append(make_level(ngrams, probability))
    return model


def _continuation_counts(counts: list[Counts]) -> list[Counts]:
    """Below the top order, an n-gram counts the different words that come before it."""
    adjusted = []
    for order, (own, longer) in enumerate(pairwise(counts), 1):
        seen = tally(last_words(longer.ngrams, order))
        count = own.times.copy()  # stays for what opens a sentence, as nothing comes before it
        count[np.searchsorted(own.ngrams, seen.ngrams)] = seen.times
        adjusted.append(Counts(own.ngrams, count))
    return [*adjusted, counts[-1]]


def _discounts(count: NDArray[np.int64]) -> NDArray[np.float64]:
    times = np.bincount(np.minimum(count, 5), minlength=6)[1:5]
    if not times.all():
        return _PLAIN_DISCOUNTS
    rank = np.arange(1, 4)
    discounts = rank - (rank + 1) * times[0] / (times[0] + 2 * times[1]) * times[1:] / times[:-1]
    return np.concatenate([[0.0], discounts]) if (discounts > 0).all() else _PLAIN_DISCOUNTS
