"""Text turned back into typing: the clauses that measure and train a converter."""

import random
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from qiaopin.data.syllables import Reading
from qiaopin.decoder.model import Model
from qiaopin.ime.spellings import slipped_keys
from qiaopin.lm.ngram.vocabulary import MARKERS, cut

CONTEXT_LENGTH = 40
LONGEST_CLAUSE = 30  # characters; people commit before they get further


class Clause(NamedTuple):
    text: str
    context: str
    reading: Reading


def clauses_of(model: Model, lines: Iterable[str]) -> Iterator[Clause]:
    """Each run of two or more hanzi, read by the model's lexicon."""
    for line in lines:
        words, ends = (values.tolist() for values in cut(model.cutter, line + "\n"))
        reading: list[str] = []
        last_end = 0
        for place, (word, end) in enumerate(zip(words, ends, strict=True)):
            own = model.word_reading(word)
            if not own or end - len(own) != last_end:
                start = last_end - len(reading)
                if 2 <= len(reading) <= LONGEST_CLAUSE:
                    context = line[max(start - CONTEXT_LENGTH, 0) : start]
                    yield Clause(line[start:last_end], context, tuple(reading))
                reading = []
            # Between a longer word and another, 地 nearly always makes an adverb.
            if line[last_end:end] == "地" and reading and words[place + 1] >= len(MARKERS):
                own = ("de",) if len(model.word_reading(words[place - 1])) > 1 else own
            reading += own
            last_end = end


def _full(reading: Reading, chance: random.Random) -> str:
    return "".join(reading)


def _mixed(reading: Reading, chance: random.Random) -> str:
    return "".join(s[0] + "'" if chance.random() < 0.3 else s for s in reading).rstrip("'")


def _initials(reading: Reading, chance: random.Random) -> str:
    return "'".join(syllable[0] for syllable in reading)


def _typo(reading: Reading, chance: random.Random) -> str:
    return slipped_keys("".join(reading), chance)


# Ways to type a reading.
STYLES: dict[str, Callable[[Reading, random.Random], str]] = {
    "full": _full,
    "mixed": _mixed,
    "initials": _initials,
    "typo": _typo,
}


def edit_distance(a: str, b: str) -> int:
    if a == b:
        return 0
    row = list(range(len(b) + 1))
    for i, x in enumerate(a, 1):
        above, row = row, [i]
        for j, y in enumerate(b):
            row.append(min(above[j + 1] + 1, row[j] + 1, above[j] + (x != y)))
    return row[-1]


def character_error(clauses: Iterable[Clause], convert: Callable[[Clause], str]) -> float:
    """Edits needed for each character of the clauses, from 0 up."""
    edits = characters = 0
    for clause in clauses:
        edits += edit_distance(convert(clause), clause.text)
        characters += len(clause.text)
    return edits / max(characters, 1)
