"""What the typist is offered."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

from qiaopin.data.syllables import Reading


class Word(NamedTuple):
    """One word of a candidate, over the keys `[start, end)`."""

    text: str
    reading: Reading  # empty for text that is not converted from syllables
    start: int
    end: int


@dataclass(slots=True)
class Candidate:
    """Text for the keys `[0, end)`."""

    text: str
    end: int
    # Called only for the candidate that is picked. No words means nothing to learn, as for a date.
    words: Callable[[], tuple[Word, ...]] = field(default=tuple, compare=False, repr=False)
    note: str = ""  # shown beside the text, never committed
