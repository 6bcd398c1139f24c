"""The user's own words and corrections, laid over what the segmenter finds."""

from array import array
from collections.abc import Iterable, Sequence
from itertools import accumulate
from typing import Any, NamedTuple

import numpy as np
from numba import njit
from numpy.typing import NDArray

from qiaopin.data.array_files import Arrays
from qiaopin.data.syllables import SYLLABLE_IDS
from qiaopin.decoder.text.segmenter import Offsets, Segmenter
from qiaopin.lm.sequence.key_table import KeyTable
from qiaopin.lm.sequence.string_table import (
    Symbols,
    find_strings,
    pack_strings,
    string_table,
    value_of,
)
from qiaopin.lm.tagging.model_files import from_lines, to_lines
from qiaopin.lm.tagging.units import KIND_SHIFT, PUNCTUATION, read_units, unit_spans

MAX_LENGTH = 63  # characters; a longer word is passed over

# How likely the model must find a cut inside one of its own words, for a user's word of this
# length to make it. The longer a match, the less it can be a coincidence.
_NEEDED_CHANCE = np.array([1, 1, 0.1, 0.01, 1e-4, 0])
_PLACEHOLDER = PUNCTUATION << KIND_SHIFT | ord("_")

_IN_UNIT, _IN_GUESSED_WORD, _IN_KNOWN_WORD, _CUT = range(4)  # what can lie at an offset

Numbers = NDArray[np.int64]


class OwnWord(NamedTuple):
    text: str
    tag: str = ""
    reading: str = ""  # toneless syllables between spaces
    pieces: tuple[str, ...] = ()  # of a correction made by hand; they join to give `text`


class KnownWords(NamedTuple):
    entries: KeyTable  # a vocabulary's table
    word_classes: NDArray[np.uint8]  # per entry; 0 unless it is a word of the lexicon


def can_be_token(text: str) -> bool:
    return len(text) <= MAX_LENGTH and "\t" not in text and text.strip().splitlines() == [text]


def prepare_layer(words: Iterable[OwnWord], characters: Symbols) -> Arrays:
    """Of two words with one text the later counts, keeping a tag or reading that it lacks."""
    by_text: dict[str, OwnWord] = {}
    for word in words:
        if old := by_text.pop(word.text, None):
            word = word._replace(tag=word.tag or old.tag, reading=word.reading or old.reading)
        if can_be_token(word.text):
            by_text[word.text] = word
    rows = by_text.values()
    tags = {tag: place for place, tag in enumerate(sorted({"", *(row.tag for row in rows)}), -1)}
    strings = pack_strings(list(by_text))
    syllables, syllable_counts = array("H"), []
    for row in rows:
        numbers = [SYLLABLE_IDS[name] for name in row.reading.split() if name in SYLLABLE_IDS]
        syllables.extend(numbers)
        syllable_counts.append(len(numbers))
    return {
        "table": string_table(strings._replace(symbols=characters[strings.symbols])),
        "tags": from_lines(list(tags)[1:]),
        "tag_places": np.array([tags[row.tag] for row in rows], np.int32),
        "cuts": np.array([_cut_bits(row.pieces) if row.pieces else 0 for row in rows], np.int64),
        "syllables": np.array(syllables, np.uint16),
        "syllable_counts": np.array(syllable_counts, np.int64),
    }


def _cut_bits(pieces: tuple[str, ...]) -> int:
    """Bit n is set if a piece starts n characters in."""
    return sum(1 << start for start in {0, *accumulate(map(len, pieces[:-1]))})


class UserWords:
    """Layers from `prepare_layer`, of which a later one prevails. Entry 0 stands for no word."""

    def __init__(self, layers: Sequence[Arrays]) -> None:
        def joined(name: str, nothing: list[int]) -> NDArray[Any]:
            first = np.array(nothing, layers[0][name].dtype)
            return np.concatenate([first, *(layer[name] for layer in layers)])

        sizes = [len(layer["cuts"]) for layer in layers]
        offsets = [0, *accumulate(sizes[:-1])]
        self._tables = list(zip((layer["table"] for layer in layers), offsets, strict=True))
        self._cuts = joined("cuts", [0])  # per entry; 0 unless it is a correction
        self.syllables = joined("syllables", [])  # their ids
        self.syllable_ends = np.cumsum(joined("syllable_counts", [0]))  # per entry
        self.tag_places = joined("tag_places", [-1])  # per entry; -1 if it has no tag
        self.tags: tuple[str, ...] = ()
        for layer, offset, size in zip(layers, offsets, sizes, strict=True):
            places = self.tag_places[offset + 1 : offset + 1 + size]
            places[places >= 0] += len(self.tags)
            self.tags += tuple(to_lines(layer["tags"]))

    def entries(self, plain: Symbols, ends: Offsets) -> Numbers:
        """The entry of each token."""
        entries = np.zeros(len(ends), np.int64)
        for table, offset in self._tables:
            _find_entries(table, offset, plain, ends, entries)
        return entries

    def cut(self, plain: Symbols, segmenter: Segmenter, lexicon: KnownWords) -> Offsets:
        """The segmenter's tokens, with the user's words whole unless they would cut better ones.

        A better word is one of `lexicon` that holds the match, or that the model is sure of.
        Corrections are then replayed, oldest first; they yield only to a word that holds them.
        """
        ends = segmenter.cut(plain)
        found = [(find_strings(table, plain), offset) for table, offset in self._tables]
        found = [(matches, offset) for matches, offset in found if len(matches)]
        if not found:
            return ends
        matches = np.concatenate([matches + np.array([0, 0, offset]) for matches, offset in found])
        # One character can bring a tag or a reading, but never makes a cut.
        starts, lengths, entries = matches[matches[:, 1] > 1].T.copy()
        stops, cuts = starts + lengths, self._cuts[entries]

        standing = _standing(plain, ends, *lexicon)
        at_start, at_stop, token_at = standing[starts], standing[stops], np.cumsum(standing == _CUT)
        in_known_word = (at_start == _IN_KNOWN_WORD) | (at_stop == _IN_KNOWN_WORD)
        fits = (cuts == 0) & (at_start != _IN_UNIT) & (at_stop != _IN_UNIT)
        fits &= ~in_known_word | (token_at[starts] != token_at[stops - 1])
        if (fits & in_known_word).any():
            chances = np.where(standing == _IN_KNOWN_WORD, segmenter.cut_chances(plain), 1)
            needed = _NEEDED_CHANCE[np.minimum(lengths, len(_NEEDED_CHANCE) - 1)]
            fits &= np.minimum(chances[starts], chances[stops]) >= needed
        crosses = (at_start != _CUT) | (at_stop != _CUT)
        order = np.lexsort((starts, crosses, -lengths))
        chosen = _without_overlaps(order[fits[order]], starts, stops, len(plain))
        if len(crossing := chosen[crosses[chosen]]):
            # What is left of the words that were cut may belong with their other neighbours.
            ends = segmenter.cut(_hidden(plain, starts[crossing], stops[crossing]))
            standing = _standing(plain, ends, *lexicon)
        corrections = np.flatnonzero(cuts)
        order = np.concatenate((chosen, corrections[np.argsort(entries[corrections])]))
        _lay_over(standing, starts[order], stops[order], cuts[order])
        return np.flatnonzero(standing == _CUT)[1:].astype(np.int32)


@njit(cache=True, nogil=True)
def _standing(
    plain: Symbols, ends: Offsets, entries: KeyTable, word_classes: NDArray[np.uint8]
) -> NDArray[np.uint8]:
    units, unit_ends = read_units(plain)
    standing = np.zeros(len(plain), np.uint8)
    standing[0], spans = _CUT, unit_spans(unit_ends, ends)
    for token in range(len(ends)):
        first, end = spans[token, 0], spans[token, 1]
        is_known = word_classes[value_of(entries, units, first, end)] > 0
        for place in range(first, end - 1):
            standing[unit_ends[place]] = _IN_KNOWN_WORD if is_known else _IN_GUESSED_WORD
        standing[ends[token]] = _CUT
    return standing


@njit(cache=True, nogil=True)
def _without_overlaps(order: Numbers, starts: Numbers, stops: Numbers, length: int) -> Numbers:
    is_taken, count = np.zeros(length, np.uint8), 0
    for match in order:
        taken = 0
        for offset in range(starts[match], stops[match]):
            taken += is_taken[offset]
        if not taken:
            for offset in range(starts[match], stops[match]):
                is_taken[offset] = 1
            order[count] = match
            count += 1
    return order[:count]


def _hidden(plain: Symbols, starts: Numbers, stops: Numbers) -> Symbols:
    depth = np.bincount(starts, minlength=len(plain)) - np.bincount(stops, minlength=len(plain))
    return np.where(np.cumsum(depth) > 0, np.uint32(_PLACEHOLDER), plain)


@njit(cache=True, nogil=True)
def _lay_over(standing: NDArray[np.uint8], starts: Numbers, stops: Numbers, cuts: Numbers) -> None:
    for match in range(len(starts)):
        start, stop = starts[match], stops[match]
        if cuts[match]:
            is_held = standing[start] == _IN_KNOWN_WORD or standing[stop] == _IN_KNOWN_WORD
            for offset in range(start + 1, stop):
                is_held &= standing[offset] != _CUT
            if is_held or standing[start] == _IN_UNIT or standing[stop] == _IN_UNIT:
                continue
        for step in range(1, stop - start):
            standing[start + step] = _CUT if cuts[match] >> step & 1 else _IN_KNOWN_WORD
        standing[start] = standing[stop] = _CUT


@njit(cache=True, nogil=True)
def _find_entries(
    table: KeyTable, offset: int, plain: Symbols, ends: Offsets, entries: Numbers
) -> None:
    for token in range(len(ends)):
        value = value_of(table, plain, ends[token - 1] if token else 0, ends[token])
        entries[token] = offset + value if value else entries[token]
