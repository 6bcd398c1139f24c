"""Judging each whole path as either in the user's usual style or not.

The search can only weigh habits by the context. A path's own words are evidence too, and the only
evidence at the start of a paragraph: its probability is a mixture of that with the habits and that
without.
"""

import math

import numpy as np

from qiaopin.decoder.edge_cost import word_cost
from qiaopin.decoder.lattice import MAX_KEYS, Lattice
from qiaopin.decoder.readout import Readout
from qiaopin.decoder.user_layer import Habits
from qiaopin.lm.kernels import as_int, bare_kernel
from qiaopin.lm.ngram.table import NgramTable

PATHS = 8  # that are judged, at least
SLACK = 1.5  # a path this much further behind may still come out ahead


@bare_kernel
def mix_styles(
    lattice: Lattice, ngrams: NgramTable, habits: Habits, out: Readout, count: int
) -> None:
    """Change the costs of the first `count` paths in `out`, but not their order."""
    without = Habits(habits.words, habits.pairs, habits.odds, 0.0)
    wholly = Habits(habits.words, habits.pairs, habits.odds, 1.0)
    for number in range(count):
        ranked, pieces = out.ranked[number], out.pieces[number]
        last, pair = as_int(lattice.states[0, 0].last), as_int(lattice.states[0, 0].pair)
        change, text_start = 0.0, -1
        for place in range(ranked.first_piece, MAX_KEYS):
            piece = pieces[place]
            if piece.text_start != text_start:
                word, own_cost = as_int(piece.word), np.float64(piece.reading_cost)
                change += word_cost(ngrams, wholly, last, pair, word, own_cost)[0]
                plain, _, pair = word_cost(ngrams, without, last, pair, word, own_cost)
                change, last, text_start = change - plain, word, piece.text_start
        odds = min(habits.odds - change, 300.0)
        mixed = math.log10((1 + 10**habits.odds) / (1 + 10**odds))
        difference = mixed - habits.strength * change
        ranked.cost += difference
        for place in range(ranked.first_piece, MAX_KEYS):  # so that the words' costs still add up
            if pieces[place].text_start == text_start:
                pieces[place].ngram_cost += difference
