"""Reads hanzi out: by the words they are in, and where they stand alone, by tag and neighbours."""

from collections.abc import Sequence
from functools import cache, cached_property

import numpy as np
from numba import njit
from numpy.typing import NDArray

from qiaopin.data.array_files import Arrays
from qiaopin.data.syllables import SYLLABLE_IDS, SYLLABLES, standard_syllable
from qiaopin.decoder.text.reading_rules import RULES, SURNAMES, Neighbour, reading_alone
from qiaopin.decoder.text.segmenter import Offsets
from qiaopin.decoder.text.tagger import Labels
from qiaopin.decoder.text.user_words import Numbers, UserWords
from qiaopin.lm.sequence.key_table import KeyTable
from qiaopin.lm.sequence.string_table import (
    LENGTH,
    START,
    SYMBOL_MASK,
    VALUE,
    Strings,
    Symbols,
    code_points,
    find_strings,
    pack_strings,
    string_table,
    text_of,
)
from qiaopin.lm.tagging.model_files import SHIPPED_READINGS, from_lines, prepared, to_lines

Sounds = NDArray[np.uint16]  # per character; its toned syllable's number, or 0 if it has none

_HAS_RULE, _IS_SURNAME, _IS_UNBOUND = 1, 2, 4
# A two-character word that spans two tokens is a coincidence if it holds one of these.
_UNBOUND = "的地得了着都和说上下子头过么个们是在会要家人大好为中长行重还"
_NOBODY = Neighbour("", "w")
_SPACE = ord(" ")


class Reader:
    def __init__(self, arrays: Arrays) -> None:
        self._arrays = arrays
        self._names = to_lines(arrays["names"])
        self._numbers = {name: number for number, name in enumerate(self._names)}
        self._spellings = pack_strings(self._names)
        self._notes = np.zeros(0x10000, np.uint8)
        for note, characters in (
            (_HAS_RULE, RULES),
            (_IS_SURNAME, SURNAMES),
            (_IS_UNBOUND, _UNBOUND),
        ):
            self._notes[code_points("".join(characters))] |= note
        self._tables = arrays["usual"], arrays["words"], arrays["word_sounds"], self._notes

    @cached_property
    def _toneless(self) -> Numbers:
        """Each sound's syllable id."""
        return np.array(
            [SYLLABLE_IDS.get(standard_syllable(name) or "", -1) for name in self._names]
        )

    def sounds(
        self, codes: Symbols, plain: Symbols, ends: Offsets, labels: Labels, tags: Sequence[str]
    ) -> Sounds:
        """`tags` names the labels, which must be of the shipped tag set."""
        sounds, doubts = _sounds_by_word(
            codes, plain, ends, labels, tags.index("nr"), *self._tables
        )
        if not len(doubts):
            return sounds
        text = text_of(plain)
        for before, start, end, after, left_label, label, right_label in doubts.tolist():
            left = Neighbour(text[before:start], tags[left_label]) if before < start else _NOBODY
            right = Neighbour(text[end:after], tags[right_label]) if end < after else _NOBODY
            if tags[label] == "nr" and left.tag != "nr" and text[start] in SURNAMES:
                name: str | None = SURNAMES[text[start]]
            else:
                name = reading_alone(text[start:end], tags[label], left, right)
            # Traditional script tells apart some readings that share a simplified character.
            if name and (codes[start] == ord(text[start]) or name in self._choices(codes[start])):
                sounds[start] = self._numbers[name]
        return sounds

    def impose(
        self, own: UserWords, entries: Numbers, codes: Symbols, ends: Offsets, sounds: Sounds
    ) -> None:
        """Make the sounds of the user's words agree with their readings, adding the tones."""
        wanted = _wanted_syllables(own.syllables, own.syllable_ends, entries, ends, sounds)
        for offset in np.flatnonzero((wanted >= 0) & (wanted != self._toneless[sounds])).tolist():
            syllable = SYLLABLES[wanted[offset]]
            names = (*self._choices(codes[offset]), syllable.replace("v", "ü"))
            name = next(name for name in names if standard_syllable(name) == syllable)
            sounds[offset] = self._numbers[name]

    def _choices(self, code: int) -> list[str]:
        first, end = self._arrays["first_choice"][code : code + 2]
        return [self._names[sound] for sound in self._arrays["choices"][first:end].tolist()]

    def pinyin(self, sounds: Sounds, ends: Offsets) -> Strings:
        """For each token, its syllables with a space between them."""
        return Strings(*_spell(sounds, ends, *self._spellings))


@cache
def shipped_reader() -> Reader:
    return Reader(prepared(SHIPPED_READINGS, _prepare))


def _prepare(arrays: Arrays) -> Arrays:
    choices = {ord(key): names for key, *names in map(str.split, to_lines(arrays["characters"]))}
    words = [line.split() for line in to_lines(arrays["words"])]
    names = {name for row in (*choices.values(), *(row[1:] for row in words)) for name in row}
    names |= {rule.reading for rules in RULES.values() for rule in rules} | {*SURNAMES.values()}
    names |= {syllable.replace("v", "ü") for syllable in SYLLABLES}
    numbers = {name: number for number, name in enumerate(["", *sorted(names)])}
    usual, counts = np.zeros(max(choices) + 2, np.uint16), np.zeros(max(choices) + 2, np.int32)
    usual[list(choices)] = [numbers[row[0]] for row in choices.values()]
    counts[list(choices)] = [len(row) for row in choices.values()]
    strings = pack_strings([row[0] for row in words])
    word_sounds = np.array([numbers[name] for row in words for name in row[1:]], np.uint16)
    return {
        "names": from_lines(numbers),
        "usual": usual,
        "choices": np.array([numbers[name] for row in choices.values() for name in row], np.uint16),
        "first_choice": (np.cumsum(counts) - counts).astype(np.int32),
        "words": string_table(strings, strings.ends),  # a word's sounds end where its symbols do
        "word_sounds": np.where(word_sounds == numbers["-"], usual[strings.symbols], word_sounds),
    }


@njit(cache=True, nogil=True)
def _sounds_by_word(
    codes: Symbols,
    plain: Symbols,
    ends: Offsets,
    labels: Labels,
    person: int,
    usual: Sounds,
    words: KeyTable,
    word_sounds: Sounds,
    notes: NDArray[np.uint8],
) -> tuple[Sounds, NDArray[np.int32]]:
    """Each character's sound, and a row for each token that a rule may yet change.

    A row holds the four offsets around that token and its neighbours, then the three labels.
    """
    sounds, token_at = np.empty(len(codes), np.uint16), np.empty(len(plain), np.int32)
    note_at, longest = np.empty(len(codes), np.uint8), np.empty(len(codes), np.uint8)
    token = 0
    for offset in range(len(codes)):
        sounds[offset], longest[offset] = usual[min(codes[offset], len(usual) - 1)], 0
        note_at[offset] = notes[min(plain[offset] & SYMBOL_MASK, len(notes) - 1)]
        token_at[offset] = token
        token += offset + 1 == ends[token]
    token_at[len(codes)] = len(ends)
    matches = find_strings(words, plain)
    for match in range(len(matches)):  # longer words come later, and so prevail
        start, length = np.int64(matches[match, START]), np.int64(matches[match, LENGTH])
        first, last = token_at[start], token_at[start + length - 1]
        if first != last and (
            (start > 0 and token_at[start - 1] == first)
            or token_at[start + length] == last
            or (length == 2 and (note_at[start] | note_at[start + 1]) & _IS_UNBOUND)
        ):
            continue
        for step in range(length):
            sounds[start + step] = word_sounds[matches[match, VALUE] - length + step]
            longest[start + step] = length
    doubts, count = np.empty((len(ends), 7), np.int32), 0
    before = start = 0
    for token in range(len(ends)):
        end, following = ends[token], min(token + 1, len(ends) - 1)
        if end - start == 1:
            in_doubt = note_at[start] & (_HAS_RULE | _IS_SURNAME) != 0 and longest[start] <= 2
        else:
            in_doubt = note_at[start] & _IS_SURNAME != 0 and labels[token] == person
            in_doubt = in_doubt and end - start <= 3 and longest[start] < end - start
        if in_doubt:
            doubts[count, 0], doubts[count, 1], doubts[count, 2] = before, start, end
            doubts[count, 3], doubts[count, 4] = ends[following], labels[token - 1]
            doubts[count, 5], doubts[count, 6] = labels[token], labels[following]
            count += 1
        before, start = start, end
    return sounds, doubts[:count]


@njit(cache=True, nogil=True)
def _wanted_syllables(
    syllables: Sounds, syllable_ends: Numbers, entries: Numbers, ends: Offsets, sounds: Sounds
) -> Numbers:
    """For each hanzi, its syllable's id in a reading that fits its token; else -1."""
    wanted = np.full(len(sounds), -1)
    for token in range(len(ends)):
        if entries[token]:
            start, end = ends[token - 1] if token else 0, ends[token]
            place, hanzi = syllable_ends[entries[token] - 1], 0
            size = syllable_ends[entries[token]] - place
            for offset in range(start, end):
                hanzi += sounds[offset] > 0
            if size == hanzi or size == end - start:  # the A of A股 may have one too
                for offset in range(start, end):
                    if sounds[offset]:
                        wanted[offset] = syllables[place]
                    place += sounds[offset] > 0 or size > hanzi
    return wanted


@njit(cache=True, nogil=True)
def _spell(
    sounds: Sounds, ends: Offsets, letters: Symbols, letter_ends: NDArray[np.int64]
) -> tuple[Symbols, NDArray[np.int64]]:
    spelt = np.empty(8 * len(sounds), np.uint32)  # zhuāng and a space, with room for a loose accent
    spelt_ends = np.empty(len(ends), np.int64)
    count = start = 0
    for token in range(len(ends)):
        first = count
        for offset in range(start, ends[token]):
            sound = np.int64(sounds[offset])
            if sound:
                spelt[count] = _SPACE
                count += count > first
                for place in range(letter_ends[sound - 1], letter_ends[sound]):
                    spelt[np.uint64(count)] = letters[np.uint64(place)]
                    count += 1
        spelt_ends[token], start = count, ends[token]
    return spelt[:count], spelt_ends
