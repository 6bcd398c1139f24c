"""The words that an n-gram model counts, and the cutting of text into them."""

import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numba import njit
from numpy.typing import NDArray

from qiaopin.lm.kernels import as_int
from qiaopin.lm.trie import build_trie, code_points, pack_texts

# The first ids of every vocabulary. Each stands for a whole kind of text that is not hanzi.
MARKERS = ("<unk>", "<s>", "</s>", "，", "、", "“", "”", "<num>", "<latin>")
UNKNOWN, START, END, PAUSE, LIST, OPEN, CLOSE, NUMBER, LATIN = range(len(MARKERS))
LONGEST_WORD = 64  # characters
_SKIPPED = -1
_UNKNOWN_COST = 12.0  # of a character outside the vocabulary; worse than any word


class Cutter(NamedTuple):
    """A trie over the characters of a vocabulary."""

    symbol: NDArray[np.int32]
    first_child: NDArray[np.int32]
    word: NDArray[np.int32]  # per node; -1 where no word ends
    cost: NDArray[np.float32]  # per node; inf where no word ends
    marker: NDArray[np.int8]  # per code point of the basic plane: what it is if in no word


def build_cutter(words: Sequence[str], costs: NDArray[np.float32]) -> Cutter:
    """`words` begins with the markers. A word of infinite cost is never cut out."""
    trie = build_trie(pack_texts(words[len(MARKERS) :]))
    word = np.full(len(trie.symbol), -1, np.int32)
    cost = np.full(len(trie.symbol), np.inf, np.float32)
    word[trie.node_of] = np.arange(len(MARKERS), len(words))
    cost[trie.node_of] = costs[len(MARKERS) :]
    markers = np.array([marker_of(chr(point)) for point in range(0x10000)], np.int8)
    return Cutter(trie.symbol, trie.first_child, word, cost, markers)


def marker_of(character: str) -> int:
    if character in "。！？!?…~～\n":
        return END
    if character in "，,；;：:—":
        return PAUSE
    if character == "、":
        return LIST
    if character in ".%％·\"'":  # mostly inside numbers and names, or of unknown direction
        return _SKIPPED
    category = unicodedata.category(character)
    if category[0] in "ZCM":
        return _SKIPPED
    kinds = {"Ps": OPEN, "Pi": OPEN, "Pe": CLOSE, "Pf": CLOSE, "Nd": NUMBER}
    return (kinds | {"Lu": LATIN, "Ll": LATIN}).get(category, UNKNOWN)


def cut(cutter: Cutter, text: str) -> tuple[NDArray[np.int32], NDArray[np.int32]]:
    """The likeliest words of `text`, and the offset at which each ends.

    A run of one marker counts once. A line end or a sentence's last mark gives END.
    """
    words, ends = _cut(cutter, code_points(text))
    return words, ends


def find_word(cutter: Cutter, text: str) -> int | None:
    node = 0
    for character in text:
        node = child_of(cutter.symbol, cutter.first_child, node, ord(character))
        if node < 0:
            return None
    return int(cutter.word[node]) if cutter.word[node] >= 0 else None


@njit(cache=True, nogil=True)
def child_of(
    symbol: NDArray[np.int32], first_child: NDArray[np.int32], node: int, wanted: int
) -> int:
    low, high = int(first_child[node]), int(first_child[node + 1])
    while low < high:
        middle = (low + high) >> 1
        if symbol[middle] < wanted:
            low = middle + 1
        else:
            high = middle
    return low if low < first_child[node + 1] and symbol[low] == wanted else -1


@njit(cache=True, nogil=True)
def _cut(cutter: Cutter, text: NDArray[np.int32]) -> tuple[NDArray[np.int32], NDArray[np.int32]]:
    symbol, first_child, word_at, cost_at, marker = cutter
    size = len(text)
    # From the right, so that the best words can be read off from the left.
    best = np.empty(size + 1, np.float64)
    words, ends = np.empty(size + 1, np.int32), np.empty(size + 1, np.int32)
    best[size] = 0.0
    for start in range(size - 1, -1, -1):
        best[start] = best[start + 1] + _UNKNOWN_COST
        words[start] = marker[text[start]] if text[start] < len(marker) else UNKNOWN
        ends[start] = start + 1
        node = as_int(0)
        for end in range(start + 1, size + 1):
            node = child_of(symbol, first_child, node, as_int(text[end - 1]))
            if node < 0:
                break
            if cost_at[node] + best[end] < best[start]:
                best[start] = cost_at[node] + best[end]
                words[start], ends[start] = word_at[node], end
    count = start = 0
    while start < size:
        word, start = words[start], ends[start]
        if count and word < len(MARKERS) and word == words[count - 1]:
            ends[count - 1] = start
        elif word != _SKIPPED:
            words[count], ends[count] = word, start
            count += 1
    return words[:count], ends[:count]
