"""Reading a filled lattice: its best paths, and the words at its start."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from qiaopin.decoder.edge_cost import word_cost
from qiaopin.decoder.lattice import LITERAL_TIER, MAX_KEYS, Lattice
from qiaopin.decoder.search import Lexicons
from qiaopin.decoder.spelling_table import Kind
from qiaopin.decoder.syllable_graph import COLUMNS_PER_KEY, UNFINISHED
from qiaopin.decoder.user_layer import Habits
from qiaopin.lm.kernels import as_int, bare_kernel, inner_kernel
from qiaopin.lm.ngram.table import NgramTable, step
from qiaopin.lm.ngram.vocabulary import END, LATIN, LIST, UNKNOWN

MAX_TEXT = 4 * MAX_KEYS  # code points in one path; a word may be longer than its keys
_FUZZY, _ABBREVIATED = int(Kind.FUZZY), int(Kind.ABBREVIATED)
_TIE, _GUESS_SLACK = 1.3, 2.7  # spelling costs

# One syllable of a path, or one literal. All but the first three describe its whole word.
PIECE = np.dtype(
    [
        ("syllable", np.int16),  # -1 for a literal
        ("column", np.int16),  # where it ends
        ("kind", np.int16),
        ("tier", np.int16),
        ("text_start", np.int16),
        ("text_end", np.int16),
        ("word", np.int32),
        ("ngram_cost", np.float32),
        ("reading_cost", np.float32),
        ("spelling_cost", np.float32),
        ("user_cost", np.float32),
    ]
)
RANKED = np.dtype(
    [
        ("text_hash", np.uint64),
        ("cost", np.float32),
        ("column", np.int16),
        ("state", np.int16),
        ("rank", np.int16),
        ("first_piece", np.int16),  # pieces and text are written from the right
        ("text_start", np.int32),
    ]
)
LEADING = np.dtype(
    [
        ("cost", np.float32),
        ("column", np.int32),
        ("prefix", np.int32),
        ("tier", np.int32),
        ("text_start", np.int32),
        ("text_end", np.int32),
    ]
)


class Ending(NamedTuple):
    """How the end of the keys is weighed. A typist often stops at a clause's end, not always."""

    weight: float = 0.8  # of the cost that punctuation comes next
    full_keys: int = 18  # fewer keys are often a word on its own, and get less of the weight
    floor: float = 0.005  # added to that probability
    abbreviation: float = -1.3  # a last abbreviation is mostly a syllable still being typed


class Readout(NamedTuple):
    ranked: NDArray[np.void]  # RANKED; cheapest first
    pieces: NDArray[np.void]  # PIECE; per path
    text: NDArray[np.int32]  # per path
    leading: NDArray[np.void]  # LEADING


def new_readout(paths: int) -> Readout:
    return Readout(
        np.zeros(paths, RANKED),
        np.zeros((paths, MAX_KEYS), PIECE),
        np.zeros((paths, MAX_TEXT), np.int32),
        np.zeros(1 << 15, LEADING),
    )


@bare_kernel
def best_paths(
    lattice: Lattice,
    lexicons: Lexicons,
    ngrams: NgramTable,
    ending: Ending,
    last: int,
    wanted: int,
    margin: float,
    out: Readout,
) -> int:
    """Write the best paths of different text for the key whose through column is `last`."""
    ranked, count = out.ranked, 0
    weight = ending.weight * min(last / (COLUMNS_PER_KEY * ending.full_keys), 1.0)
    for column in (last, last + UNFINISHED):
        for index in range(lattice.columns[column].states):
            state = lattice.states[column, index]
            word = as_int(state.last if state.last < len(ngrams.unigram) else UNKNOWN)
            chance = ending.floor
            for marker in range(END, LIST + 1):
                chance += math.exp(
                    -math.log(10) * step(ngrams, word, as_int(state.pair), marker)[0]
                )
            end_cost = -weight * math.log10(chance)
            for rank in range(state.paths):
                path = lattice.paths[column, index, rank]
                cost = path.cost + end_cost
                if lattice.prefixes[column, path.prefix].kind == _ABBREVIATED:
                    cost += ending.abbreviation
                slot = 0
                while slot < count and ranked[slot].text_hash != path.text_hash:
                    slot += 1
                if slot == count and count < wanted:
                    count += 1
                else:
                    slot = min(slot, count - 1)
                    if ranked[slot].cost <= cost:
                        continue
                while slot and ranked[slot - 1].cost > cost:
                    ranked[slot] = ranked[slot - 1]
                    slot -= 1
                new = ranked[slot]
                new.text_hash, new.cost = path.text_hash, cost
                new.column, new.state, new.rank = column, index, rank
    while count and ranked[count - 1].cost > ranked[0].cost + margin:
        count -= 1
    for number in range(count):
        _trace(lattice, lexicons, out, number)
    return count


@inner_kernel
def _trace(lattice: Lattice, lexicons: Lexicons, out: Readout, number: int) -> None:
    ranked = out.ranked[number]
    column, state, rank = ranked.column, ranked.state, ranked.rank
    first_piece, text_end = MAX_KEYS, MAX_TEXT
    while column:
        path = lattice.paths[column, state, rank]
        prefix = lattice.prefixes[column, path.prefix]
        literal = prefix.tier == LITERAL_TIER
        nodes, entries, text = lexicons[0 if literal else prefix.tier]
        word, reading_cost, source, length = LATIN, 0.0, prefix.node, prefix.length
        if literal:
            text = lattice.literals
        else:
            entry = entries[path.entry]
            word, reading_cost, source = entry.word, entry.cost, entry.text_start
            length = entry.text_end - source
        text_start = max(text_end - length, 0)
        for index in range(text_end - text_start):
            out.text[number, text_start + index] = text[source + index]
        place = path.prefix
        while place >= 0:
            part = lattice.prefixes[column, place]
            first_piece -= 1
            piece = out.pieces[number, first_piece]
            piece.syllable = -1 if literal else nodes[part.node].syllable
            piece.column, piece.kind, piece.tier = column, part.kind, prefix.tier
            piece.text_start, piece.text_end, piece.word = text_start, text_end, word
            piece.ngram_cost, piece.reading_cost = path.ngram_cost, reading_cost
            piece.spelling_cost, piece.user_cost = prefix.spelling, path.user_cost
            column, place = part.source, part.parent
        state, rank, text_end = path.state, path.rank, text_start
    ranked.first_piece, ranked.text_start = first_piece, text_end


@bare_kernel
def leading_words(
    lattice: Lattice,
    lexicons: Lexicons,
    ngrams: NgramTable,
    habits: Habits,
    first: int,
    last: int,
    guessing: bool,
    out: NDArray[np.void],
) -> int:
    """Write the words from the start to columns `first` and `last` that are spelt best there.

    When `guessing`, also those that need one more abbreviation.
    """
    origin = lattice.states[0, 0]
    least, count = np.inf, 0
    for writing in range(2):
        for column in range(first, last + 1, max(last - first, 1)):
            for place in range(lattice.columns[column].prefixes):
                prefix = lattice.prefixes[column, place]
                if prefix.start or prefix.tier == LITERAL_TIER:
                    continue
                least = min(least, prefix.spelling)
                slack = _GUESS_SLACK if guessing else _TIE
                if not writing or (prefix.loosest > _FUZZY and prefix.spelling > least + slack):
                    continue
                nodes, entries, _ = lexicons[prefix.tier]
                for index in range(
                    nodes[prefix.node].first_entry, nodes[prefix.node + 1].first_entry
                ):
                    entry = entries[index]
                    ngram_cost, user_cost, _pair = word_cost(
                        ngrams,
                        habits,
                        as_int(origin.last),
                        as_int(origin.pair),
                        as_int(entry.word),
                        np.float64(entry.cost),
                    )
                    if user_cost <= 0 and count < len(out):
                        new = out[count]
                        new.cost = prefix.spelling + entry.cost + ngram_cost + user_cost
                        new.column, new.prefix, new.tier = column, place, prefix.tier
                        new.text_start, new.text_end = entry.text_start, entry.text_end
                        count += 1
    return count
