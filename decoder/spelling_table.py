"""Spellings, as the decoder is handed them: which keys can stand for which syllables."""

from collections.abc import Iterable
from enum import IntEnum
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from qiaopin.data.syllables import SYLLABLE_IDS, SYLLABLES


class Kind(IntEnum):
    EXACT = 0
    FUZZY = 1
    ABBREVIATED = 2
    UNFINISHED = 3  # only as the last of the keys
    SLIP = 4
    LITERAL = 5  # no syllable: text that stands for itself


class Spelling(NamedTuple):
    keys: str
    syllable: str
    cost: float
    kind: Kind


class Group(NamedTuple):
    """The syllables that some keys stand for in one way."""

    kind: int
    row: int  # in SpellingTable.costs
    lowest: int  # syllable ids; none outside lowest..highest is in the group
    highest: int
    cost: float  # added to the row's


class SpellingTable(NamedTuple):
    groups: dict[str, tuple[Group, ...]]  # by keys, in the order of Kind
    costs: NDArray[np.float32]  # per row and syllable id; inf where the syllable is not meant
    longest: int  # keys in one spelling
    slip_cost: float  # of a slip between two syllables; inf when slips are not corrected


def build_table(spellings: Iterable[Spelling], slip_cost: float = np.inf) -> SpellingTable:
    meanings: dict[tuple[int, str], dict[int, float]] = {}
    for keys, syllable, cost, kind in spellings:
        costs = meanings.setdefault((int(kind), keys), {})
        number = SYLLABLE_IDS[syllable]
        costs[number] = min(cost, costs.get(number, cost))
    rows: dict[tuple[tuple[int, float], ...], int] = {}  # most groups are one syllable: share them
    groups: dict[str, tuple[Group, ...]] = {}
    for (kind_number, keys), costs in sorted(meanings.items()):
        least = min(costs.values())
        shape = tuple(sorted([(number, cost - least) for number, cost in costs.items()]))
        group = Group(
            kind_number, rows.setdefault(shape, len(rows)), shape[0][0], shape[-1][0], least
        )
        groups[keys] = (*groups.get(keys, ()), group)
    table = np.full((len(rows), len(SYLLABLES)), np.inf, np.float32)
    for shape, row in rows.items():
        for number, cost in shape:
            table[row, number] = cost
    return SpellingTable(groups, table, max(map(len, groups)), slip_cost)
