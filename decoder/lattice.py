"""The word lattice's memory. It is allocated once; a key fills its columns and no others."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from qiaopin.decoder.syllable_graph import COLUMNS_PER_KEY

MAX_KEYS = 256
LITERAL_ROOM = 512  # code points of literal text that may end in one column
LITERAL_TIER = 3  # beside tiers 0 to 2: the model's lexicon and the user's two


class Beam(NamedTuple):
    """How much of the search is kept. Margins are costs above the best of the same kind."""

    prefixes: int = 192  # in a column
    prefix_margin: float = 6.0
    edges: int = 160  # tried in a column
    edge_margin: float = 5.0
    states: int = 16  # in a column
    state_margin: float = 5.0
    paths: int = 8  # in a state
    path_margin: float = 3.5


# The syllables of a word so far: a place in a lexicon's trie.
PREFIX = np.dtype(
    [
        ("node", np.int32),  # for a literal, where its text starts in `literals`
        ("length", np.int32),  # of a literal, in code points
        ("spelling", np.float32),  # cost of all its spellings
        ("estimate", np.float32),  # of the best path through it, with its best word
        ("start", np.int16),  # column where the word starts
        ("source", np.int16),  # column where its last syllable starts
        ("parent", np.int16),  # prefix in the source column, or -1
        ("tier", np.int16),
        ("kind", np.int16),  # of its last spelling
        ("loosest", np.int16),  # the highest kind of its spellings
    ]
)
# All that the rest of a path's cost depends on.
STATE = np.dtype(
    [
        ("last", np.int32),  # word
        ("pair", np.int32),  # n-gram history
        ("cost", np.float32),  # of its best path
        ("paths", np.int32),
    ]
)
# A path into a state, known by its last edge. Paths of one state differ in their text.
PATH = np.dtype(
    [
        ("text_hash", np.uint64),
        ("cost", np.float32),
        ("entry", np.int32),
        ("ngram_cost", np.float32),  # of the edge
        ("user_cost", np.float32),  # of the edge; never above 0
        ("prefix", np.int16),  # in this column; it knows where the edge starts
        ("state", np.int16),  # where the edge starts
        ("rank", np.int16),  # among that state's paths
        ("spare", np.int16),
    ]
)
COLUMN = np.dtype(
    [
        ("prefixes", np.int32),
        ("states", np.int32),
        ("best", np.float32),  # cost of its best path
        ("leads", np.int32),  # whether a word from the very start ends here
    ]
)
# A step of the syllable graph, as the kernels get it.
STEP = np.dtype(
    [
        ("source", np.int32),
        ("target", np.int32),
        ("kind", np.int32),
        ("row", np.int32),
        ("lowest", np.int32),  # for a literal, where its text starts
        ("highest", np.int32),  # for a literal, where its text ends
        ("cost", np.float32),
    ]
)


class Lattice(NamedTuple):
    columns: NDArray[np.void]  # COLUMN
    prefixes: NDArray[np.void]  # PREFIX; per column
    states: NDArray[np.void]  # STATE; per column, in no order
    paths: NDArray[np.void]  # PATH; per column and state, cheapest first
    literals: NDArray[np.int32]  # code points; LITERAL_ROOM for each key
    found: NDArray[np.void]  # PREFIX; the newest column's, before pruning
    histogram: NDArray[np.int32]  # scratch, for pruning to a count


def new_lattice(beam: Beam) -> Lattice:
    columns = COLUMNS_PER_KEY * MAX_KEYS + 1
    return Lattice(
        np.zeros(columns, COLUMN),
        np.zeros((columns, 2 * beam.prefixes), PREFIX),
        np.zeros((columns, beam.states), STATE),
        np.zeros((columns, beam.states, beam.paths), PATH),
        np.zeros(LITERAL_ROOM * (MAX_KEYS + 1), np.int32),
        np.zeros(64 * beam.prefixes + LITERAL_ROOM, PREFIX),
        np.zeros(128, np.int32),
    )
