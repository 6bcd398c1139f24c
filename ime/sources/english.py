"""English words: inside a sentence as the decoder's literals, and alone with completion."""

import re
from heapq import nsmallest

from qiaopin.data.tables import shipped_table

# Added to a word's own cost. Short words look like abbreviations, and like slips.
WORD_COST = 1.0
SHORT_COSTS = {2: 1.5, 3: 1.0, 4: 0.5}  # by letters
COMPLETION_COST = 1.5
SHUANGPIN_COST = 1.0  # nearly any keys are syllables there
_CAPITALS_COST = 1.0  # of letters that begin with a capital, which says that they are Latin
_UNKNOWN_LETTER_COST = 1.2  # for each small letter after the capital, in a word that is not listed
_LONGEST = 20  # letters
_LONGEST_INNER = 14
_COMPLETIONS = 3
_COMMON_COST = 4.8
_CAPITAL_STARTS = re.compile(r"(?<![A-Z])[A-Z](?=[A-Za-z]*$)")


class English:
    def __init__(self, shuangpin: bool = False) -> None:
        self._words = shipped_table("english")
        self._inner = shipped_table("english-inner").by_key
        self._extra_cost = WORD_COST + SHUANGPIN_COST * shuangpin

    def literals(self, keys: str) -> list[tuple[int, str, float]]:
        """The words that the keys end with: where each starts, its text and its cost."""
        tail, inner = keys[-_LONGEST_INNER:], self._inner
        ends = [end for start in range(len(tail) - 1) if (end := tail[start:]) in inner]
        found = [self._inner_word(end, len(keys)) for end in ends]
        return found if keys[-_LONGEST:].islower() else found + self._capitalised(keys)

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

    def _inner_word(self, typed: str, end: int) -> tuple[int, str, float]:
        cost, word = self._inner[typed].split()
        extra = SHORT_COSTS.get(len(typed), 0.0) + COMPLETION_COST * (len(word) > len(typed))
        return end - len(typed), word, float(cost) + extra + self._extra_cost

    def _capitalised(self, keys: str) -> list[tuple[int, str, float]]:
        first = max(len(keys) - _LONGEST, 0)
        starts = [match.start() for match in _CAPITAL_STARTS.finditer(keys, first)]
        # A name such as iPhone or macOS starts before its capital.
        earlier = [place for start in starts for place in range(max(start - 3, 0), start)]
        found = [
            (start, keys[start:], _CAPITALS_COST) for start in earlier if self.word(keys[start:])
        ]
        for start in starts:
            typed = keys[start:]
            small = 0 if self.word(typed) else sum(map(str.islower, typed))
            found.append((start, typed, _CAPITALS_COST + _UNKNOWN_LETTER_COST * small))
        return found


def _cased(row: str, keys: str) -> str:
    word = row.partition(" ")[2]
    if keys.islower():
        return word
    return keys + (word.upper() if keys.isupper() else word)[len(keys) :]
