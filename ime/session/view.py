"""What a session tells the window, the IBus engine and the command line."""

from typing import NamedTuple

from qiaopin.ime.candidates import Candidate


class Outcome(NamedTuple):
    """Insert `committed` first; then, if the key was not `handled`, let the application have it."""

    handled: bool
    committed: str = ""


class Modes(NamedTuple):
    chinese: bool = True
    chinese_punctuation: bool = True
    full_width: bool = False
    traditional: bool = False
    private: bool = False


class View(NamedTuple):
    modes: Modes
    preedit: str = ""
    caret: int = 0  # in code points of the preedit
    picked: int = 0  # how many of them are text already chosen
    candidates: tuple[Candidate, ...] = ()  # this page
    highlight: int = 0  # on this page
    page: int = 0
    has_next_page: bool = False
    numbered: bool = True  # whether digits choose: not in a prediction, an address or a sum
