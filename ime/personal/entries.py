"""The user's words as lexicon entries: their ids and costs, and changing a lexicon by one word."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numba import njit
from numpy.typing import NDArray

from qiaopin.data.syllables import SYLLABLE_IDS
from qiaopin.decoder.lexicon import ENTRY, NODE, Lexicon
from qiaopin.decoder.model import Model
from qiaopin.lm.kernels import as_int
from qiaopin.lm.ngram.vocabulary import UNKNOWN, Cutter, child_of
from qiaopin.lm.trie import Strings, code_points, pack_texts


class Priced(NamedTuple):
    """Per word."""

    word: NDArray[np.int32]  # UNKNOWN if the model lacks it
    cost: NDArray[np.float32]
    estimate: NDArray[np.float32]


def is_pinyin(reading: str) -> bool:
    """Whether a lexicon can hold the reading. That of T恤 has a letter that is no syllable."""
    return bool(reading) and all(map(SYLLABLE_IDS.__contains__, reading.split(" ")))


def model_ids(model: Model, texts: Sequence[str]) -> NDArray[np.int32]:
    """UNKNOWN for a text that is not one of the model's words."""
    return _find_words(model.cutter, pack_texts(texts))


def priced(model: Model, texts: Strings, readings: Strings, costs: NDArray[np.float32]) -> Priced:
    """Entries that give words the probabilities of `costs`, on top of what the model gives them.

    So a known word keeps its n-grams and its place among its homophones, and only ever gains.
    """
    words = _find_words(model.cutter, texts)
    plain = np.where(words == UNKNOWN, 0, model.frequency_cost[words])
    is_usual = _same_readings(model.readings, words, readings)
    own = -np.log10(10.0 ** (plain - costs) + is_usual)
    return Priced(words, own.astype(np.float32), (plain + own).astype(np.float32))


def with_entry(
    lexicon: Lexicon, text: str, reading: str, word: int, cost: float, estimate: float
) -> Lexicon:
    """The lexicon with this entry in place of any that `word` had under `reading`.

    With an infinite `estimate` there is none afterwards. The old lexicon is not changed.
    """
    # As plain numbers, because numpy copies records field by field.
    nodes = lexicon.nodes.view(np.int32).reshape(len(lexicon.nodes), -1).copy()
    entries = lexicon.entries.view(np.int32).reshape(-1, ENTRY.itemsize // 4)
    node = 0
    for syllable in map(SYLLABLE_IDS.__getitem__, reading.split()):
        first, end = nodes[node : node + 2, _FIRST_CHILD]
        child = int(first + nodes[first:end, _SYLLABLE].searchsorted(syllable))
        if child == end or nodes[child, _SYLLABLE] != syllable:
            nodes = np.concatenate([nodes[: child + 1], nodes[child:]])
            nodes[node + 1 :, _FIRST_CHILD] += 1
            nodes[child, _SYLLABLE], nodes.view(np.float32)[child, _ESTIMATE] = syllable, np.inf
        node = child
        lowest = nodes.view(np.float32)[node, _ESTIMATE]
        nodes.view(np.float32)[node, _ESTIMATE] = min(lowest, estimate)
    first, end = nodes[node : node + 2, _FIRST_ENTRY]
    own = [entry for entry in lexicon.entries[first:end].tolist() if entry[0] != word]
    if estimate < np.inf:
        own.append((word, cost, estimate, len(lexicon.text), len(lexicon.text) + len(text)))
    rows = np.array(sorted(own, key=lambda entry: entry[2]), ENTRY).view(np.int32)
    entries = np.concatenate([entries[:first].ravel(), rows, entries[end:].ravel()])
    nodes[node + 1 :, _FIRST_ENTRY] += len(own) - (end - first)
    text_points = np.concatenate([lexicon.text, code_points(text)])
    return Lexicon(nodes.ravel().view(NODE), entries.view(ENTRY), text_points)


_SYLLABLE, _FIRST_CHILD, _FIRST_ENTRY, _ESTIMATE = (
    NODE.names.index(name)  # type: ignore[union-attr]
    for name in ("syllable", "first_child", "first_entry", "estimate")
)


@njit(cache=True, nogil=True)
def _find_words(cutter: Cutter, texts: Strings) -> NDArray[np.int32]:
    words = np.full(len(texts.first) - 1, UNKNOWN, np.int32)
    for index in range(len(words)):
        node = as_int(0)
        for place in range(texts.first[index], texts.first[index + 1]):
            node = child_of(cutter.symbol, cutter.first_child, node, as_int(texts.symbols[place]))
            if node < 0:
                break
        else:
            words[index] = max(cutter.word[node], UNKNOWN)
    return words


@njit(cache=True, nogil=True)
def _same_readings(usual: Strings, words: NDArray[np.int32], given: Strings) -> NDArray[np.bool_]:
    same = np.zeros(len(words), np.bool_)
    for index, word in enumerate(words):
        start, length = usual.first[word], given.first[index + 1] - given.first[index]
        same[index] = word != UNKNOWN and usual.first[word + 1] - start == length
        for place in range(length if same[index] else 0):
            same[index] &= usual.symbols[start + place] == given.symbols[given.first[index] + place]
    return same
