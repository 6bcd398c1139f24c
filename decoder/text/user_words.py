"""The user's own words and splits, laid over what the segmenter finds."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numba import njit
from numpy.typing import NDArray

from qiaopin.data.array_files import Arrays
from qiaopin.data.syllables import SYLLABLE_IDS, SYLLABLES, Reading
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
from qiaopin.lm.tagging.units import KIND_SHIFT, PUNCTUATION, read_units

MAX_LENGTH = 63  # characters; a longer word is passed over

# How likely the model must find a cut inside one of its own words, for a user's word of this
# length to make it. The longer a match, the less it can be a coincidence.
_NEEDED_CHANCE = np.array([1, 1, 0.1, 0.01, 1e-4, 0])
_PLACEHOLDER = PUNCTUATION << KIND_SHIFT | ord("_")


class OwnWord(NamedTuple):
    text: str
    tag: str | None = None
    reading: Reading = ()  # toneless
    is_correction: bool = False  # made by hand in the text tool, so it outranks the model
    pieces: tuple[str, ...] = ()  # for a remembered split; they join to give `text`


class KnownWords(NamedTuple):
    entries: KeyTable  # a vocabulary's table
    word_classes: NDArray[np.uint8]  # per entry; 0 unless it is a word of the lexicon


class UserWords:
    """Entry 0 stands for no word."""

    def __init__(self, arrays: Arrays) -> None:
        self._arrays = arrays
        self.tags = tuple(to_lines(arrays["tags"]))
        self.tag_places: NDArray[np.int32] = arrays["tag_places"]  # per entry; -1 if it has no tag
        self.is_read: NDArray[np.bool_] = arrays["is_read"]  # per entry; whether it has a reading

    @staticmethod
    def prepare(words: Iterable[OwnWord], characters: Symbols) -> Arrays:
        """Of two words with one text the later counts, keeping a tag or reading that it lacks."""
        by_text: dict[str, OwnWord] = {}
        for word in words:
            if earlier := by_text.get(word.text):
                word = word._replace(
                    tag=word.tag or earlier.tag, reading=word.reading or earlier.reading
                )
            if 0 < len(word.text) <= MAX_LENGTH and word.text.strip().splitlines() == [word.text]:
                by_text[word.text] = word
        rows = [OwnWord(""), *by_text.values()]
        tags = {
            tag: place for place, tag in enumerate(sorted({word.tag or "" for word in rows}), -1)
        }
        strings = pack_strings([word.text for word in rows[1:]])
        syllables = [SYLLABLE_IDS.get(name, 0) for word in rows for name in word.reading]
        return {
            "table": string_table(strings._replace(symbols=characters[strings.symbols])),
            "tags": from_lines(list(tags)[1:]),
            "tag_places": np.array([tags[word.tag or ""] for word in rows], np.int32),
            "is_correction": np.array([word.is_correction or bool(word.pieces) for word in rows]),
            "cuts": np.array([_cut_bits(word.pieces) for word in rows], np.int64),
            "is_read": np.array([bool(word.reading) for word in rows]),
            "syllables": np.array(syllables, np.uint16),
            "syllable_ends": np.cumsum([len(word.reading) for word in rows]),
        }

    def reading(self, entry: int) -> Reading:
        first, end = self._arrays["syllable_ends"][entry - 1 : entry + 1]
        return tuple(SYLLABLES[number] for number in self._arrays["syllables"][first:end].tolist())

    def entries(self, plain: Symbols, ends: Offsets) -> NDArray[np.int32]:
        """The entry of each token."""
        return _entries(self._arrays["table"], plain, ends)

    def cut(self, plain: Symbols, segmenter: Segmenter, lexicon: KnownWords) -> Offsets:
        """The segmenter's tokens, with the user's words whole unless they would cut better ones.

        A better word is one of `lexicon` that holds the match, or that the model is sure of.
        """
        ends = segmenter.cut(plain)
        matches = find_strings(self._arrays["table"], plain)
        if not len(matches):
            return ends
        standing = _standing(plain, ends, *lexicon)
        starts, lengths, entries = matches.T.astype(np.int64)
        stops, is_correction = starts + lengths, self._arrays["is_correction"][entries]
        at_start, at_stop = standing[starts], standing[stops]
        token_at = np.cumsum(standing == _CUT)
        in_known_word = (at_start == _IN_KNOWN_WORD) | (at_stop == _IN_KNOWN_WORD)
        in_one_token = token_at[starts] == token_at[stops - 1]
        fits = (at_start != _IN_UNIT) & (at_stop != _IN_UNIT) & ~(in_known_word & in_one_token)
        fits &= lengths > 1  # one character can bring a tag or a reading, but never makes a cut
        if (contested := fits & in_known_word & ~is_correction).any():
            chances = np.where(standing == _IN_KNOWN_WORD, segmenter.cut_chances(plain), 1)
            needed = _NEEDED_CHANCE[np.minimum(lengths, len(_NEEDED_CHANCE) - 1)]
            fits &= ~contested | (np.minimum(chances[starts], chances[stops]) >= needed)
        crosses = (at_start != _CUT) | (at_stop != _CUT)
        order = np.lexsort((starts, crosses, -lengths, ~is_correction))
        chosen = _without_overlaps(order[fits[order]], starts, stops, len(plain))
        if len(crossing := chosen[crosses[chosen]]):
            # What is left of the words that were cut may belong with their other neighbours.
            ends = segmenter.cut(_hidden(plain, starts[crossing], stops[crossing]))
        cuts = self._arrays["cuts"][entries[chosen]]
        return _overlaid(ends, starts[chosen], stops[chosen], cuts)


def _cut_bits(pieces: tuple[str, ...]) -> int:
    """Bit n is set if a piece ends n characters in."""
    bits = offset = 0
    for piece in pieces[:-1]:
        offset += len(piece)
        bits |= 1 << offset
    return bits


_IN_UNIT, _IN_GUESSED_WORD, _IN_KNOWN_WORD, _CUT = range(4)


@njit(cache=True, nogil=True)
def _standing(
    plain: Symbols, ends: Offsets, entries: KeyTable, word_classes: NDArray[np.uint8]
) -> NDArray[np.uint8]:
    """What lies at each offset."""
    units, unit_ends = read_units(plain)
    standing = np.zeros(len(plain), np.uint8)
    standing[0], first = _CUT, 1
    for end in ends:
        last = first
        while unit_ends[last] < end:
            last += 1
        is_known = word_classes[value_of(entries, units, first, last + 1)] > 0
        for place in range(first, last):
            standing[unit_ends[place]] = _IN_KNOWN_WORD if is_known else _IN_GUESSED_WORD
        standing[end], first = _CUT, last + 1
    return standing


@njit(cache=True, nogil=True)
def _without_overlaps(
    order: NDArray[np.intp], starts: NDArray[np.int64], stops: NDArray[np.int64], length: int
) -> NDArray[np.intp]:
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


def _hidden(plain: Symbols, starts: NDArray[np.int64], stops: NDArray[np.int64]) -> Symbols:
    depth = np.bincount(starts, minlength=len(plain)) - np.bincount(stops, minlength=len(plain))
    return np.where(np.cumsum(depth) > 0, np.uint32(_PLACEHOLDER), plain)


@njit(cache=True, nogil=True)
def _overlaid(
    ends: Offsets, starts: NDArray[np.int64], stops: NDArray[np.int64], cuts: NDArray[np.int64]
) -> Offsets:
    is_cut = np.zeros(ends[-1] + 1, np.uint8)
    for end in ends:
        is_cut[end] = 1
    for match in range(len(starts)):
        for step in range(1, stops[match] - starts[match]):
            is_cut[starts[match] + step] = cuts[match] >> step & 1
        is_cut[starts[match]] = is_cut[stops[match]] = 1
    overlaid, count = np.empty(len(is_cut), np.int32), 0
    for offset in range(1, len(is_cut)):
        overlaid[count] = offset
        count += is_cut[offset]
    return overlaid[:count]


@njit(cache=True, nogil=True)
def _entries(table: KeyTable, plain: Symbols, ends: Offsets) -> NDArray[np.int32]:
    entries, start = np.empty(len(ends), np.int32), 0
    for token in range(len(ends)):
        entries[token], start = value_of(table, plain, start, ends[token]), ends[token]
    return entries
