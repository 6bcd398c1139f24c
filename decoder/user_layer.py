"""What a user adds to a model: their own words, and how often they use each word."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from qiaopin.decoder.lexicon import Lexicon, empty_lexicon

HIDDEN = -1.0


class Habits(NamedTuple):
    """The user's own bigram model, already multiplied by its weight in the mix.

    A word's probability becomes max(P, keep * P + alone[word] * carry[last] + pair(last, word)).
    Ids past the model's vocabulary are the user's own words. Words whose `alone` is 0 have no pairs.
    """

    keep: float
    alone: NDArray[np.float32]  # per word; 0 if never used, HIDDEN if never to be offered
    carry: NDArray[np.float32]  # per word; the share of `alone` that applies after it
    first_pair: NDArray[np.int32]  # pairs after word w: first_pair[w]:first_pair[w+1]
    pair_word: NDArray[np.int32]  # per pair; its second word, sorted within a run
    pair_share: NDArray[np.float32]


class UserLayer(NamedTuple):
    """Entries whose word the n-grams lack carry their whole unigram cost in `cost`."""

    dictionary: Lexicon  # large, and seldom rebuilt
    learned: Lexicon  # small, and rebuilt as the user types
    habits: Habits


def empty_layer(vocabulary_size: int) -> UserLayer:
    habits = Habits(
        1.0,
        np.zeros(vocabulary_size, np.float32),
        np.ones(vocabulary_size, np.float32),
        np.zeros(vocabulary_size + 1, np.int32),
        np.empty(0, np.int32),
        np.empty(0, np.float32),
    )
    return UserLayer(empty_lexicon(), empty_lexicon(), habits)
