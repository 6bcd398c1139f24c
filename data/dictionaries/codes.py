"""From the many ways in which files write a word's pinyin to a reading."""

import re
import unicodedata
from collections.abc import Iterator
from itertools import islice

from qiaopin.data.errors import QiaopinError
from qiaopin.data.language import _
from qiaopin.data.syllables import INTERJECTIONS, SYLLABLES, standard_syllable

MAX_WORD = 64  # characters
HANZI = "〇\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U000323af"
# Those of jieba and the Peking University corpus, by which a column of tags is recognised.
TAGS = frozenset(
    "a ad ag an b c d df dg e eng f g h i j k l m mg mq n ng nr nrfg nrt ns nt nw nx nz o p q r rg"  # noqa: SIM905
    " rr rz s t tg u ud ug uj ul uv uz v vd vg vi vn vq w x y z zg".split()
)

_SYLLABLES = frozenset(SYLLABLES)
_SOUNDED = re.compile(f"[{HANZI}]|[a-z]+|[0-9]+")
_SEPARATORS = re.compile(r"[\s'’‘`·,，_-]+|(?<=[^\W\d][0-5])")
_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff]")
_LONGEST_SYLLABLE = 6
_LONGEST_UNSEPARATED = 16  # syllables; the ways to cut more of them are too many to try


class BadEntryError(QiaopinError):
    """One word or phrase cannot be taken. Others of its file still can."""


def checked_word(text: str) -> str:
    text = text.strip()
    if not text:
        raise BadEntryError(_("the word is empty"))
    if len(text) > MAX_WORD:
        raise BadEntryError(_("a word has at most {limit} characters").format(limit=MAX_WORD))
    if not text.isprintable() and _CONTROLS.search(text):
        raise BadEntryError(_("the word holds a control character"))
    return text


def sounded_parts(text: str) -> list[str]:
    """Each hanzi, and each run of Latin letters or digits, in lower case."""
    return _SOUNDED.findall(unicodedata.normalize("NFKC", text).lower())


def reading_for(text: str, code: str) -> str:
    """The reading that `ni'hao`, `Nǐ hǎo`, `ni3hao3` or `nihao` gives; empty if it leaves doubt."""
    names = code.replace("'", " ").split()
    if len(names) == len(text) and _SYLLABLES.issuperset(names):
        return " ".join(names)
    names = [standard_syllable(name) or name.lower() for name in _SEPARATORS.split(code) if name]
    parts = sounded_parts(text)
    hanzi = sum(not part.isascii() for part in parts)
    if not names:
        return ""
    # Letters, digits and symbols may be read out (PO文 `po wen`, 3D `san di`) or left silent.
    is_complete = len(names) == hanzi or hanzi < min(len(text), len(names))
    if is_complete and _SYLLABLES.issuperset(names) and not any(map(str.isascii, parts)):
        return " ".join(names)
    letters = [_plain_letters(name) for name in names]
    if len(parts) <= _LONGEST_UNSEPARATED:
        breaks = {len("".join(letters[:count])) for count in range(len(letters))}
        found = list(islice(_alignments(parts, "".join(letters), 0, breaks), 2))
        if found:
            return " ".join(found[0]) if len(found) == 1 else ""
    if is_complete and all(name in _SYLLABLES or name in "".join(parts) for name in names):
        return " ".join(name for name in names if not name.isdigit())
    for name in names:
        if name not in _SYLLABLES:
            message = _("{name!r} is not a syllable like 'ni' or 'hao'")
            raise BadEntryError(message.format(name=name[:20]))
    message = _("{word} needs {needed} syllables, not {given}")
    raise BadEntryError(message.format(word=text, needed=hanzi, given=len(names)))


def is_reading(text: str, code: str) -> bool:
    try:
        reading_for(text, code)
    except BadEntryError:
        return False
    return bool(code.strip())


def _plain_letters(name: str) -> str:
    letters = unicodedata.normalize("NFKD", name).replace("u\u0308", "v").replace("u:", "v")
    return "".join(filter(str.isalpha, letters))


def _alignments(
    parts: list[str], letters: str, start: int, breaks: set[int]
) -> Iterator[list[str]]:
    """The ways to share out `letters[start:]`: a syllable to a hanzi, and letters to themselves."""
    if not parts:
        if start == len(letters):
            yield []
        return
    part, rest = parts[0], parts[1:]
    if part.isdigit() and part.isascii():
        yield from _alignments(rest, letters, start, breaks)
    elif part.isascii():
        if letters.startswith(part, start):
            yield from (
                [part, *tail] for tail in _alignments(rest, letters, start + len(part), breaks)
            )
    elif len(letters) - start <= sum(max(len(part), _LONGEST_SYLLABLE) for part in parts):
        for end in range(start + 1, min(start + _LONGEST_SYLLABLE, len(letters)) + 1):
            name = standard_syllable(letters[start:end])
            stands_alone = start in breaks and (end in breaks or end == len(letters))
            if name and (stands_alone or name not in INTERJECTIONS):
                yield from ([name, *tail] for tail in _alignments(rest, letters, end, breaks))
            if end in breaks:
                break
