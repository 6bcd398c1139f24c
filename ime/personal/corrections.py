"""Corrections, applied to the first candidate after all ranking, so that no model overrules them.

A correction holds only between the same neighbouring keys. That is what lets a single one be
final without spoiling other sentences; what it means for those is left to the habits.
"""

from collections.abc import Callable, Iterable, Sequence
from itertools import count
from os.path import commonprefix
from typing import NamedTuple

import numpy as np

from qiaopin.data.user_store.learning import Correction
from qiaopin.decoder.edge_cost import text_cost
from qiaopin.decoder.model import Model
from qiaopin.decoder.syllable_graph import SEPARATOR
from qiaopin.decoder.user_layer import no_habits
from qiaopin.ime.candidates import Word
from qiaopin.ime.personal.entries import is_pinyin
from qiaopin.ime.personal.shortlist import is_whole_pinyin
from qiaopin.lm.ngram.vocabulary import cut

_TAIL = 3  # keys by which the index finds the corrections that may end at a place
_CONTEXT_SAY = 0.7  # a new context that favours another word by more than this cost wins


# In place of a scheme, for a word such as 卡拉OK. No lexicon can hold it, so it gets into a
# sentence as a correction that asks nothing of its neighbours.
ANYWHERE = ""
_DISTINCT_KEYS = 5  # fewer must also line up with the words that the decoder found


class Match(NamedTuple):
    order: int  # later corrections have higher ones
    start: int
    correction: Correction


def context_end(context: str) -> str:
    return context[-2:].rpartition("\n")[2]


def anywhere(words: Iterable[tuple[str, str]]) -> list[Correction]:
    """For those of the words, as text and reading, that mix hanzi with Latin letters."""
    return [
        Correction(ANYWHERE, "", "", keys, "", text, reading)
        for text, reading in words
        if not text.isascii() and not is_pinyin(reading)
        if len(keys := reading.replace(" ", "")) > 2 and not is_whole_pinyin(keys)
    ]


class Corrections:
    def __init__(self, model: Model) -> None:
        self._model = model
        # By all their keys, then by the rest of what sets them apart.
        self._all: dict[str, dict[tuple[str, ...], tuple[int, Correction]]] = {}
        self._lengths: dict[str, set[int]] = {}  # of those keys, by their tail
        self._order = count()
        self._keys = ""
        self._found: list[list[Match]] = [[]]  # in each prefix of `_keys`

    def add(self, corrections: Iterable[Correction]) -> list[Correction]:
        """Returns those that they replace."""
        replaced = []
        for correction in corrections:
            keys = "".join(correction[2:5])
            self._lengths.setdefault(keys[-_TAIL:], set()).add(len(keys))
            alike = self._all.setdefault(keys, {})
            if old := alike.get(correction[:5]):
                replaced.append(old[1])
            alike[correction[:5]] = next(self._order), correction
            self._keys = ""
        return replaced

    def remove(self, corrections: Iterable[Correction]) -> None:
        for correction in corrections:
            self._all.get("".join(correction[2:5]), {}).pop(correction[:5], None)
            self._keys = ""

    def matches(self, scheme: str, keys: str) -> list[Match]:
        """Like the lattice, this does only the newest key's work."""
        if not self._all:
            return []
        kept = len(self._keys) if keys.startswith(self._keys) else _shared(keys, self._keys)
        del self._found[kept + 1 :]
        self._keys = keys
        for end in range(kept + 1, len(keys) + 1):
            self._found.append(self._found[-1] + self._ending(keys[:end]))
        return [
            match
            for match in self._found[-1]
            if match.correction.scheme == ANYWHERE
            or (
                match.correction.scheme == scheme
                and (
                    match.correction.trail or match.start + len(match.correction.keys) == len(keys)
                )
            )
        ]

    def apply(
        self, matches: list[Match], keys: str, context: str, words: Sequence[Word]
    ) -> list[Word]:
        """`words` as corrected; none if no correction holds for them."""
        before = context_end(context)

        def is_exact(match: Match) -> bool:
            return bool(match.start) or match.correction.before == before

        def rank(match: Match) -> tuple[bool, bool, int]:
            return match.correction.scheme != ANYWHERE, is_exact(match), match.order

        fixed: list[Word] = []
        waiting: list[Word] = []  # they cut through a syllable, unless a neighbour joins them
        result = list(words)
        for match in sorted(matches, key=rank, reverse=True):
            correction, start = match.correction, match.start
            reading = tuple(correction.reading.split())
            new = Word(correction.text, reading, start, start + len(correction.keys))
            if any(word.start < new.end and new.start < word.end for word in fixed):
                continue
            run = _run_through(new, waiting)
            changed = _spliced(result, run, keys)
            if not changed:
                waiting += [new] if correction.scheme != ANYWHERE else []
                continue
            if correction.scheme == ANYWHERE:
                cuts = {0, *(word.end for word in result)}
                holds = len(correction.keys) >= _DISTINCT_KEYS or cuts >= {new.start, new.end}
            else:
                holds = is_exact(match) or self._suits(context, correction, result, changed)
            if holds:
                fixed += run
                waiting = [
                    word
                    for word in waiting
                    if word.end <= run[0].start or word.start >= run[-1].end
                ]
                result = changed
        return result if fixed else []

    def _ending(self, keys: str) -> list[Match]:
        lengths = {*self._lengths.get(keys[-_TAIL:], ()), *range(1, _TAIL)}
        return [
            Match(order, len(keys) - length + len(correction.lead), correction)
            for length in lengths
            if length <= len(keys) and keys[-length:] in self._all
            for order, correction in self._all[keys[-length:]].values()
            if correction.lead or length == len(keys) or correction.scheme == ANYWHERE
        ]

    def _suits(
        self, context: str, correction: Correction, old: list[Word], new: list[Word]
    ) -> bool:
        """Whether this context speaks against the correction little more than its own did."""
        old_text, new_text = ("".join(word.text for word in words)[:6] for words in (old, new))

        def lead(context: str) -> float:
            return self._cost(context, new_text) - self._cost(context, old_text)

        return old_text == new_text or lead(context) - lead(correction.before) < _CONTEXT_SAY

    def _cost(self, context: str, text: str) -> float:
        words = [cut(self._model.cutter, part)[0] for part in (context[-6:], text)]
        return float(text_cost(self._model.ngrams, no_habits(), np.concatenate(words)))


def _shared(first: str, second: str) -> int:
    return len(commonprefix([first, second]))  # noqa: RUF071 - these are keys, not paths


def _run_through(word: Word, others: list[Word]) -> list[Word]:
    """`word` and as many of the others as join it end to end."""
    run = [word]
    while before := [other for other in others if other.end == run[0].start]:
        run.insert(0, before[0])
    while after := [other for other in others if other.start == run[-1].end]:
        run.append(after[0])
    return run


def _spliced(words: list[Word], run: list[Word], keys: str) -> list[Word]:
    """`words` with `run` over its span; none if that would cut through a syllable."""
    start, end = run[0].start, run[-1].end

    def pieces(wanted: Callable[[Word], bool]) -> list[Word]:
        return [
            piece
            for word in words
            for piece in ([word] if wanted(word) else _characters(word, keys))
            if wanted(piece)
        ]

    head = pieces(lambda word: word.end <= start)
    tail = pieces(lambda word: word.start >= end)
    head_end, tail_start = head[-1].end if head else 0, tail[0].start if tail else len(keys)
    return [*head, *run, *tail] if (head_end, tail_start) == (start, end) else []


def _characters(word: Word, keys: str) -> list[Word]:
    """The word's characters with their keys; none if those cannot be told apart."""
    if not word.reading and len(word.text) == word.end - word.start:  # letters, as typed
        return [Word(key, (), at, at + 1) for at, key in enumerate(word.text, word.start)]
    if len(word.text) != len(word.reading):
        return []
    ends, place = [], word.start
    for syllable in word.reading:
        place += _shared(syllable, keys[place : word.end])
        while keys.startswith(SEPARATOR, place):
            place += 1
        ends.append(place)
    if place != word.end:
        if word.end - word.start != 2 * len(word.reading):
            return []
        ends = list(range(word.start + 2, word.end + 1, 2))  # shuangpin
    spans = zip(word.text, word.reading, [word.start, *ends], ends, strict=False)
    return [Word(text, (syllable,), start, end) for text, syllable, start, end in spans]
