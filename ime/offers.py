"""The candidates for some keys, from the decoder and every other source, in order."""

from collections.abc import Iterator
from typing import NamedTuple

from qiaopin.ime.backend import Backend
from qiaopin.ime.candidates import Candidate
from qiaopin.ime.converter import Conversion


class Offer(NamedTuple):
    candidates: Iterator[Candidate]  # at least one; the first covers all the keys
    conversion: Conversion | None = None  # none if the keys are not pinyin


def offer(backend: Backend, keys: str, context: str, traditional: bool, caret: int = 0) -> Offer:
    conversion = backend.converter.convert(keys, context)
    return Offer(conversion.candidates(), conversion)


def predictions(backend: Backend, context: str, traditional: bool) -> Iterator[Candidate]:
    return iter(())


def is_formula(backend: Backend, keys: str) -> bool:
    return False
