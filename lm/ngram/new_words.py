"""Finding the words that a vocabulary lacks, in text that was cut with it.

Such a word shows as a run of tokens that comes far more often than the n-grams expect, whose parts
seldom come without each other, and whose neighbours vary.
"""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from qiaopin.lm.ngram.table import NO_PAIR, NgramTable, step

LEAST_COUNT = 3
LONGEST = 8  # characters
_MOST_TOKENS = 5
_LEAST_SURPRISE = 2.5  # log10 of how many times commoner it is than the n-grams expect
_LONGEST_NAME = 4  # characters
_NAME_SURPRISE = 4.0
_LEAST_PHRASE_SETTINGS = 5
_LEAST_COHESION = 0.5  # of the uses of one side of its weakest joint
_MOST_TIED = 0.8  # of its uses that may have the same word beside them


def find_new_words(
    ngrams: NgramTable,
    tokens: NDArray[np.int32],
    sizes: NDArray[np.integer],
    may_border: NDArray[np.bool_],
) -> Iterator[NDArray[np.intp]]:
    """For each new word, the tokens of its uses as [start, end) rows. No two uses overlap.

    Per token, `sizes` is its characters, or 0 if it cannot be part of a word, and `may_border` is
    whether a word may start or end with it. The first and last tokens must have size 0.
    """
    characters = np.concatenate([[0], np.cumsum(sizes)])
    # counts[n][i]: how often the n + 1 tokens from i on occur; 0 if seldom.
    kinds = tokens.astype(np.int64)
    counts = [np.where(sizes > 0, np.bincount(tokens)[tokens], 0)]
    levels = []
    for length in range(2, _MOST_TOKENS + 1):
        is_common = counts[-1] >= LEAST_COUNT
        starts = np.flatnonzero(is_common[:-1] & is_common[1:])
        starts = starts[characters[starts + length] - characters[starts] <= LONGEST]
        runs = kinds[starts] << 32 | tokens[starts + length - 1]
        _, kinds[starts], totals = np.unique(runs, return_inverse=True, return_counts=True)
        counts.append(np.zeros(len(tokens), np.int64))
        counts[-1][starts] = totals[kinds[starts]]
        starts = starts[counts[-1][starts] >= LEAST_COUNT]
        sides = [
            np.minimum(counts[joint - 1][starts], counts[length - joint - 1][starts + joint])
            for joint in range(1, length)
        ]
        is_whole = counts[-1][starts] >= _LEAST_COHESION * np.max(sides, axis=0)
        starts = starts[is_whole & may_border[starts] & may_border[starts + length - 1]]
        starts = starts[np.argsort(kinds[starts], kind="stable")]
        levels.append((length, np.split(starts, np.flatnonzero(np.diff(kinds[starts])) + 1)))
    is_free = np.ones(len(tokens), bool)
    for length, groups in reversed(levels):
        for starts in sorted(groups, key=len, reverse=True):
            starts = starts[is_free[starts] & is_free[starts + length - 1]]
            starts = starts[np.diff(starts, prepend=-length) >= length]
            if len(starts) >= LEAST_COUNT and _is_word(
                ngrams, tokens, sizes, may_border, starts, length
            ):
                is_free[starts[:, None] + np.arange(length)] = False
                yield np.stack([starts, starts + length], 1)


def _is_word(
    ngrams: NgramTable,
    tokens: NDArray[np.int32],
    sizes: NDArray[np.integer],
    may_border: NDArray[np.bool_],
    starts: NDArray[np.intp],
    length: int,
) -> bool:
    run = slice(starts[0], starts[0] + length)
    surprise = _surprise(ngrams, tokens[run], len(starts) / len(tokens))
    sides = (starts - 1, starts + length)
    if surprise < _LEAST_SURPRISE or any(_is_tied(tokens, may_border, side) for side in sides):
        return False
    # An unknown name falls apart into characters. Whole words in a row may be a mere phrase.
    loose = np.count_nonzero(sizes[run] == 1)
    if loose >= 2 and sizes[run].sum() <= _LONGEST_NAME and surprise >= _NAME_SURPRISE:
        return True
    # A sentence that is quoted again and again is one setting.
    around = (starts[:, None] + [-2, -1, length, length + 1]).clip(0, len(tokens) - 1)
    settings = len(set(map(tuple, tokens[around].tolist())))
    return settings >= (LEAST_COUNT if loose and length == 2 else _LEAST_PHRASE_SETTINGS)


def _surprise(ngrams: NgramTable, run: NDArray[np.int32], rate: float) -> float:
    total, last, pair = np.log10(rate), -1, NO_PAIR
    for word in run.tolist():
        cost, pair = step(ngrams, last, pair, word)
        total, last = total + cost, word
    return float(total)


def _is_tied(
    tokens: NDArray[np.int32], may_border: NDArray[np.bool_], places: NDArray[np.intp]
) -> bool:
    """Whether one word is nearly always at `places`, and so part of the same longer word."""
    neighbours = tokens[places[may_border[places]]]
    return bool(np.unique_counts(neighbours).counts.max(initial=0) > _MOST_TIED * len(places))
