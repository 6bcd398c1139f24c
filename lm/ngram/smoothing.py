"""The classic smoothings, in back-off form. Each takes counts of every order from 1 up.

Additive and Good-Turing smoothing know no shorter history: words that were never seen after a
history share its spare probability evenly. Their lower orders are therefore flat, except at the
start of a sentence, where a short history is all there is.
"""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from qiaopin.data.errors import QiaopinError
from qiaopin.data.language import _
from qiaopin.lm.ngram.backoff import (
    WORD_BITS,
    BackoffModel,
    cost_of,
    history_of,
    last_words,
    make_level,
)
from qiaopin.lm.ngram.counting import Counts
from qiaopin.lm.ngram.kneser_ney import kneser_ney
from qiaopin.lm.ngram.training import Smoothing
from qiaopin.lm.ngram.vocabulary import START

Numbers = NDArray[np.float64]
Discounting = Callable[[NDArray[np.int64]], Numbers]  # one order's counts -> what is left of each

MIN_DELTA, MAX_DELTA = 1e-6, 100
KATZ_LIMIT = 5  # a higher count is trusted as it is

_CONFIDENCE = 1.96  # standard deviations
_NOTHING = 1e-9


def additive_by(delta: float) -> Smoothing:
    """Adds `delta` to every count."""
    if not MIN_DELTA <= delta <= MAX_DELTA:
        message = _("Additive smoothing adds between {least:f} and {most}.")
        raise QiaopinError(message.format(least=MIN_DELTA, most=MAX_DELTA))
    return lambda counts, size: _estimate(
        counts, size, lambda count: count + np.float64(delta), added=delta * (size - 1)
    )


def good_turing(counts: list[Counts], vocabulary_size: int) -> BackoffModel:
    """Simple Good-Turing (Gale and Sampson, 1995)."""
    return _estimate(counts, vocabulary_size, _good_turing_counts)


def katz(counts: list[Counts], vocabulary_size: int) -> BackoffModel:
    """Katz (1987): low counts are discounted, and unseen words follow the shorter history."""
    return _estimate(counts, vocabulary_size, _katz_counts, backs_off=True)


SMOOTHINGS: dict[str, Smoothing] = {
    "laplace": additive_by(1),
    "additive": additive_by(0.01),
    "good-turing": good_turing,
    "katz": katz,
    "kneser-ney": kneser_ney,
}


def _estimate(
    counts: list[Counts],
    size: int,
    discounting: Discounting,
    *,
    added: float = 0,
    backs_off: bool = False,
) -> BackoffModel:
    """`added` goes on each history's total."""
    model: BackoffModel = []
    even = 1 / (size - 1)  # no sentence has START in it
    lower = np.full(1, even)  # exact, unlike the level's costs
    for order, (ngrams, count) in enumerate(counts, 1):
        listed = model[-1].ngrams if model else np.zeros(1, np.int64)
        history = np.searchsorted(listed, history_of(ngrams))
        shorter = lower[np.searchsorted(listed, last_words(ngrams, order - 1))]
        is_own = ngrams >> WORD_BITS * (order - 1) == START
        is_own |= backs_off or order == len(counts)
        probability, unseen = shorter, 1 - np.bincount(history, shorter, len(listed))
        if is_own.any():
            kept = discounting(count)
            total = np.bincount(history, count, len(listed)) + added
            all_kept = np.bincount(history, kept, len(listed))
            # A history whose counts were not discounted still needs something to spare.
            total = np.where(all_kept > total - _NOTHING, all_kept + 1, total)
            total = np.where(unseen > _NOTHING, total, all_kept)
            probability = np.where(is_own, kept / total[history], shorter)
        spare = 1 - np.bincount(history, probability, len(listed))
        backoff = np.divide(spare, unseen, out=np.ones(len(listed)), where=unseen > _NOTHING)
        if model:
            model[-1].backoff[:] = cost_of(backoff)
            lower = probability
        else:
            lower = np.full(size, even * backoff[0])
            lower[ngrams], lower[START] = probability, 0
        model.append(make_level(ngrams if model else np.arange(size), lower))
    return model


def _good_turing_counts(count: NDArray[np.int64]) -> Numbers:
    values, places, times = np.unique(count, return_inverse=True, return_counts=True)
    if len(values) < 2 or values[0] != 1:
        raise _too_sparse("Good-Turing")
    # High counts lie far apart, so each is spread over the gap around it before a line is fitted.
    around = np.concatenate(([0], values, [2 * values[-1] - values[-2]]))
    slope = np.polyfit(np.log(values), np.log(2 * times / (around[2:] - around[:-2])), 1)[0]
    if slope >= -1:  # the counts would grow
        raise _too_sparse("Good-Turing")
    fitted = values * (1 + 1 / values) ** (slope + 1)
    ratio = np.append((np.diff(values) == 1) * times[1:] / times[:-1], 0)
    turing, deviation = (values + 1) * ratio, (values + 1) * np.sqrt(ratio * (1 + ratio) / times)
    differs = (ratio > 0) & (np.abs(turing - fitted) > _CONFIDENCE * deviation)
    adjusted = np.where(np.logical_and.accumulate(differs), turing, fitted)
    kept: Numbers = adjusted[places] * (count.sum() - times[0]) / (adjusted @ times)
    return kept


def _katz_counts(count: NDArray[np.int64]) -> Numbers:
    """The limit is lowered until every discount lies between 0 and 1."""
    times = np.bincount(np.minimum(count, KATZ_LIMIT + 2), minlength=KATZ_LIMIT + 2)
    for limit in range(KATZ_LIMIT, 1, -1):
        values = np.arange(1, limit + 1)
        if not times[values].all() or (common := (limit + 1) * times[limit + 1] / times[1]) >= 1:
            continue
        turing = (values + 1) * times[values + 1] / times[values]
        shares = (turing / values - common) / (1 - common)
        if ((shares > 0) & (shares <= 1)).all():
            kept: Numbers = count * np.append(shares, 1).take(count - 1, mode="clip")
            return kept
    raise _too_sparse("Katz")


def _too_sparse(method: str) -> QiaopinError:
    message = _("The counts are too sparse for {method} smoothing. Use more text, or kneser-ney.")
    return QiaopinError(message.format(method=method))
