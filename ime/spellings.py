"""Every way to spell a syllable, with its cost: exact, fuzzy, abbreviated, unfinished, mistyped."""

import math
import random
from collections.abc import Iterator
from functools import lru_cache

from qiaopin.data.syllables import INTERJECTIONS, SYLLABLES, split_syllable
from qiaopin.decoder.spelling_table import Kind, Spelling, SpellingTable, build_table
from qiaopin.ime.schemes import FULL_PINYIN, Scheme

FUZZY_PAIRS = (
    *("z-zh", "c-ch", "s-sh", "n-l", "f-h", "r-l"),
    *("an-ang", "en-eng", "in-ing", "ian-iang", "uan-uang"),
)

FUZZY_COST = 1.2  # for each fuzzy part
ABBREVIATION_COST = 2.0
VOWEL_COST = 0.6  # more, where the letter is a syllable itself: `a` is 啊 before it is 安
INTERJECTION_COST = 3.8  # `n` is far more often 你 than 嗯
UNFINISHED_COST = 0.4
OUTGROWN_COST = 2.6  # unfinished, though the keys already make a syllable: `re` for ren
NEIGHBOUR_COST = 3.7
FAR_NEIGHBOUR_COST = 4.5  # in the row above or below
SWAP_COST = 3.3
DOUBLED_COST = 3.0
DROPPED_COST = 4.4

_ROWS = ("qwertyuiop", "asdfghjkl", "zxcvbnm")


@lru_cache(maxsize=4)
def spelling_table(
    scheme: Scheme = FULL_PINYIN, fuzzy: frozenset[str] = frozenset(), slips: bool = True
) -> SpellingTable:
    """`fuzzy` holds names from FUZZY_PAIRS. Slips are corrected in full pinyin only, since
    nearly any two keys are a syllable in shuangpin."""
    whole = [s for syllable in SYLLABLES for s in _whole_spellings(syllable, scheme, fuzzy)]
    exact = [spelling for spelling in whole if spelling.kind == Kind.EXACT]
    valid = {spelling.keys for spelling in exact}
    spellings = whole + [short for s in whole for short in _short_spellings(s, scheme, valid)]
    if not slips or scheme is not FULL_PINYIN:
        return build_table(spellings, math.inf)
    return build_table(spellings + [slip for s in exact for slip in _slips(s)], SWAP_COST)


def _whole_spellings(syllable: str, scheme: Scheme, fuzzy: frozenset[str]) -> Iterator[Spelling]:
    initial, final = split_syllable(syllable)
    if syllable in INTERJECTIONS:
        # Not EXACT, or `zhogn` would count as valid pinyin and never be corrected.
        if scheme is FULL_PINYIN:
            yield Spelling(syllable, syllable, INTERJECTION_COST, Kind.ABBREVIATED)
        return
    for typed_initial, initial_cost in _variants(initial, fuzzy):
        for typed_final, final_cost in _variants(final, fuzzy):
            cost = initial_cost + final_cost
            for keys in scheme.keys_for(typed_initial, typed_final):
                yield Spelling(keys, syllable, cost, Kind.FUZZY if cost else Kind.EXACT)


def _variants(part: str, fuzzy: frozenset[str]) -> list[tuple[str, float]]:
    pairs = [pair.split("-") for pair in sorted(fuzzy)]
    return [(part, 0.0), *((b if part == a else a, FUZZY_COST) for a, b in pairs if part in (a, b))]


def _short_spellings(whole: Spelling, scheme: Scheme, valid: set[str]) -> Iterator[Spelling]:
    keys, syllable, cost, _ = whole
    if syllable in INTERJECTIONS:
        return
    for length in range(1, len(keys)):
        start = keys[:length]
        if length == 1 or (scheme is FULL_PINYIN and start in ("zh", "ch", "sh")):
            extra = ABBREVIATION_COST + (VOWEL_COST if start in valid else 0.0)
            yield Spelling(start, syllable, cost + extra, Kind.ABBREVIATED)
        else:
            extra = OUTGROWN_COST if start in valid else UNFINISHED_COST
            yield Spelling(start, syllable, cost + extra, Kind.UNFINISHED)


def _slips(exact: Spelling) -> Iterator[Spelling]:
    for place in range(len(exact.keys)):
        for typed, cost in _slips_at(exact.keys, place):
            # One key alone is an abbreviation, and keys such as `ii` or `uv` spell nothing.
            if len(typed) > 1 and typed.strip("iuv"):
                yield Spelling(typed, exact.syllable, cost, Kind.SLIP)


def _slips_at(keys: str, place: int) -> list[tuple[str, float]]:
    before, key, after = keys[:place], keys[place], keys[place + 1 :]
    slips = [(before + other + after, cost) for other, cost in _NEIGHBOURS[key]]
    slips += [(before + key + key + after, DOUBLED_COST), (before + after, DROPPED_COST)]
    return [*slips, (before + after[0] + key + after[1:], SWAP_COST)] if after else slips


def slipped_keys(keys: str, chance: random.Random) -> str:
    """`keys` with one slip, each as likely as its cost says."""
    typed, costs = zip(*_slips_at(keys, chance.randrange(len(keys))), strict=True)
    return str(chance.choices(typed, [10**-cost for cost in costs])[0])


def _neighbours(row: int, place: int) -> list[tuple[str, float]]:
    beside = [(0, -1, NEIGHBOUR_COST), (0, 1, NEIGHBOUR_COST)]
    slanted = [(*move, FAR_NEIGHBOUR_COST) for move in ((-1, 0), (-1, 1), (1, -1), (1, 0))]
    return [
        (_ROWS[row + down][place + right], cost)
        for down, right, cost in beside + slanted
        if 0 <= row + down < len(_ROWS) and 0 <= place + right < len(_ROWS[row + down])
    ]


_NEIGHBOURS = {
    key: _neighbours(row, place) for row, keys in enumerate(_ROWS) for place, key in enumerate(keys)
}
