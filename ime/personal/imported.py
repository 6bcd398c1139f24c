"""The imported dictionaries as one lexicon, kept in a cache that maps into memory."""

from itertools import compress
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from qiaopin.data.array_files import Arrays
from qiaopin.data.syllables import SYLLABLE_IDS
from qiaopin.data.user_store import Kind, UserStore, words
from qiaopin.decoder.lexicon import Lexicon, build_lexicon, empty_lexicon
from qiaopin.decoder.model import Model
from qiaopin.ime.personal.caches import cached, pack_lines, unpack_lines
from qiaopin.ime.personal.entries import priced
from qiaopin.lm.trie import Strings, offsets, pack_texts

_SHARE = 0.003  # of all probability, for each dictionary: a larger one is a less personal one
_LEAST_COST, _MOST_COST = 5.5, 8.0
_CHARACTER_COST = 8.0  # a table of characters says how they are read, not that they are common
_SLIGHT_GAIN = -0.1  # not worth a second entry


class Imported(NamedTuple):
    lexicon: Lexicon
    spelt: list[tuple[str, str]]  # text and reading of the words that are not all syllables


def load_imported(model: Model, store: UserStore) -> Imported:
    if not store.revisions().imported:
        return Imported(empty_lexicon(), [])
    arrays = cached(store, "imported", model, lambda: _build(model, store))
    spelt = zip(unpack_lines(arrays["spelt"]), unpack_lines(arrays["spelt_readings"]), strict=True)
    return Imported(Lexicon(*(arrays[field] for field in Lexicon._fields)), list(spelt))


class _SyllableIds(dict[str, int]):
    def __missing__(self, name: str) -> int:
        return -1


def _build(model: Model, store: UserStore) -> Arrays:
    texts: list[str] = []
    readings: list[str] = []
    costs = [np.empty(0, np.float32)]
    for own_texts, own_readings, weights in words.columns(store, Kind.IMPORTED):
        texts += own_texts
        readings += own_readings
        costs.append(_costs(np.array(weights)))
    lengths = np.array([reading.count(" ") + 1 for reading in readings], np.int32)
    names = " ".join(readings).split(" ") if readings else []
    symbols = np.fromiter(map(_SyllableIds(SYLLABLE_IDS).__getitem__, names), np.int32, len(names))
    del names
    packed_texts, packed_readings = pack_texts(texts), Strings(symbols, offsets(lengths))
    is_spelt = np.zeros(len(texts), bool)
    is_spelt[np.repeat(np.arange(len(texts)), lengths)[symbols < 0]] = True
    plain_costs = np.where(lengths == 1, _CHARACTER_COST, np.concatenate(costs)).astype(np.float32)
    entries = priced(model, packed_texts, packed_readings, plain_costs)
    kept = ~is_spelt & ~((entries.cost > _SLIGHT_GAIN) & (entries.cost <= 0))
    lexicon = build_lexicon(
        _chosen(packed_texts, kept),
        _chosen(packed_readings, kept),
        entries.word[kept],
        entries.cost[kept],
        entries.estimate[kept],
    )
    return lexicon._asdict() | {
        "spelt": pack_lines(compress(texts, is_spelt.tolist())),
        "spelt_readings": pack_lines(compress(readings, is_spelt.tolist())),
    }


def _costs(weights: NDArray[np.float64]) -> NDArray[np.float32]:
    # Other programs' weights are on any scale, so they only lean on the costs.
    shares = np.sqrt(weights + 1)
    costs = -np.log10(_SHARE * shares / shares.sum())
    bounded = np.clip(costs, _LEAST_COST, _MOST_COST)
    return np.asarray(bounded + (costs - bounded) / 10, np.float32)  # the order outlives the bounds


def _chosen(strings: Strings, kept: NDArray[np.bool_]) -> Strings:
    lengths = np.diff(strings.first)
    return Strings(strings.symbols[np.repeat(kept, lengths)], offsets(lengths[kept]))
