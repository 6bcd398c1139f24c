"""A trie in flat arrays, over syllables or code points."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray


class Strings(NamedTuple):
    """Many sequences of symbols, end to end."""

    symbols: NDArray[np.int32]
    first: NDArray[np.int32]  # sequence i is symbols[first[i]:first[i+1]]


class Trie(NamedTuple):
    """Node 0 is the root. Nodes go breadth first, so a node's children are a sorted run."""

    symbol: NDArray[np.int32]  # per node; what leads to it
    parent: NDArray[np.int32]  # per node; the root's is -1
    first_child: NDArray[np.int32]  # children of n: first_child[n]:first_child[n+1]
    node_of: NDArray[np.int32]  # per sequence; where it ends


def offsets(lengths: Sequence[int] | NDArray[np.integer]) -> NDArray[np.int32]:
    return np.concatenate([[0], np.cumsum(lengths, dtype=np.int64)]).astype(np.int32)


def code_points(text: str) -> NDArray[np.int32]:
    return np.frombuffer(bytearray(text.encode("utf-32-le", "surrogatepass")), np.int32)


def text_of(points: NDArray[np.int32]) -> str:
    return points.tobytes().decode("utf-32-le", "surrogatepass")


def pack_texts(texts: Sequence[str]) -> Strings:
    return Strings(code_points("".join(texts)), offsets(list(map(len, texts))))


def build_trie(strings: Strings) -> Trie:
    lengths = np.diff(strings.first)
    node_of = np.zeros(len(lengths), np.int32)
    levels = [np.array([-1 << 32], np.int64)]  # each node as parent << 32 | symbol
    nodes = 1
    unfinished = np.flatnonzero(lengths)
    while len(unfinished):
        depth = len(levels) - 1
        steps = node_of[unfinished].astype(np.int64) << 32
        steps |= strings.symbols[strings.first[unfinished] + depth]
        level, place = np.unique(steps, return_inverse=True)
        node_of[unfinished] = nodes + place
        nodes += len(level)
        levels.append(level)
        unfinished = unfinished[lengths[unfinished] > depth + 1]
    steps = np.concatenate(levels)
    parent = (steps >> 32).astype(np.int32)
    first_child = np.searchsorted(parent, np.arange(nodes + 1)).astype(np.int32)
    return Trie(steps.astype(np.int32), parent, first_child, node_of)
