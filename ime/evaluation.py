"""Measuring a converter on typed clauses."""

import random
import statistics
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from qiaopin.data.errors import QiaopinError
from qiaopin.data.language import _
from qiaopin.data.progress import Progress, silent
from qiaopin.data.syllables import standard_syllable
from qiaopin.data.text_files import read_lines, unquoted
from qiaopin.decoder.lattice import MAX_KEYS
from qiaopin.decoder.model import Model
from qiaopin.ime.backend import Backend
from qiaopin.ime.clauses import STYLES, Clause, clauses_of, edit_distance
from qiaopin.ime.session.session import Session
from qiaopin.ime.session.timing import timed_keys

_TITLE_LINES = 3  # may stand above the first clause


class Figures(NamedTuple):
    clauses: int
    character_error: float  # percent, as are the next two
    first_right: float
    on_first_page: float
    key_p50_ms: float
    key_p99_ms: float


def read_clauses(model: Model, file: Path) -> Iterator[Clause]:
    """A `.tsv` file has keys, text, context and syllables on each line. Any other is plain text."""
    if file.suffix.lower() != ".tsv":
        yield from clauses_of(model, read_lines(file))
        return
    has_begun = False
    for number, line in enumerate(read_lines(file), 1):
        _keys, text, context, syllables, *_rest = *map(unquoted, line.split("\t")), "", "", ""
        reading = tuple(standard_syllable(written) or "" for written in syllables.split())
        if reading and all(reading) and text.strip():
            if max(len(text), len("".join(reading))) > MAX_KEYS:
                message = _("{file}:{line}: a clause has at most {limit} keys.")
                raise QiaopinError(message.format(file=file, line=number, limit=MAX_KEYS))
            has_begun = True
            yield Clause(text.strip(), context, reading)
        elif line.strip() and (has_begun or number > _TITLE_LINES):
            message = _("{file}:{line}: expected keys, text, context and syllables between tabs.")
            raise QiaopinError(message.format(file=file, line=number))


def measure(
    backend: Backend, clauses: Sequence[Clause], style: str, progress: Progress = silent
) -> Figures:
    """Type each clause key by key in a session that learns nothing."""
    session = Session(backend)
    session.switch(private=True)
    edits = first = on_page = 0
    micros: list[int] = []
    for done, (text, context, reading) in enumerate(clauses, 1):
        page, times = timed_keys(session, STYLES[style](reading, random.Random(text)), context)
        edits += edit_distance(page[0], text)
        first += page[0] == text
        on_page += text in page
        micros += times
        progress(_("Typing clauses"), done, len(clauses))
    micros.sort()
    return Figures(
        len(clauses),
        100 * edits / sum(len(clause.text) for clause in clauses),
        100 * first / len(clauses),
        100 * on_page / len(clauses),
        statistics.median(micros) / 1000,
        micros[len(micros) * 99 // 100] / 1000,
    )
