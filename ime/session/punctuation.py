"""Chinese punctuation and full-width letters."""

from qiaopin.ime.session.context import Context

_MARKS = dict(zip(",.?!:;()\\<>[]$~`", "，。？！：；（）、《》【】￥～·", strict=True))
_MARKS |= {"^": "……", "_": "——"}
_QUOTES = {'"': ("“", "”"), "'": ("‘", "’")}
INSIDE_NUMBERS = frozenset(".,:")  # as in 3.14, 1,000 and 12:30

_FULL_WIDTH = {point: point + 0xFEE0 for point in range(0x21, 0x7F)} | {0x20: 0x3000}


def chinese_mark(character: str, context: Context) -> str:
    """The mark that a key gives after `context`; the character itself if it has none."""
    if character in _QUOTES:
        opening, closing = _QUOTES[character]
        return closing if context.is_open(opening, closing) else opening
    return _MARKS.get(character, character)


def full_width(text: str) -> str:
    return text.translate(_FULL_WIDTH)
