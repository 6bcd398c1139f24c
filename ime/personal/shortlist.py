"""Candidates that the user put in a place of their own, and those that they hid."""

from collections.abc import Iterable, Iterator, Mapping
from datetime import datetime
from functools import partial

from qiaopin.data.syllables import INTERJECTIONS, SYLLABLE_IDS
from qiaopin.data.user_store.marks import Phrase, Pin
from qiaopin.decoder.syllable_graph import SEPARATOR
from qiaopin.ime.candidates import Candidate, Word
from qiaopin.ime.personal.entries import is_pinyin
from qiaopin.ime.personal.templates import filled

Placed = tuple[int, Candidate]  # the position, from 1
Index = dict[str, list[tuple[str, str]]]  # text and reading, by keys; the newest last

_MOST_BY_INITIALS = 2
_MOST_ALIKE = 9  # words kept under the same keys
_DISTINCT_KEYS = 5  # keys; shorter ones, such as `ok` or `bz`, are often abbreviations


class Shortlist:
    def __init__(self) -> None:
        self.hidden: Mapping[str, str] = {}
        self.pins: dict[str, list[Pin]] = {}  # by keys
        self._phrases: dict[str, list[Phrase]] = {}  # by code
        self._by_keys: Index = {}
        self._by_initials: Index = {}

    def set_marks(self, pins: list[Pin], hidden: Mapping[str, str], phrases: list[Phrase]) -> None:
        self.hidden, self.pins, self._phrases = hidden, {}, {}
        for pin in pins:
            self.pins.setdefault(pin.keys, []).append(pin)
        for phrase in phrases:
            if phrase.position > 0:
                self._phrases.setdefault(phrase.code, []).append(phrase)

    def add_words(self, words: Iterable[tuple[str, str]], by_hand: bool = False) -> None:
        """Offer words for their initials, and for their keys if no lexicon can, or if `by_hand`."""
        for word in words:
            for index, keys in self._places(word[1], by_hand):
                index[keys] = [*(other for other in index.get(keys, ()) if other != word), word]
                del index[keys][:-_MOST_ALIKE]

    def remove_words(self, words: Iterable[tuple[str, str]]) -> None:
        for word in words:
            for index, keys in self._places(word[1], True):
                index[keys] = [other for other in index.get(keys, []) if other != word]

    def phrases(self, code: str) -> list[Phrase]:
        return [
            phrase._replace(text=filled(phrase.text, datetime.now()))
            for phrase in self._phrases.get(code, ())
        ]

    def placed(self, keys: str) -> list[Placed]:
        """Of two for one position, the earlier gets it."""
        placed = [
            (1, word_candidate(pin.text, pin.reading, pin.covers))
            for pin in self.pins.get(keys, ())
        ]
        if keys in self._phrases:
            placed += [(p.position, Candidate(p.text, len(keys))) for p in self.phrases(keys)]
        letters = keys.replace(SEPARATOR, "")
        for text, reading in self._by_keys.get(letters.lower(), [])[::-1]:
            if is_pinyin(reading):  # a short one may sound like a far commoner word
                position = 1 if reading.count(" ") > 1 else 3
            else:
                is_long = len(letters) >= (_DISTINCT_KEYS if text.isascii() else 3)
                position = 1 if is_long and not is_whole_pinyin(letters) else 2
            placed.append((position, word_candidate(text, reading, len(keys))))
        for text, reading in self._by_initials.get(letters, [])[::-1][:_MOST_BY_INITIALS]:
            placed.append((3, word_candidate(text, reading, len(keys))))
        return placed

    def merged(self, placed: list[Placed], candidates: Iterable[Candidate]) -> Iterator[Candidate]:
        """No candidate comes later than its position, or twice, or at all if it is hidden."""
        waiting = sorted(placed, key=lambda item: item[0])
        others = iter(candidates)
        seen: set[str] = set()
        while True:
            is_due = waiting and waiting[0][0] <= len(seen) + 1
            candidate = None if is_due else next(others, None)
            if candidate is None:
                if not waiting:
                    return
                candidate = waiting.pop(0)[1]
            if candidate.text not in seen and candidate.text not in self.hidden:
                seen.add(candidate.text)
                yield candidate

    def _places(self, reading: str, by_hand: bool) -> Iterator[tuple[Index, str]]:
        if reading and (by_hand or not is_pinyin(reading)):
            yield self._by_keys, reading.replace(" ", "")
        initials = "".join(name[0] for name in reading.split())
        if len(initials) > 1 and initials not in SYLLABLE_IDS:
            yield self._by_initials, initials


def is_whole_pinyin(letters: str) -> bool:
    """`women` is, so an English word of the user's must not take it from 我们."""
    ends = {0}
    for end in range(1, len(letters) + 1):
        names = (letters[start:end] for start in ends)
        if any(name in SYLLABLE_IDS and name not in INTERJECTIONS for name in names):
            ends.add(end)
    return len(letters) in ends


def word_candidate(text: str, reading: str, end: int) -> Candidate:
    words = [Word(text, tuple(reading.split()), 0, end)] if reading else []
    return Candidate(text, end, partial(tuple, words))
