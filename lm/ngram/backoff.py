"""A back-off model as sorted arrays: the form in which models are estimated and changed."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

MAX_ORDER = 3
WORD_BITS = 20  # so a vocabulary holds up to 1,048,576 words
WORD_MASK = (1 << WORD_BITS) - 1
NEVER = 15.0  # the cost of a word that cannot occur

Ngrams = NDArray[np.int64]  # word ids side by side in one integer, the last word lowest


class Level(NamedTuple):
    """The n-grams of one order. Each one's history is in the level below."""

    ngrams: Ngrams  # sorted; for unigrams, every id
    cost: NDArray[np.float32]  # of the last word after the others
    backoff: NDArray[np.float32]  # added when a word is not listed after this n-gram

    def only(self, chosen: NDArray[np.bool_] | NDArray[np.intp]) -> "Level":
        return Level(self.ngrams[chosen], self.cost[chosen], self.backoff[chosen])


BackoffModel = list[Level]  # unigrams first


def make_level(ngrams: Ngrams, probability: NDArray[np.floating]) -> Level:
    return Level(ngrams, cost_of(probability), np.zeros(len(ngrams), np.float32))


def cost_of(probability: NDArray[np.number]) -> NDArray[np.float32]:
    return np.asarray(-np.log10(np.maximum(probability, 10**-NEVER)), np.float32)


def probability_of(cost: NDArray[np.floating]) -> NDArray[np.float64]:
    return np.exp(cost.astype(np.float64) * -math.log(10))


def history_of(ngrams: Ngrams) -> Ngrams:
    return ngrams >> WORD_BITS


def last_words(ngrams: Ngrams, count: int) -> Ngrams:
    return ngrams & ((1 << WORD_BITS * count) - 1)


def distinct(ngrams: Ngrams) -> Ngrams:
    ordered = np.sort(ngrams)
    return ordered[run_starts(ordered)]


def run_starts(ordered: Ngrams) -> NDArray[np.intp]:
    return np.flatnonzero(np.diff(ordered, prepend=-1))


def find(listed: Ngrams, wanted: Ngrams) -> tuple[NDArray[np.intp], NDArray[np.bool_]]:
    """Where each wanted n-gram is in the sorted `listed`, and whether it is there at all."""
    if not len(listed):
        return np.zeros(len(wanted), np.intp), np.zeros(len(wanted), np.bool_)
    place = np.minimum(np.searchsorted(listed, wanted), len(listed) - 1)
    return place, listed[place] == wanted
