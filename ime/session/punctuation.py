"""Chinese punctuation and full-width letters."""

import re
import unicodedata

from qiaopin.ime.session.context import Context

_MARKS = dict(zip(",.?!:;()\\<>[]$~`", "，。？！：；（）、《》【】￥～·", strict=True))
_MARKS |= {"^": "……", "_": "——"}
_QUOTES = {'"': ("“", "”"), "'": ("‘", "’")}
INSIDE_NUMBERS = frozenset(".,:")  # as in 3.14, 1,000 and 12:30
_THOUSANDS = re.compile(r"(?<!\d)(?<!\d[.:])\d{1,3}$")

_FULL_WIDTH = {point: point + 0xFEE0 for point in range(0x21, 0x7F)} | {0x20: 0x3000}


def chinese_mark(character: str, context: Context) -> str:
    """The mark that a key gives after `context`; the character itself if it has none."""
    if character in _QUOTES:
        opening, closing = _QUOTES[character]
        return closing if context.is_open(opening, closing) else opening
    return _MARKS.get(character, character)


def continues_number(character: str, context: Context) -> bool:
    """Whether a mark may be inside the number being typed. A comma after 2024 or 10:30 is not."""
    if character != "," or not context.in_number:
        return context.in_number and character in INSIDE_NUMBERS
    return _THOUSANDS.search(unicodedata.normalize("NFKC", context.text[-5:])) is not None


def full_width(text: str) -> str:
    return text.translate(_FULL_WIDTH)
