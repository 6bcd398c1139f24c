"""What one word costs after another: the n-grams, then the user's habits."""

import math

import numpy as np
from numpy.typing import NDArray

from qiaopin.decoder.user_layer import Habits
from qiaopin.lm.kernels import as_int, bare_kernel, inner_kernel
from qiaopin.lm.ngram.table import NO_PAIR, NgramTable, step
from qiaopin.lm.ngram.vocabulary import END, MARKERS, START, UNKNOWN

_LN10 = math.log(10)
_FIRST_WORD = len(MARKERS)
_DISCOUNT = 1.0  # a pair that was met this often counts half
_PAIR_PICK = 0.5  # what each pick of a pair takes off its cost
_MOST_PAIR_PICKS = 3.0


@inner_kernel
def believed(count: float, picks: float) -> float:
    """`count` includes the picks. The first may be a stray one, so only its correction holds."""
    return max(count - min(picks, 1.0), 0.0)


@inner_kernel
def repeated_picks(count: float, picks: float) -> float:
    """The picks after the first. They count less for what is mostly right without one."""
    return (picks - 1) * picks / max(count, picks) if picks > 1 else 0.0


@inner_kernel
def discounted(count: float) -> float:
    return count * count / (count + _DISCOUNT)


@inner_kernel
def pair_slot(pairs: NDArray[np.void], first: int, second: int) -> int:
    """Where the pair is, or else the free slot where it belongs."""
    mask = len(pairs) - 1
    slot = ((first * 0x9E3779B1 + second * 0x85EBCA77) >> 9) & mask
    while pairs[slot].first and (pairs[slot].first != first or pairs[slot].second != second):
        slot = (slot + 1) & mask
    return slot


@inner_kernel
def word_cost(
    ngrams: NgramTable, habits: Habits, last: int, pair: int, word: int, own_cost: float
) -> tuple[float, float, int]:
    """The word's cost, what the user's picks add (0 or less; inf if hidden), and the next pair.

    `own_cost` is the entry's; it is in neither result. Mere use goes into the first, since only
    a pick is a verdict that a rescorer has to respect.
    """
    size = len(ngrams.unigram)
    known = word if word < size else UNKNOWN
    cost, next_pair = step(ngrams, last if last < size else UNKNOWN, pair, known)
    if known == UNKNOWN:
        cost -= ngrams.unigram[UNKNOWN]  # the entry's own cost stands in for the unigram
    if len(habits.words) == 0:
        return cost, 0.0, next_pair
    habit, before = habits.words[word], habits.words[last]
    plain = cost + own_cost if known == UNKNOWN else cost
    change, picked = max(habit.shift + before.leave, -plain), np.float64(habit.picked)
    if habit.seen and before.pair_scale:
        found = habits.pairs[pair_slot(habits.pairs, last, word)]
        if found.first:
            count = found.written + found.typed
            share = before.pair_scale * discounted(believed(count, found.picks))
            change = -math.log10(math.exp(-_LN10 * (plain + change)) + share) - plain
            if last >= _FIRST_WORD:
                picked -= _PAIR_PICK * min(repeated_picks(count, found.picks), _MOST_PAIR_PICKS)
    strength = 1.0 if known == UNKNOWN else habits.strength
    return cost + strength * change, picked, next_pair


@bare_kernel
def text_cost(ngrams: NgramTable, habits: Habits, words: NDArray[np.int32]) -> float:
    """Of a text that the model's cutter has cut. What picks add is left out."""
    total, last, pair = 0.0, as_int(START), as_int(NO_PAIR)
    for word in words:
        cost, _, pair = word_cost(ngrams, habits, last, pair, as_int(word), 0.0)
        total += cost
        last, pair = (as_int(START), as_int(NO_PAIR)) if word == END else (as_int(word), pair)
    return total
