"""A typing model, ready to search."""

import hashlib
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from qiaopin.data import model_store
from qiaopin.data.array_files import Arrays, cached_arrays
from qiaopin.data.folders import cache_folder
from qiaopin.data.syllables import SYLLABLES, Reading
from qiaopin.decoder.lexicon import Lexicon, build_lexicon, pack_readings
from qiaopin.lm.ngram.blocks import from_blocks
from qiaopin.lm.ngram.table import NgramTable
from qiaopin.lm.ngram.vocabulary import LONGEST_WORD, Cutter, build_cutter
from qiaopin.lm.trie import Strings, pack_texts, text_of

_LAYOUT = 3  # of the cached arrays


@dataclass(frozen=True, eq=False)
class Model:
    ngrams: NgramTable
    lexicon: Lexicon
    cutter: Cutter
    words: Strings  # each word's text, by id
    readings: Strings  # each word's commonest reading, by id; syllable ids
    frequency_cost: NDArray[np.float32]  # per word; of its share of running text
    stamp: str  # changes when the store does, for caches that depend on it

    @property
    def size(self) -> int:
        return len(self.frequency_cost)

    def word_text(self, word: int) -> str:
        return text_of(self.words.symbols[self.words.first[word] : self.words.first[word + 1]])

    def word_reading(self, word: int) -> Reading:
        symbols, first = self.readings
        return tuple(SYLLABLES[number] for number in symbols[first[word] : first[word + 1]])


def load_model(file: Path | None = None, cache: Path | None = None) -> Model:
    """Open a store, the shipped one by default. The first time unpacks it into the cache."""
    file = file or model_store.SHIPPED_STORE
    model_store.require(file)
    stamp = f"{_LAYOUT} {file.stat().st_size} {file.stat().st_mtime_ns}"
    name = hashlib.sha256(bytes(file.resolve())).hexdigest()[:16]
    arrays = cached_arrays(
        (cache or cache_folder()) / f"typing-{name}.arrays", stamp, lambda: _unpack(file)
    )
    return Model(
        NgramTable(*(arrays[f"ngrams.{field}"] for field in NgramTable._fields)),
        Lexicon(*(arrays[f"lexicon.{field}"] for field in Lexicon._fields)),
        Cutter(*(arrays[f"cutter.{field}"] for field in Cutter._fields)),
        Strings(*(arrays[f"words.{field}"] for field in Strings._fields)),
        Strings(*(arrays[f"readings.{field}"] for field in Strings._fields)),
        arrays["frequency_cost"],
        stamp,
    )


def _is_sound(row: model_store.WordRow) -> bool:
    """A marker has no reading. Any other word has a syllable for each character."""
    syllables = len(row.reading.split(" ")) if row.reading else len(row.text)
    is_spaced = row.reading == " ".join(row.reading.split())
    fits = isinstance(row.text, str) and 0 < len(row.text) == syllables <= LONGEST_WORD
    return fits and is_spaced and abs(row.reading_cost) < 1e6


def _unpack(file: Path) -> Arrays:
    try:
        with ThreadPoolExecutor(1) as pool:  # decompressing leaves the GIL free
            unpacked = pool.submit(lambda: from_blocks(model_store.read_blocks(file)))
            rows = model_store.read_words(file)
            if not all(map(_is_sound, rows)):
                raise ValueError("a word's length or cost")
            ngrams, frequency_cost = unpacked.result()
        commonest = {row.id: row for row in sorted(rows, key=lambda row: -row.reading_cost)}
        words = [commonest[word].text for word in range(len(frequency_cost))]
        readings = pack_readings(commonest[word].reading for word in range(len(words)))
        rows = [row for row in rows if row.reading]
        ids = np.array([row.id for row in rows], np.uint32)
        costs = np.array([row.reading_cost for row in rows], np.float32)
        lexicon = build_lexicon(
            pack_texts([row.text for row in rows]),
            pack_readings(row.reading for row in rows),
            ids,
            costs,
            costs + frequency_cost[ids],
        )
    except (LookupError, ValueError, TypeError, OverflowError, AttributeError) as error:
        raise model_store.damaged(file, repr(error)) from error
    parts = {
        "ngrams": ngrams._asdict(),
        "lexicon": lexicon._asdict(),
        "cutter": build_cutter(words, frequency_cost)._asdict(),
        "words": pack_texts(words)._asdict(),
        "readings": readings._asdict(),
    }
    arrays = {f"{part}.{name}": array for part in parts for name, array in parts[part].items()}
    return arrays | {"frequency_cost": frequency_cost}
