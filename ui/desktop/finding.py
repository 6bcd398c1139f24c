"""One line of the doctor's report."""

from enum import Enum
from typing import NamedTuple

from qiaopin.data.language import N_


class Verdict(Enum):
    FINE = N_("ok")
    NOTE = N_("note")
    MISSING = N_("missing")


class Finding(NamedTuple):
    verdict: Verdict
    message: str


def checked(is_fine: bool, fine: str, missing: str) -> Finding:
    return Finding(Verdict.FINE, fine) if is_fine else Finding(Verdict.MISSING, missing)
