"""Text as the models see it: a unit for each hanzi, and one for each run that must stay whole.

A unit is a symbol with its kind in the high bits. Traditional, full-width and lower-case
characters share the symbol of their plain form, and all numbers share one, as do all Latin words.
"""

import unicodedata
from collections.abc import Mapping

import numpy as np
from numba import njit
from numpy.typing import NDArray

from qiaopin.lm.kernels import as_int
from qiaopin.lm.sequence.string_table import SYMBOL_MASK, Symbols, code_points

HANZI, NUMERAL, NUMBER, LETTER, LATIN, ADDRESS, EMOJI, PUNCTUATION, SPACE, BREAK, MARK = range(11)
KIND_COUNT = 11
KIND_SHIFT = 24
FIRST_LONE_KIND = LATIN  # a unit of this kind or a later one is always a token by itself

EDGE = BREAK << KIND_SHIFT | ord("\n")  # the unit that lies beyond both ends of a text
_NUMBER = NUMBER << KIND_SHIFT | ord("0")
_LATIN = LATIN << KIND_SHIFT | ord("a")
_ADDRESS = ADDRESS << KIND_SHIFT | ord("u")
_EMOJI = EMOJI << KIND_SHIFT | ord("e")

_NUMERALS = "〇零一二三四五六七八九十百千万亿两几廿"
_JOINER, _KEYCAP, _EMOJI_STYLE = 0x200D, 0x20E3, 0xFE0F
_FLAG_LETTERS, _SKIN_TONES = (0x1F1E6, 0x1F1FF), range(0x1F3FB, 0x1F400)
_MAX_MAILBOX = 64  # characters before the @, by the standard


_IN_NUMBER, _IN_WORD, _IN_MAILBOX = code_points(".:/-"), code_points(".-_'’&"), code_points("._%+-")
_AFTER_NUMBER, _SIGNS, _REPEATED = (
    code_points("%‰‱"),
    code_points("-−+±"),
    code_points("…—─.。-~～!！?？=*#_`"),
)
_NOT_IN_ADDRESS, _NOT_LAST_IN_ADDRESS = code_points('<>"`\\'), code_points(".,;:!?'*")
_OPENING, _CLOSING, _SHARP_LANGUAGES = code_points("([{"), code_points(")]}"), code_points("CF")
_DOT, _COMMA, _COLON, _SLASH, _AT, _PLUS, _HASH, _HYPHEN, _W, _CR, _LF = map(ord, ".,:/@+#-W\r\n")


def character_table(simplified: Mapping[str, str]) -> Symbols:
    """The unit of every code point, when it stands alone."""
    table = np.arange(0x110000, dtype=np.uint32)
    table[0x40000:] |= PUNCTUATION << KIND_SHIFT
    for code in (*range(0x40000), *range(0xE0000, 0xE01F0)):
        plain = simplified.get(chr(code), chr(code))
        if 0xFF00 < code < 0xFF5F and (plain.isalnum() or plain in "％．＠"):
            plain = chr(code - 0xFEE0)
        plain = plain.upper() if plain.isascii() else plain
        table[code] = _kind_of(plain) << KIND_SHIFT | ord(plain)
    return table


def is_character_table(table: Symbols) -> bool:
    """Compiled code indexes by a table's kinds and symbols unchecked."""
    kinds, symbols = np.divmod(table, 1 << KIND_SHIFT)
    return table.dtype == np.uint32 and bool(
        kinds.max() < KIND_COUNT and symbols.max() < len(table)
    )


def _kind_of(character: str) -> int:
    code, category = ord(character), unicodedata.category(character)
    if character in _NUMERALS:
        return NUMERAL
    if 0x3400 <= code < 0xA000 or 0xF900 <= code < 0xFB00 or 0x20000 <= code < 0x40000:
        return HANZI
    if character.isspace():
        return BREAK if character in "\r\n" else SPACE
    if category[0] == "M" or code == _JOINER or code in _SKIN_TONES or code >= 0xE0000:
        return MARK
    if 0x1F000 <= code < 0x1FB00 or (category == "So" and 0x2600 <= code < 0x2C00):
        return EMOJI
    if category[0] == "L":
        return HANZI if character == "々" else LETTER
    return NUMBER if category == "Nd" else PUNCTUATION


@njit(cache=True, forceinline=True)
def kind_of(unit: int) -> int:
    return unit >> KIND_SHIFT


@njit(cache=True, nogil=True)
def plain_forms(codes: Symbols, characters: Symbols) -> Symbols:
    """Each character as a unit of its own. One EDGE more, at the end, spares bounds checks."""
    plain = np.empty(len(codes) + 1, np.uint32)
    for place in range(len(codes)):
        plain[place] = characters[codes[place]]
    plain[len(codes)] = EDGE
    return plain


@njit(cache=True, nogil=True)
def read_units(plain: Symbols) -> tuple[Symbols, NDArray[np.int32]]:
    """The units of a text between two EDGEs, and the offset at which each ends."""
    units, ends = np.empty(len(plain) + 1, np.uint32), np.empty(len(plain) + 1, np.int32)
    units[0], ends[0] = EDGE, 0
    count, offset, length = 1, as_int(0), len(plain) - 1
    while offset < length:
        unit, end = as_int(plain[np.uint64(offset)]), offset + 1
        if kind_of(unit) > NUMERAL or kind_of(plain[np.uint64(end)]) == MARK:
            unit, end = _read_run(plain, offset)
        units[np.uint64(count)], ends[np.uint64(count)] = unit, end
        count, offset = count + 1, end
    units[count], ends[count] = EDGE, length
    return units[: count + 1], ends[: count + 1]


@njit(cache=True, forceinline=True)
def unit_spans(unit_ends: NDArray[np.int32], ends: NDArray[np.int32]) -> NDArray[np.int32]:
    """For each token, the (start, end) of the units that it touches."""
    spans, first = np.empty((len(ends), 2), np.int32), as_int(1)
    for token in range(len(ends)):
        last = first
        while unit_ends[np.uint64(last)] < ends[token]:
            last += 1
        spans[token, 0], spans[token, 1] = first, last + 1
        first = last + (unit_ends[np.uint64(last)] == ends[token])
    return spans


@njit(cache=True, forceinline=True)
def _at(plain: Symbols, offset: int) -> int:
    return as_int(plain[np.uint64(offset)] & SYMBOL_MASK)


@njit(cache=True, forceinline=True)
def _kind_at(plain: Symbols, offset: int) -> int:
    return kind_of(plain[np.uint64(offset)])


@njit(cache=True, forceinline=True)
def _is_alphanumeric(plain: Symbols, offset: int) -> bool:
    return NUMBER <= _kind_at(plain, offset) <= LETTER


@njit(cache=True)
def is_among(code: int, codes: Symbols) -> bool:
    found = False
    for place in range(len(codes)):
        found |= code == codes[place]
    return found


@njit(cache=True, forceinline=True)
def _read_run(plain: Symbols, start: int) -> tuple[int, int]:
    """The unit that starts here, and its end."""
    unit, code, end = as_int(plain[start]), _at(plain, start), start + 1
    kind = kind_of(unit)
    if kind == BREAK:
        return EDGE, end + (code == _CR and end + 1 < len(plain) and _at(plain, end) == _LF)
    if kind == SPACE:
        while _kind_at(plain, end) == SPACE:
            end += 1
        return EDGE, end
    if _at(plain, end) == _KEYCAP or (kind != HANZI and _at(plain, end) == _EMOJI_STYLE):
        kind = EMOJI
    if kind == EMOJI:
        return _EMOJI, _end_of_emoji(plain, start)
    if NUMBER <= kind <= LETTER or (_kind_at(plain, end) == NUMBER and _is_sign(plain, start)):
        return _read_alphanumeric(plain, start)
    while _at(plain, end) == code and is_among(code, _REPEATED):
        end += 1
    while _kind_at(plain, end) == MARK:
        end += 1
    return int(unit), end


@njit(cache=True)
def _is_sign(plain: Symbols, offset: int) -> bool:
    """The dash of 气温-5度 is a sign; that of 3月-5月 is not."""
    for before in range(offset - 1, max(offset - 4, -1), -1):
        if _kind_at(plain, before) == BREAK:
            break
        if _is_alphanumeric(plain, before):
            return False
    return is_among(_at(plain, offset), _SIGNS)


@njit(cache=True)
def _end_of_emoji(plain: Symbols, start: int) -> int:
    end, (first_flag, last_flag) = start + 1, _FLAG_LETTERS
    if first_flag <= _at(plain, start) <= last_flag and first_flag <= _at(plain, end) <= last_flag:
        end += 1
    while _kind_at(plain, end) == MARK or (
        _at(plain, end - 1) == _JOINER and EMOJI <= _kind_at(plain, end) <= PUNCTUATION
    ):
        end += 1
    return end


@njit(cache=True)
def _read_alphanumeric(plain: Symbols, start: int) -> tuple[int, int]:
    """A number, date, time, Latin word or address."""
    end, has_letter, has_dot = start + 1, _kind_at(plain, start) == LETTER, False
    while True:
        code, kind = _at(plain, end), _kind_at(plain, end)
        if NUMBER <= kind <= LETTER or kind == MARK:
            has_letter |= kind == LETTER
        elif kind == PUNCTUATION and _links(plain, start, end):
            has_dot |= code == _DOT and _kind_at(plain, end + 1) == LETTER
        else:
            break
        end += 1
    mail_end = _end_of_mail(plain, start)
    if mail_end > start:
        return _ADDRESS, mail_end
    has_scheme = code == _COLON and _at(plain, end + 1) == _SLASH and _at(plain, end + 2) == _SLASH
    is_www = has_dot and _at(plain, start) == _at(plain, start + 1) == _W == _at(plain, start + 2)
    if has_scheme or is_www or (has_dot and code == _SLASH):
        return _ADDRESS, _end_of_address(plain, end)
    if _kind_at(plain, end - 1) == NUMBER and is_among(code, _AFTER_NUMBER):
        end += 1
    elif has_letter and code == _PLUS == _at(plain, end + 1):
        end += 2
    elif code == _HASH and end == start + 1 and is_among(_at(plain, start), _SHARP_LANGUAGES):
        end += 1
    if not has_letter:
        return _NUMBER, end
    return as_int(plain[start]) if end == start + 1 else _LATIN, end


@njit(cache=True)
def _links(plain: Symbols, start: int, offset: int) -> bool:
    """Whether the punctuation at `offset` lies inside the number or word that began at `start`."""
    code = _at(plain, offset)
    if not _is_alphanumeric(plain, offset + 1):
        return False
    if _kind_at(plain, offset - 1) != NUMBER or _kind_at(plain, offset + 1) != NUMBER:
        return is_among(code, _IN_WORD)
    if code != _COMMA:
        return is_among(code, _IN_NUMBER) or is_among(code, _IN_WORD)
    before, after = 1, 1  # digits; a comma groups thousands, as in 1,250 but not 2019,2020
    while before < 4 and offset - before > start and _kind_at(plain, offset - before - 1) == NUMBER:
        before += 1
    while after < 4 and _kind_at(plain, offset + after + 1) == NUMBER:
        after += 1
    return before <= 3 and after == 3


@njit(cache=True)
def _end_of_mail(plain: Symbols, start: int) -> int:
    """The end of the e-mail address that starts here, or `start` if there is none."""
    end = start
    while end - start < _MAX_MAILBOX and (
        _is_alphanumeric(plain, end) or is_among(_at(plain, end), _IN_MAILBOX)
    ):
        end += 1
    if _at(plain, end) != _AT:
        return start
    end, has_dot = end + 1, False
    while _is_alphanumeric(plain, end) or (
        (_at(plain, end) == _DOT or _at(plain, end) == _HYPHEN) and _is_alphanumeric(plain, end + 1)
    ):
        has_dot |= _at(plain, end) == _DOT
        end += 1
    return end if has_dot else start


@njit(cache=True)
def _end_of_address(plain: Symbols, offset: int) -> int:
    """Punctuation at its end, and a bracket that it did not open, belong to the sentence."""
    end, depth = offset, 0
    while 0x20 < _at(plain, offset) < 0x7F:
        code = _at(plain, offset)
        depth += 1 if is_among(code, _OPENING) else -1 if is_among(code, _CLOSING) else 0
        if depth < 0 or is_among(code, _NOT_IN_ADDRESS):
            break
        offset += 1
        if depth == 0 and not is_among(code, _NOT_LAST_IN_ADDRESS):
            end = offset
    return end
