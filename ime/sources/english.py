"""English words: inside a sentence as the decoder's literals, and alone with completion."""

import re
from functools import cache
from heapq import nsmallest

from qiaopin.data.syllables import INTERJECTIONS, SYLLABLES
from qiaopin.data.tables import shipped_table

# Added to a word's own cost. Short words look like abbreviations, and like slips.
SHORT_COSTS = {2: 1.5, 3: 1.0, 4: 0.5}  # by letters
COMPLETION_COST = 1.5
# A capital says that the letters are Latin, but not where they end.
_CAPITALS_COST = 1.0
_UNKNOWN_LETTER_COST = 1.2  # for each small letter of a word that is not listed
_NAME_LETTER_COST = 0.45  # the same, if it is a name in pinyin

_COMMON_COST = 4.8  # a word is common up to this
_LONGEST = 20  # letters
_LONGEST_INNER = 14
_COMPLETIONS = 3
_CAPITAL_STARTS = re.compile(r"(?<![A-Z])[A-Z](?=[A-Za-z]*$)")


class English:
    def __init__(self) -> None:
        self._words = shipped_table("english")  # a value is like "2.9 Python"
        self._inner = shipped_table("english-inner").by_key

    def literals(self, keys: str) -> list[tuple[int, str, float]]:
        """The words that the keys end with: where each starts, its text and its cost."""
        found = [self._inner_word(end, len(keys)) for end in self._inner_ends(keys)]
        return found if keys[-_LONGEST:].islower() else found + self._capitalised(keys)

    def last_word(self, keys: str) -> tuple[int, str] | None:
        """The longest common word that ends the keys, and where it starts."""
        for end in self._inner_ends(keys):
            if 2 < len(end) < len(keys) and (word := self.word(end, common=True)):
                return len(keys) - len(end), word
        return None

    def first_words(self, keys: str) -> list[tuple[int, str]]:
        """The common words that start the keys, each after the offset where it ends."""
        inner, longest = self._inner, min(len(keys) - 1, _LONGEST_INNER)
        ends = [end for end in range(longest, 2, -1) if keys[:end] in inner]
        return [(end, word) for end in ends if (word := self.word(keys[:end], common=True))]

    def word(self, keys: str, common: bool = False) -> str | None:
        """The word with these letters, in its usual capitals unless some were typed."""
        for row in self._words.exactly(keys.lower()):
            if not common or float(row.partition(" ")[0]) <= _COMMON_COST:
                return _cased(row, keys)
        return None

    def is_not_pinyin(self, keys: str) -> bool:
        return keys.lower() in self._inner and self.word(keys) is not None

    def completions(self, keys: str) -> list[str]:
        rows = self._words.starting_with(keys.lower())
        return [_cased(row, keys) for row in nsmallest(_COMPLETIONS, rows)]

    def _inner_ends(self, keys: str) -> list[str]:
        tail, inner = keys[-_LONGEST_INNER:], self._inner
        return [end for start in range(len(tail) - 1) if (end := tail[start:]) in inner]

    def _inner_word(self, typed: str, end: int) -> tuple[int, str, float]:
        cost, word = self._inner[typed].split()
        extra = SHORT_COSTS.get(len(typed), 0.0) + COMPLETION_COST * (len(word) > len(typed))
        return end - len(typed), word, float(cost) + extra

    def _capitalised(self, keys: str) -> list[tuple[int, str, float]]:
        first = max(len(keys) - _LONGEST, 0)
        starts = [match.start() for match in _CAPITAL_STARTS.finditer(keys, first)]
        # A name such as iPhone or macOS starts before its capital.
        earlier = [place for start in starts for place in range(max(start - 3, 0), start)]
        starts += [start for start in earlier if self.word(keys[start:])]
        return [(start, keys[start:], self._capitalised_cost(keys[start:])) for start in starts]

    def _capitalised_cost(self, typed: str) -> float:
        is_name = is_pinyin(typed.lower())
        if self.word(typed, common=is_name):
            return _CAPITALS_COST
        letter_cost = _NAME_LETTER_COST if is_name else _UNKNOWN_LETTER_COST
        return _CAPITALS_COST + letter_cost * sum(map(str.islower, typed))


def is_pinyin(keys: str) -> bool:
    return _syllables().fullmatch(keys) is not None


@cache
def _syllables() -> re.Pattern[str]:
    return re.compile(f"(?:{'|'.join(sorted(set(SYLLABLES) - INTERJECTIONS))})+")


def _cased(row: str, keys: str) -> str:
    word = row.partition(" ")[2]
    if keys.islower():
        return word
    return keys + (word.upper() if keys.isupper() else word)[len(keys) :]
