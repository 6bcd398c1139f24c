"""The syllable graph: every way to cut keys into spellings, built one key at a time.

x   i   a   n           Each key offset has three columns of the lattice. Paths end in
└── xian ───┘           UNFINISHED when the keys stop inside a syllable, pass SWAPPED between
└ xi ┘└ an ─┘           two syllables whose touching keys changed places, and else go through.
"""

import math
from collections.abc import Callable, Iterable
from typing import NamedTuple

from qiaopin.decoder.spelling_table import Group, Kind, SpellingTable

COLUMNS_PER_KEY = 3
UNFINISHED, SWAPPED = -2, -1  # added to the through column, which is COLUMNS_PER_KEY * offset
SEPARATOR = "'"
# Who abbreviates one syllable often abbreviates the next. It holds across words too: within them
# alone, it would make rare long words beat common short ones.
ABBREVIATING_ON = -0.8

_EXACT, _FUZZY, _ABBREVIATED, _UNFINISHED, _SLIP, _LITERAL = map(int, Kind)
_STRAY_KEY_COST = 5.0  # of a key that begins no spelling, and so stays as typed
_LAST_RESORT_COST = 20.0  # of any other key as typed, so that all keys have a path
_SLIP_INTO_VALID_COST = 1.0  # added to a slip that ends where valid pinyin ends too

# Given the keys so far, the texts that they end with: (offset of the first key, text, cost).
Literals = Callable[[str], Iterable[tuple[int, str, float]]]


class Step(NamedTuple):
    """A way from one column to a later one: a group of syllables, or a literal text."""

    source: int
    target: int
    group: Group
    text: str = ""


def column_offset(column: int) -> int:
    """How many keys are spent at a column."""
    offset, rest = divmod(column + 2, COLUMNS_PER_KEY)
    return offset - (rest - 2 == SWAPPED)


class SyllableGraph:
    """The steps that a key adds depend only on the keys up to it."""

    def __init__(self, spellings: SpellingTable, literals: Literals | None = None) -> None:
        self.spellings = spellings
        self._literals = literals
        self.keys = ""
        # Per key offset:
        self._columns = [0]  # its through column; after a separator, the one before it
        self._valid = [True]  # whether exact spellings alone lead here
        self._standard = [True]  # the same, and no syllable in the middle starts with a vowel
        self._swapped = [False]  # whether anything leads to its SWAPPED column
        self._abbreviated = [False]  # whether an abbreviation ends here, and no whole syllable

    def cut_back(self, length: int) -> None:
        self.keys = self.keys[:length]
        flags = self._valid, self._standard, self._swapped, self._abbreviated
        for per_offset in (self._columns, *flags):
            del per_offset[length + 1 :]

    def last_column(self) -> int:
        return self._columns[-1]

    def is_standard(self) -> bool:
        """Whether the keys are whole syllables, with the apostrophes that the standard asks for.

        Without that rule most slips would pass: `woomen` is also wo'o'men.
        """
        return self._standard[-1]

    def add_key(self, key: str) -> list[Step]:
        """The steps into the new key's columns, ordered by target."""
        keys = self.keys = self.keys + key
        if key == SEPARATOR:
            self._columns.append(self._columns[-1])
            self._valid.append(self._valid[-1])
            self._standard.append(self._standard[-1])
            self._swapped.append(False)
            self._abbreviated.append(self._abbreviated[-1])
            return []
        end = len(keys)
        column = COLUMNS_PER_KEY * end
        first = max(end - self.spellings.longest, keys.rfind(SEPARATOR) + 1)
        groups = self.spellings.groups
        spelt = [(s, group) for s in range(first, end) for group in groups.get(keys[s:], ())]
        valid = [start for start, group in spelt if group.kind <= _FUZZY and self._valid[start]]
        standard = any(
            self._standard[s] and (not s or keys[s] not in "aoe" or keys[s - 1] == SEPARATOR)
            for s in valid
        )
        steps, through = [], []
        for start, group in spelt:
            if group.kind == _UNFINISHED:
                steps.append(Step(self._columns[start], column + UNFINISHED, group))
                continue
            if valid and group.kind == _SLIP:
                group = Group(*group[:-1], group.cost + _SLIP_INTO_VALID_COST)
            elif group.kind == _ABBREVIATED and self._abbreviated[start]:
                group = Group(*group[:-1], group.cost + ABBREVIATING_ON)
            through.append(Step(self._columns[start], column, group))
        swaps = [] if valid else self._into_swap(first)
        self._columns.append(column)
        self._valid.append(bool(valid))
        self._standard.append(standard)
        self._swapped.append(bool(swaps))
        strictest = min((group.kind for _, group in spelt), default=_LITERAL)
        self._abbreviated.append(strictest == _ABBREVIATED)
        through += self._out_of_swap(first, _SLIP_INTO_VALID_COST if valid else 0.0)
        return steps + swaps + through + self._literal_steps()

    def is_valid_cut(self, column: int) -> bool:
        """Whether valid pinyin stops at `column`, and a syllable or its beginning comes next."""
        end, rest = divmod(column, COLUMNS_PER_KEY)
        if rest or not self._valid[end]:
            return False
        after = self.keys[end : end + self.spellings.longest]
        return after.startswith(SEPARATOR) or any(
            group.kind <= (_UNFINISHED if length == len(after) else _FUZZY)
            for length in range(1, len(after) + 1)
            for group in self.spellings.groups.get(after[:length], ())
        )

    def _exact(self, keys: str) -> Group | None:
        groups = self.spellings.groups.get(keys)
        return groups[0] if groups and groups[0].kind == _EXACT else None

    def _into_swap(self, first: int) -> list[Step]:
        """Syllables that end with the last key, had it come one place earlier."""
        keys, cost = self.keys, self.spellings.slip_cost
        if cost == math.inf or len(keys) - first < 3 or keys[-1] == keys[-2]:
            return []
        target = COLUMNS_PER_KEY * len(keys) + SWAPPED
        return [
            Step(self._columns[start], target, Group(_SLIP, *group[1:4], cost))
            for start in range(first, len(keys) - 2)
            if (group := self._exact(keys[start:-2] + keys[-1]))
        ]

    def _out_of_swap(self, first: int, cost: float) -> list[Step]:
        keys, target = self.keys, self._columns[-1]
        return [
            Step(COLUMNS_PER_KEY * middle + SWAPPED, target, Group(_SLIP, *group[1:4], cost))
            for middle in range(first, len(keys) + 1)
            if self._swapped[middle] and (group := self._exact(keys[middle - 2] + keys[middle:]))
        ]

    def _literal_steps(self) -> list[Step]:
        keys = self.keys
        alone = self.spellings.groups.get(keys[-1], ())
        is_stray = not alone or alone[0].kind > _ABBREVIATED
        found = [(len(keys) - 1, keys[-1], _STRAY_KEY_COST if is_stray else _LAST_RESORT_COST)]
        found += self._literals(keys) if self._literals else ()
        return [
            Step(self._columns[start], self._columns[-1], Group(_LITERAL, 0, 0, 0, cost), text)
            for start, text, cost in found
        ]
