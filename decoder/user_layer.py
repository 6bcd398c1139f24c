"""What a user adds to a model: their own words, and how often they use each word and pair.

A word's probability P after `last` becomes

    P * 10 ** -(shift[word] + leave[last])  +  pair_scale[last] * discounted(count of the pair)

`shift` rescales P to the user's vocabulary and so keeps all that the n-grams know of context.
The second term is the user's own bigram model. Both count what was typed and what was written.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from qiaopin.decoder.lexicon import Lexicon, empty_lexicon

_CONTEXT_BELIEF = 2.0  # an affinity is cautious: it never puts a word far from even odds
_SEARCH_ODDS = 1.3  # the search leans to the habits, so that the paths of both styles survive it
_CERTAIN = 4.0  # odds that the words of a path will not overturn

# What the search reads about a word.
HABIT = np.dtype(
    [
        ("shift", np.float32),  # a cost
        ("picked", np.float32),  # a cost, 0 or less, for being picked; inf if the word is hidden
        ("leave", np.float32),  # a cost; what its pairs take from all the words after it
        ("pair_scale", np.float32),  # 0 if no pair starts with it
        ("affinity", np.float32),  # log10 of how much likelier the user is to write it
        ("seen", np.int32),  # whether a pair ends with it
    ]
)
PAIR = np.dtype(
    [
        ("first", np.int32),  # 0 in a free slot, since UNKNOWN starts no pair
        ("second", np.int32),
        ("written", np.float32),
        ("typed", np.float32),
        ("picks", np.float32),
    ]
)


class Habits(NamedTuple):
    """Ids past the model's vocabulary are the user's own words."""

    words: NDArray[np.void]  # HABIT; per id, or empty when the user has no data
    pairs: NDArray[np.void]  # PAIR; a hash table whose size is a power of two, never full
    odds: float = _CERTAIN  # log10; that the text is in the user's usual style
    strength: float = 1.0  # how far all but the picks count in the search, from 0 to 1

    def after(self, context: NDArray[np.int32]) -> "Habits":
        """Habits count as far as the words of the context are like the user's own.

        So what was learned from reviews does not get in the way of a letter.
        """
        odds = self.odds + _CONTEXT_BELIEF * sum(self.words["affinity"][context].tolist())
        odds = min(max(odds, -_CERTAIN), _CERTAIN)
        return Habits(self.words, self.pairs, odds, 1 / (1 + 10 ** -(odds + _SEARCH_ODDS)))

    @property
    def is_in_doubt(self) -> bool:
        return abs(self.odds) < _CERTAIN


class UserLayer(NamedTuple):
    """Entries whose word the n-grams lack carry their whole unigram cost in `cost`."""

    dictionary: Lexicon  # large, and seldom rebuilt
    learned: Lexicon  # small, and changed as the user types
    habits: Habits


def no_habits() -> Habits:
    return Habits(np.zeros(0, HABIT), np.zeros(1, PAIR))


def empty_layer() -> UserLayer:
    return UserLayer(empty_lexicon(), empty_lexicon(), no_habits())
