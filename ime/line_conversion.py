"""Converting a whole line at once: pinyin of any length, with whatever stands between it."""

import re
import threading
import warnings
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice
from pathlib import Path

from qiaopin.data.folders import home_folder
from qiaopin.decoder.lattice import MAX_KEYS
from qiaopin.ime.backend import Backend, load_backend
from qiaopin.ime.offers import front_half, is_formula, offer
from qiaopin.ime.session.context import Context
from qiaopin.ime.session.punctuation import INSIDE_NUMBERS, chinese_mark
from qiaopin.ime.sources.addresses import ADDRESS

_PINYIN = r"[A-Za-zü][A-Za-zü']*"
_SHUANGPIN = r"(?:[A-Za-z][A-Za-z;]?'*)+"
_NUMBER = rf"\d+(?:[{''.join(sorted(INSIDE_NUMBERS))}]\d+)*"
_WIDE_MARKS = tuple("，。？！：；")  # each holds a space of its own
_LOCK = threading.Lock()  # a backend serves one thread at a time


def convert(keys: str, context: str = "", n: int = 5) -> list[str]:
    """The best `n` candidates for pinyin typed after `context`. The first covers all the keys.

    The user's settings and words apply. Nothing is learned.
    """
    with _LOCK:
        backend = _backend_for(home_folder())
        candidates = convert_line(backend, keys, context, n)
        for notice in backend.take_notices():
            warnings.warn(notice, stacklevel=2)
        return candidates


@lru_cache(maxsize=1)
def _backend_for(home: Path) -> Backend:
    return load_backend(will_learn=False)


def convert_line(backend: Backend, line: str, context: str, count: int) -> list[str]:
    """Where the line has several runs of pinyin, the candidates differ in the last."""
    backend.refresh()
    traditional = backend.settings.traditional
    before = Context()
    before.set(context)
    pieces = list(_pieces(backend, line.replace("\xa0", " ").strip()))
    last = max((place for place, (_, is_keys) in enumerate(pieces) if is_keys), default=-1)
    texts: list[str] = []
    variable, choices = 0, [""]

    def add(text: str) -> None:
        texts.append(text)
        before.add(text)

    for place, (piece, is_keys) in enumerate(pieces):
        if piece == " " and before.text.endswith(_WIDE_MARKS):
            continue
        if not is_keys:
            as_mark = len(piece) == 1 and backend.settings.chinese_punctuation
            add(chinese_mark(piece, before) if as_mark else piece)
            continue
        start = 0
        while len(piece) - start > MAX_KEYS:
            front = front_half(backend, piece[start : start + MAX_KEYS], before.text, traditional)
            add(front.text)
            start += front.end
        keys = piece[start:]
        candidates = offer(backend, keys, before.text, traditional).candidates
        found = list(islice(candidates, max(count, 1) if place == last else 1))
        whole_only = len(pieces) > 1 or start > 0
        choices = [c.text for c in found if c.end == len(keys) or not whole_only]
        variable = len(texts)
        add(choices[0])
    if last < 0:
        return ["".join(texts)][: max(count, 0) if texts else 0]
    head, tail = "".join(texts[:variable]), "".join(texts[variable + 1 :])
    return [head + choice + tail for choice in choices[: max(count, 0)]]


def _pieces(backend: Backend, line: str) -> Iterator[tuple[str, bool]]:
    """Runs of the line, each with whether it is keys to convert."""
    if len(line) <= MAX_KEYS and is_formula(backend, line):
        yield line, True
        return
    run = _SHUANGPIN if backend.scheme.uses_semicolon else _PINYIN
    spelling = f"{run}(?: +(?!{ADDRESS}){run})*"
    for found in re.finditer(f"{ADDRESS}|{_NUMBER}|(?P<keys>{spelling})|.", line, re.DOTALL):
        if found["keys"]:
            yield from _between_english(backend, found["keys"].replace("ü", "v").split())
        else:
            yield found[0], False


def _between_english(backend: Backend, runs: list[str]) -> Iterator[tuple[str, bool]]:
    """A space ends a syllable, but stays between two English words."""
    english = [bool(backend.english and backend.english.is_not_pinyin(run)) for run in runs]
    start = 0
    for end in range(1, len(runs)):
        if english[end - 1] and english[end]:
            yield "'".join(runs[start:end]), True
            yield " ", False
            start = end
    yield "'".join(runs[start:]), True
