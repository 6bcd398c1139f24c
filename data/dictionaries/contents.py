"""What a dictionary file holds, whatever its format."""

import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from qiaopin.data.dictionaries.codes import BadEntryError, checked_word, reading_for
from qiaopin.data.errors import QiaopinError
from qiaopin.data.language import _
from qiaopin.data.user_store.marks import Phrase

MAX_ENTRIES = 5_000_000
MAX_BYTES = 512 << 20
MAX_PHRASE = 10_000  # characters
MAX_POSITION = 99
MAX_WEIGHT = 1e12

_CODE = re.compile(r"[a-z][a-z;']{0,63}")
_UNTYPABLE = re.compile(r"[\x00-\x08\x0b-\x1f\ud800-\udfff]")

# An Entry. Its reading is empty where the file gives none.
WordRow = tuple[str, str, float, str]


class Skipped(NamedTuple):
    place: str  # a file and a line, or an entry's number
    reason: str


@dataclass
class Contents:
    file: Path  # the one being read, which may be one that the first named
    format: str = ""
    words: list[WordRow] = field(default_factory=list)
    phrases: list[Phrase] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)
    other_codes: int = 0  # words whose code was no pinyin, and was left out
    doubles: int = 0  # entries that are in both `words` and `phrases`
    may_be_traditional: bool = False

    def word(
        self, line: int, text: str, code: str = "", weight: str = "", tag: str = "", *,
        any_code: bool = False,
    ) -> None:  # fmt: skip
        """With `any_code`, a code that is not the word's pinyin is no reason to skip it."""
        try:
            text = checked_word(text)
            try:
                reading = code and reading_for(text, code)
            except BadEntryError:
                if not any_code:
                    raise
                reading = ""
                self.other_codes += 1
            self.words.append((text, reading, weight_of(weight) if weight else 0.0, tag))
        except BadEntryError as error:
            self.skip(line, str(error))

    def phrase(self, line: int, code: str, text: str, position: int) -> None:
        try:
            self.phrases.append(checked_phrase(code, text, position))
        except BadEntryError as error:
            self.skip(line, str(error))

    def shortcut(self, line: int, code: str, text: str, position: int) -> None:
        """A phrase that is also a word, whose reading the code does not give."""
        skipped, taken = len(self.skipped), len(self.words) + len(self.phrases)
        self.word(line, text)
        self.phrase(line, code, text, position)
        taken = len(self.words) + len(self.phrases) - taken
        del self.skipped[skipped + (not taken) :]
        self.doubles += taken == 2

    def skip(self, line: int, reason: str) -> None:
        self.skipped.append(Skipped(f"{self.file.name}:{line}", reason))


def checked_phrase(code: str, text: str, position: int) -> Phrase:
    code = "".join(code.lower().split())
    if not _CODE.fullmatch(code):
        raise BadEntryError(_("a code is 1 to 64 letters, not {code!r}").format(code=code[:20]))
    if not text.strip() or len(text) > MAX_PHRASE or _UNTYPABLE.search(text):
        message = _("a phrase is text of 1 to {limit:,} characters")
        raise BadEntryError(message.format(limit=MAX_PHRASE))
    if not 0 < abs(position) <= MAX_POSITION:
        raise BadEntryError(_("a position is from 1 to {limit}").format(limit=MAX_POSITION))
    return Phrase(code, text, position)


def weight_of(written: str) -> float:
    """What is no count, such as a log probability, gives 0."""
    try:
        weight = float(written)
    except ValueError:
        try:
            weight = float(re.sub(r"[,%'\s]", "", written) or 0)
        except ValueError:
            raise BadEntryError(_("{text!r} is not a number").format(text=written[:20])) from None
    return min(weight, MAX_WEIGHT) if weight > 0 else 0.0


def too_large(file: Path) -> QiaopinError:
    message = _("{file} is too large: the limits are {entries:,} entries and {size} MB.")
    return QiaopinError(message.format(file=file, entries=MAX_ENTRIES, size=MAX_BYTES >> 20))
