"""The strings that a model knows: the lexicon's words, and frequent pieces of its training text."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray

from qiaopin.data.array_files import Arrays
from qiaopin.lm.sequence.key_table import KeyTable
from qiaopin.lm.sequence.string_table import (
    Strings,
    Symbols,
    code_points,
    pack_strings,
    string_table,
    text_of,
)
from qiaopin.lm.tagging.model_files import from_lines, to_lines
from qiaopin.lm.tagging.units import is_character_table, plain_forms, read_units

MAX_STRING = 8  # units


@dataclass(frozen=True)
class Vocabulary:
    """Entry 0 stands for an unknown string, so strings[i] is entry i + 1."""

    characters: Symbols  # see `character_table`
    strings: list[str]  # sorted, spelt in the symbols of units
    word_classes: NDArray[np.uint8]  # per entry; which lexicons hold it, or 0 if none does
    tag_hints: NDArray[np.uint8]  # per entry; what they say of its part of speech

    @cached_property
    def packed(self) -> Strings:
        return pack_strings(self.strings)

    @cached_property
    def table(self) -> KeyTable:
        return string_table(self.packed)

    def with_strings(self, added: Iterable[str]) -> "Vocabulary":
        """The lexicon's words and these strings, without any other."""
        words = np.flatnonzero(self.word_classes).tolist()
        entries = dict.fromkeys(added, 0) | {self.strings[entry - 1]: entry for entry in words}
        strings = sorted(entries)
        old = np.array([0, *map(entries.__getitem__, strings)])
        return Vocabulary(self.characters, strings, self.word_classes[old], self.tag_hints[old])

    def to_arrays(self) -> Arrays:
        return {
            "characters": _against_codes(self.characters),
            "strings": from_lines(_without_shared_starts(self.strings)),
            "word_classes": self.word_classes,
            "tag_hints": self.tag_hints,
        }

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> Self:
        strings = [""]
        for line in to_lines(arrays["strings"]):
            strings.append(strings[-1][: int(line[0])] + line[1:])
        if not len(strings) == len(arrays["word_classes"]) == len(arrays["tag_hints"]):
            raise ValueError("the vocabulary's columns differ in length")
        characters = _against_codes(arrays["characters"].reshape(0x110000))
        if not is_character_table(characters):
            raise ValueError("the character table is not one of units")
        return cls(characters, strings[1:], arrays["word_classes"], arrays["tag_hints"])


def _against_codes(table: Symbols) -> Symbols:
    """Its own inverse. Most characters stand for themselves, and zeros compress away."""
    return table ^ np.arange(0x110000, dtype=np.uint32)


def _without_shared_starts(strings: list[str]) -> Iterable[str]:
    """中国, 中国人 -> 0中国, 2人."""
    for previous, string in zip(["", *strings], strings, strict=False):
        shared = 0
        while shared < len(previous) and previous[shared] == string[shared]:
            shared += 1
        yield f"{shared}{string[shared:]}"


def in_units(words: Iterable[str], characters: Symbols) -> list[str]:
    """Each word spelt in the symbols of its units: 第25屆 -> 第0届. Spaces in it are left out."""
    text = "\n".join("".join(word.split()) for word in words)
    units, _ends = read_units(plain_forms(code_points(text), characters))
    return text_of(units[1:-1]).split("\n")
