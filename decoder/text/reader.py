"""Reads hanzi out: by the words they are in, and where they stand alone, by tag and neighbours."""

from functools import cache, cached_property, lru_cache

import numpy as np
from numba import njit
from numpy.typing import NDArray

from qiaopin.data.array_files import Arrays
from qiaopin.data.syllables import SYLLABLE_IDS, SYLLABLES, standard_syllable
from qiaopin.decoder.text.reading_rules import SURNAMES, all_rules
from qiaopin.decoder.text.segmenter import Offsets
from qiaopin.decoder.text.tagger import Labels
from qiaopin.decoder.text.user_words import Numbers, UserWords
from qiaopin.lm.kernels import as_int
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
    value_of,
)
from qiaopin.lm.tagging.model_files import SHIPPED_READINGS, from_lines, prepared, to_lines
from qiaopin.lm.tagging.tag_set import TAGS

Sounds = NDArray[np.uint16]  # per character; its toned syllable's number, or 0 if it has none

# A two-character word that spans two tokens is a coincidence if it holds one of these.
_UNBOUND = "的地得了着都和说上下子头过么个们是在会要家人大好为中长行重还"
_SPACE = ord(" ")

_FIRST_RULE, _RULE_COUNT, _IS_SURNAME, _IS_UNBOUND = range(4)  # the notes on a character
_SOUND, _TAGS, _AFTER, _BEFORE = range(4)  # a rule's columns; the last three number lists of names
_NOTED_CODES = 0xA000
_NOBODY = 1 + TAGS.index("w")  # names count from 1, tags first; beyond the text is punctuation


class Reader:
    def __init__(self, arrays: Arrays) -> None:
        self._arrays = arrays
        self._names = to_lines(arrays["names"])
        self._numbers = {name: number for number, name in enumerate(self._names)}
        self._spellings = pack_strings(self._names)
        self._tables = [
            arrays[name]
            for name in (
                "usual",
                "first_choice",
                "choices",
                "words",
                "word_sounds",
                "notes",
                "rules",
                "rule_names",
                "lists",
            )
        ]

    @cached_property
    def _toneless(self) -> Numbers:
        """Each sound's syllable id."""
        return np.array(
            [SYLLABLE_IDS.get(standard_syllable(name) or "", -1) for name in self._names]
        )

    def sounds(
        self, codes: Symbols, plain: Symbols, ends: Offsets, labels: Labels, tags: tuple[str, ...]
    ) -> Sounds:
        """`tags` names the labels. The rules know only the shipped tags."""
        return _sounds(codes, plain, ends, labels, _tag_names(tags), *self._tables)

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
    return Reader(prepared(SHIPPED_READINGS, _prepare, str(all_rules())))


def _prepare(arrays: Arrays) -> Arrays:
    choices = {ord(key): names for key, *names in map(str.split, to_lines(arrays["characters"]))}
    words = [line.split() for line in to_lines(arrays["words"])]
    names = {name for row in (*choices.values(), *(row[1:] for row in words)) for name in row}
    names |= {rule.reading for rules in all_rules().values() for rule in rules}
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
        **_rule_tables(numbers),
    }


def _rule_tables(sound_numbers: dict[str, int]) -> Arrays:
    notes = np.zeros((_NOTED_CODES + 1, 4), np.uint16)
    rows: list[list[int]] = []
    lists: dict[str, int] = {}
    for character, rules in all_rules().items():
        notes[ord(character)] = len(rows), len(rules), character in SURNAMES, False
        for reading, *conditions in rules:
            numbers = (lists.setdefault(condition, len(lists)) for condition in conditions)
            rows.append([sound_numbers[reading], *numbers])
    notes[code_points(_UNBOUND), _IS_UNBOUND] = True
    names = list(dict.fromkeys([*TAGS, *" ".join(lists).split()]))
    holds = [[not text or name in text.split() for name in ["", *names]] for text in lists]
    return {
        "notes": notes,
        "rules": np.array(rows, np.uint16),
        "rule_names": string_table(pack_strings(names)),
        "lists": np.array(holds),  # [list, name]; name 0 is any other
    }


@lru_cache(maxsize=8)
def _tag_names(tags: tuple[str, ...]) -> Numbers:
    return np.array([1 + TAGS.index(tag) if tag in TAGS else 0 for tag in tags])


@njit(cache=True, nogil=True)
def _sounds(
    codes: Symbols,
    plain: Symbols,
    ends: Offsets,
    labels: Labels,
    tag_names: Numbers,
    usual: Sounds,
    first_choice: NDArray[np.int32],
    choices: Sounds,
    words: KeyTable,
    word_sounds: Sounds,
    notes: NDArray[np.uint16],
    rules: NDArray[np.uint16],
    rule_names: KeyTable,
    lists: NDArray[np.bool_],
) -> Sounds:
    sounds, longest = _sounds_by_word(codes, plain, ends, usual, words, word_sounds, notes)
    before = start = end = as_int(0)
    for token in range(len(ends)):
        before, start, end = start, end, as_int(ends[token])
        noted = _noted(plain, start)
        if end - start == 1:
            rule_count = notes[noted, _RULE_COUNT] * (longest[start] <= 2)
        else:
            rule_count = notes[noted, _IS_SURNAME] * (longest[start] < end - start <= 3)
        if not rule_count:
            continue
        left_word = left_tag = right_word = right_tag = _NOBODY
        if token > 0:
            left_word = value_of(rule_names, plain, before, start)
            left_tag = tag_names[labels[token - 1]]
        if token + 1 < len(ends):
            right_word = value_of(rule_names, plain, end, as_int(ends[token + 1]))
            right_tag = tag_names[labels[token + 1]]
        for step in range(rule_count):
            rule = as_int(notes[noted, _FIRST_RULE]) + step
            tags, after, ahead = rules[rule, _TAGS], rules[rule, _AFTER], rules[rule, _BEFORE]
            if (
                lists[tags, tag_names[labels[token]]]
                and (lists[after, left_word] or lists[after, left_tag])
                and (lists[ahead, right_word] or lists[ahead, right_tag])
            ):
                # Traditional script tells apart some readings that share a simplified character.
                code = min(codes[start], len(first_choice) - 2)
                is_possible = code == noted
                for choice in range(first_choice[code], first_choice[code + 1]):
                    is_possible |= choices[choice] == rules[rule, _SOUND]
                sounds[start] = rules[rule, _SOUND] if is_possible else sounds[start]
                break
    return sounds


@njit(cache=True, forceinline=True)
def _noted(plain: Symbols, offset: int) -> int:
    """The character's row among the notes."""
    return min(int(plain[np.uint64(offset)] & SYMBOL_MASK), _NOTED_CODES)


@njit(cache=True, nogil=True)
def _sounds_by_word(
    codes: Symbols,
    plain: Symbols,
    ends: Offsets,
    usual: Sounds,
    words: KeyTable,
    word_sounds: Sounds,
    notes: NDArray[np.uint16],
) -> tuple[Sounds, NDArray[np.uint8]]:
    """Each character's sound, and the length of the word that gave it (0 if none did)."""
    sounds, longest = np.empty(len(codes), np.uint16), np.empty(len(codes), np.uint8)
    token_at, token = np.empty(len(plain), np.int32), 0
    for offset in range(len(codes)):
        sounds[offset], longest[offset] = usual[min(codes[offset], len(usual) - 1)], 0
        token_at[offset] = token
        token += offset + 1 == ends[np.uint64(token)]
    token_at[len(codes)] = len(ends)
    matches = find_strings(words, plain)
    for match in range(len(matches)):  # longer words come later, and so prevail
        start, length = as_int(matches[match, START]), as_int(matches[match, LENGTH])
        first, last = token_at[start], token_at[start + length - 1]
        if first != last:
            if (start > 0 and token_at[start - 1] == first) or token_at[start + length] == last:
                continue
            one, other = _noted(plain, start), _noted(plain, start + 1)
            if length == 2 and notes[one, _IS_UNBOUND] | notes[other, _IS_UNBOUND]:
                continue
        for step in range(length):
            sounds[start + step] = word_sounds[matches[match, VALUE] - length + step]
            longest[start + step] = length
    return sounds, longest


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
            sound = as_int(sounds[offset])
            if sound:
                spelt[count] = _SPACE
                count += count > first
                for place in range(letter_ends[sound - 1], letter_ends[sound]):
                    spelt[np.uint64(count)] = letters[np.uint64(place)]
                    count += 1
        spelt_ends[token], start = count, ends[token]
    return spelt[:count], spelt_ends
