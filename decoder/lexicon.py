"""Words looked up by reading: a trie over syllables."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from qiaopin.data.syllables import SYLLABLE_IDS
from qiaopin.lm.trie import Strings, build_trie, offsets, text_of

NODE = np.dtype(
    [
        ("syllable", np.int32),
        ("first_child", np.int32),  # up to the next node's
        ("first_entry", np.int32),  # up to the next node's
        ("estimate", np.float32),  # the lowest of any entry here or below
    ]
)
ENTRY = np.dtype(
    [
        ("word", np.int32),  # id in the n-grams or the habits; UNKNOWN if in neither
        ("cost", np.float32),  # added to the n-gram cost: this reading's share of the word
        ("estimate", np.float32),  # the whole cost out of context, for pruning
        ("text_start", np.int32),
        ("text_end", np.int32),
    ]
)


class Lexicon(NamedTuple):
    nodes: NDArray[np.void]  # NODE; the root first, and one more at the end to close the runs
    entries: NDArray[np.void]  # ENTRY; by node, then lowest estimate first
    text: NDArray[np.int32]  # code points


def pack_readings(readings: Iterable[str]) -> Strings:
    """Each reading is syllables between single spaces."""
    listed = list(readings)
    symbols = np.fromiter(map(SYLLABLE_IDS.__getitem__, " ".join(listed).split()), np.int32)
    return Strings(symbols, offsets([reading.count(" ") + bool(reading) for reading in listed]))


def build_lexicon(
    texts: Strings,
    readings: Strings,
    words: NDArray[np.integer],
    costs: NDArray[np.floating],
    estimates: NDArray[np.floating],
) -> Lexicon:
    """The arguments run in parallel, one place for each entry."""
    trie = build_trie(readings)
    entries = np.empty(len(words), ENTRY)
    entries["word"], entries["cost"], entries["estimate"] = words, costs, estimates
    entries["text_start"], entries["text_end"] = texts.first[:-1], texts.first[1:]
    order = np.lexsort((estimates, trie.node_of))
    size = len(trie.symbol)
    lowest = np.full(size, np.inf, np.float32)
    node, estimate = trie.node_of, entries["estimate"].copy()
    while len(node):
        np.minimum.at(lowest, node, estimate)
        node, estimate = trie.parent[node[node > 0]], estimate[node > 0]
    nodes = np.zeros(size + 1, NODE)
    nodes["syllable"][:size], nodes["estimate"][:size] = trie.symbol, lowest
    nodes["first_child"] = trie.first_child
    nodes["first_entry"] = np.searchsorted(trie.node_of[order], np.arange(size + 1))
    return Lexicon(nodes, entries[order], texts.symbols)


def empty_lexicon() -> Lexicon:
    nothing = Strings(np.empty(0, np.int32), np.zeros(1, np.int32))
    return build_lexicon(nothing, nothing, np.empty(0, np.int32), np.empty(0), np.empty(0))


def entries_of(lexicon: Lexicon, reading: Iterable[str]) -> NDArray[np.void]:
    """The entries that are read exactly so, best first."""
    nodes, node = lexicon.nodes, 0
    for syllable in reading:
        first, end = nodes["first_child"][node : node + 2]
        found = np.flatnonzero(nodes["syllable"][first:end] == SYLLABLE_IDS[syllable])
        if not len(found):
            return lexicon.entries[:0]
        node = first + found[0]
    first, end = nodes["first_entry"][node : node + 2]
    return lexicon.entries[first:end]


def entry_text(lexicon: Lexicon, entry: np.void) -> str:
    return text_of(lexicon.text[entry["text_start"] : entry["text_end"]])
