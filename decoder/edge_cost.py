"""What one word costs after another: the n-grams, then the user's habits."""

import math

import numpy as np
from numba import njit

from qiaopin.decoder.user_layer import Habits
from qiaopin.lm.ngram.table import NgramTable, step
from qiaopin.lm.ngram.vocabulary import UNKNOWN

_LN10 = math.log(10)


@njit(cache=True, nogil=True, _nrt=False)
def word_cost(
    ngrams: NgramTable, habits: Habits, last: int, pair: int, word: int, own_cost: float
) -> tuple[float, float, int]:
    """The n-gram cost, what the habits add to it (0 or less; inf if hidden), and the next pair.

    `own_cost` is the entry's; it is in neither result.
    """
    size = len(ngrams.unigram)
    known = word if word < size else UNKNOWN
    cost, next_pair = step(ngrams, last if last < size else UNKNOWN, pair, known)
    if known == UNKNOWN:
        cost -= ngrams.unigram[UNKNOWN]  # the entry's own cost stands in for the unigram
    share = np.float64(habits.alone[word])
    if share == 0:
        return cost, 0.0, next_pair
    if share < 0:
        return cost, np.inf, next_pair
    share *= habits.carry[last]
    low, high = habits.first_pair[last], habits.first_pair[last + 1]
    while low < high:
        middle = (low + high) >> 1
        if habits.pair_word[middle] == word:
            share += habits.pair_share[middle]
            break
        if habits.pair_word[middle] < word:
            low = middle + 1
        else:
            high = middle
    plain = cost + own_cost if known == UNKNOWN else cost
    return cost, min(-math.log10(habits.keep + share * math.exp(plain * _LN10)), 0.0), next_pair
