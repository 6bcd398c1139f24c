"""What the typist is offered."""

from typing import NamedTuple

from qiaopin.data.syllables import Reading


class Word(NamedTuple):
    """One word of a candidate, over the keys `[start, end)`."""

    text: str
    reading: Reading  # empty for text that is not converted from syllables
    start: int
    end: int


class Candidate(NamedTuple):
    """Text for the keys `[0, end)`."""

    text: str
    end: int
    words: tuple[Word, ...] = ()  # empty when there is nothing to learn, as for a date
    note: str = ""  # shown beside the text, never committed
