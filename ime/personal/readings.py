"""Readings for words that came without one."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from qiaopin.data.dictionaries.codes import sounded_parts
from qiaopin.data.syllables import SYLLABLE_IDS, SYLLABLES, standard_syllable
from qiaopin.decoder.model import Model
from qiaopin.lm.ngram.vocabulary import cut
from qiaopin.lm.trie import code_points

_NAMES = np.array([*SYLLABLES, "\n", "?"], object)
_LINE_END, _UNREAD = len(SYLLABLES), len(SYLLABLES) + 1
# At the start of what is no known word, these are mostly surnames.
_SURNAMES = {"曾": "zeng", "单": "shan", "仇": "qiu", "解": "xie", "查": "zha", "朴": "piao"}
_SURNAMES |= {"区": "ou", "翟": "zhai", "缪": "miao", "覃": "qin", "纪": "ji", "沈": "shen"}
_BATCH = 100_000  # words


def readings_of(model: Model, texts: Sequence[str]) -> list[str]:
    """Each text is read by the known words in it. A run of Latin letters stands for itself."""
    return [
        reading
        for start in range(0, len(texts), _BATCH)
        for reading in _read_batch(model, texts[start : start + _BATCH])
    ]


def _read_batch(model: Model, texts: Sequence[str]) -> list[str]:
    joined = "".join(["\n".join(texts), "\n"])
    points = code_points(joined)
    words, ends = cut(model.cutter, joined)
    sizes = np.diff(model.readings.first)[words]
    is_read = (sizes > 1) & (sizes == np.diff(model.words.first)[words])
    words, ends, sizes = words[is_read], ends[is_read], sizes[is_read]
    syllables = _inner_syllables(model)[np.minimum(points, 0x10000)]
    syllables[points == ord("\n")] = _LINE_END
    is_alone = np.ones(len(points), bool)
    for back in range(1, int(sizes.max(initial=0)) + 1):
        words, ends, sizes = (column[sizes >= back] for column in (words, ends, sizes))
        syllables[ends - back] = model.readings.symbols[model.readings.first[words + 1] - back]
        is_alone[ends - back] = False
    line_ends = np.flatnonzero(points == ord("\n"))
    starts = np.concatenate([[0], line_ends[:-1] + 1])
    lengths = line_ends - starts
    maybe_names = starts[is_alone[starts] & (lengths > 1) & (lengths < 4)]
    for surname, name in _SURNAMES.items():
        syllables[maybe_names[points[maybe_names] == ord(surname)]] = SYLLABLE_IDS[name]
    readings = " ".join(["", *_NAMES[syllables].tolist()]).split("\n")[:-1]
    return [
        _completed(text, reading.split()) if "?" in reading else reading.strip()
        for text, reading in zip(texts, readings, strict=True)
    ]


@lru_cache(maxsize=1)
def _inner_syllables(model: Model) -> NDArray[np.int32]:
    """Per code point of the basic plane, and one for the rest: how most words read it.

    That is not always how it is read alone: 地 is `de` by itself, and `di` in a name.
    """
    text_sizes, sizes = np.diff(model.words.first), np.diff(model.readings.first)
    is_read = text_sizes == sizes
    points = model.words.symbols[np.repeat(is_read, text_sizes)].astype(np.int64)
    syllables = model.readings.symbols[np.repeat(is_read, sizes)]
    kinds, counts = np.unique(points * len(_NAMES) + syllables, return_counts=True)
    points, syllables = np.divmod(kinds[np.argsort(counts, kind="stable")], len(_NAMES))
    table = np.full(0x10001, _UNREAD, np.int32)
    table[points[points < 0x10000]] = syllables[points < 0x10000]  # the commonest is written last
    return table


def _completed(text: str, names: list[str]) -> str:
    """The reading of a word with letters, symbols or hanzi that the model does not have."""
    known: dict[str, list[str]] = {}
    for character, name in zip(text, names, strict=True):
        if name != "?":
            known.setdefault(character, []).append(name)
    reading = [
        part if part.isascii() else known[part].pop(0) if known.get(part) else _looked_up(part)
        for part in sounded_parts(text)
    ]
    return " ".join(name for name in reading if name.isalpha())


@lru_cache(maxsize=1 << 16)
def _looked_up(character: str) -> str:
    from pypinyin import lazy_pinyin

    return standard_syllable(lazy_pinyin(character)[0]) or ""
