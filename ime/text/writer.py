"""Writes an analysis in a layout, as UTF-8."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numba import njit
from numpy.typing import NDArray

from qiaopin.decoder.text.segmenter import Offsets
from qiaopin.ime.text import layouts
from qiaopin.ime.text.layouts import AS_IT_IS, FOR_CSV, FOR_JSON, Cell, layout_of
from qiaopin.ime.text.tokens import Analysis, Depth
from qiaopin.lm.kernels import as_int
from qiaopin.lm.sequence.string_table import Symbols, code_points, pack_strings
from qiaopin.lm.tagging.tag_set import UNIVERSAL_TAGS, WHITESPACE_TAG
from qiaopin.lm.tagging.units import BREAK, SPACE, is_among, kind_of

Bytes = NDArray[np.uint8]

_LINE_START, _BETWEEN_TOKENS, _TOKEN, _LINE_END, _EMPTY_LINE = range(5)
_FIELD, _IS_OPTIONAL, _BEFORE, _AFTER, _AFTER_END = range(5)
_FORMULA_STARTS, _NEEDS_QUOTES = code_points("=+-@＝＋－＠\t"), code_points(',";\t')
_HEX_DIGITS = code_points("0123456789abcdef")
_QUOTE, _APOSTROPHE, _BACKSLASH, _U, _ZERO = map(ord, "\"'\\u0")
_BYTES_PER_SYMBOL = 6  # at most, as in \u001f
_BYTES_PER_NUMBER = 20


class _Program(NamedTuple):
    cells: NDArray[np.int64]  # a row for each: its field, whether optional, its literals' offsets
    first_cell: NDArray[np.int64]  # of each part, from _LINE_START to _EMPTY_LINE
    literals: Bytes
    tag_symbols: Symbols
    first_tag_symbol: NDArray[np.int64]
    escaping: int
    keeps_whitespace: bool


@lru_cache(maxsize=32)
def _program(name: str, depth: Depth, tags: tuple[str, ...]) -> _Program:
    layout = layout_of(name, depth, set(tags) <= {*UNIVERSAL_TAGS, WHITESPACE_TAG})
    parts = [layout.line_start, [Cell(layout.between_tokens)], layout.token]
    parts += [[Cell(layout.line_end)], [Cell(layout.empty_line)]]
    rows, literals = [], b""
    for cell in (cell for part in parts for cell in part):
        offsets = len(literals) + np.cumsum([0, len(cell.before), len(cell.after)])
        rows.append([cell.field, cell.is_optional, *offsets])
        literals += (cell.before + cell.after).encode("ascii")
    names = pack_strings(tags)
    return _Program(
        np.array(rows, np.int64),
        np.cumsum([0, *map(len, parts)]),
        np.frombuffer(literals, np.uint8),
        names.symbols,
        np.concatenate(([0], names.ends)),
        layout.escaping,
        layout.keeps_whitespace,
    )


def written(analysis: Analysis, name: str, depth: Depth, line: int, column: int) -> bytes:
    """`line` counts from 1 and `column` from 0: where the passage starts in its file."""
    program = _program(name, depth, analysis.tags)
    longest_tag = max(map(len, analysis.tags), default=0)
    per_token = len(program.literals) + 4 * _BYTES_PER_NUMBER + _BYTES_PER_SYMBOL * longest_tag
    symbols = 2 * len(analysis.codes) + len(analysis.pinyin.symbols)
    output = np.empty(per_token * len(analysis.ends) + _BYTES_PER_SYMBOL * symbols, np.uint8)
    goes_on = column > 0 and name != "conllu"  # which starts a sentence for each part of a line
    size = _write(
        output, *program, analysis.codes, analysis.plain, analysis.ends,
        analysis.labels, *analysis.pinyin, line, column, goes_on,
    )  # fmt: skip
    return output[:size].tobytes()


@njit(cache=True, nogil=True)
def _write(
    output: Bytes,
    cells: NDArray[np.int64],
    first_cell: NDArray[np.int64],
    literals: Bytes,
    tag_symbols: Symbols,
    first_tag_symbol: NDArray[np.int64],
    escaping: int,
    keeps_whitespace: bool,
    codes: Symbols,
    plain: Symbols,
    ends: Offsets,
    labels: NDArray[np.int32],
    pinyin: Symbols,
    pinyin_ends: NDArray[np.int64],
    line: int,
    column: int,
    goes_on: bool,
) -> int:
    size, end, line_start, place = as_int(0), as_int(0), -column, as_int(goes_on)
    for token in range(len(ends)):
        start, end = end, as_int(ends[token])
        kind = kind_of(plain[start])
        if kind == SPACE and not keeps_whitespace:
            continue
        if kind == BREAK:
            opening = main = _LINE_END if place else _EMPTY_LINE
        else:
            opening, main = _BETWEEN_TOKENS if place else _LINE_START, _TOKEN
            place += 1
        for cell in range(first_cell[opening], first_cell[main + 1]):
            if place == 1 and first_cell[_BETWEEN_TOKENS] == cell:
                continue
            field, first, last = cells[cell, _FIELD], start, start
            if field == layouts.TEXT:
                last = end
            elif field == layouts.TAG:
                first, last = first_tag_symbol[labels[token]], first_tag_symbol[labels[token] + 1]
            elif field == layouts.PINYIN:
                first, last = pinyin_ends[token - 1] if token else 0, pinyin_ends[token]
            elif field == layouts.LINE_TEXT:
                last = _end_of_words(plain, start)
            is_empty = (
                kind_of(plain[end]) == SPACE if field == layouts.NO_SPACE_AFTER else first == last
            )
            if is_empty and cells[cell, _IS_OPTIONAL]:
                continue
            size = _copy(output, size, literals, cells[cell, _BEFORE], cells[cell, _AFTER])
            if first < last:
                source = (
                    tag_symbols
                    if field == layouts.TAG
                    else pinyin
                    if field == layouts.PINYIN
                    else codes
                )
                size = _put_text(output, size, source, first, last, escaping)
            elif layouts.START <= field <= layouts.PLACE:
                numbers = (start - line_start, end - line_start, line, place)
                size = _put_number(output, size, numbers[field - layouts.START])
            size = _copy(output, size, literals, cells[cell, _AFTER], cells[cell, _AFTER_END])
        if kind == BREAK:
            line, line_start, place = line + 1, end, 0
    return int(size)


@njit(cache=True)
def _end_of_words(plain: Symbols, offset: int) -> int:
    """The end of this line, without its trailing whitespace."""
    end = offset
    while kind_of(plain[offset]) != BREAK:
        end = end if kind_of(plain[offset]) == SPACE else offset + 1
        offset += 1
    return end


@njit(cache=True, forceinline=True)
def _put(output: Bytes, size: int, byte: int) -> int:
    output[np.uint64(size)] = byte
    return size + 1


@njit(cache=True, forceinline=True)
def _copy(output: Bytes, size: int, literals: Bytes, first: int, last: int) -> int:
    while first < last:
        size = _put(output, size, as_int(literals[np.uint64(first)]))
        first += 1
    return size


@njit(cache=True, forceinline=True)
def _put_number(output: Bytes, size: int, number: int) -> int:
    rest = number
    while rest >= 10:
        rest, size = rest // 10, size + 1
    place = size
    while number >= 10:
        output[place] = _ZERO + number % 10
        number, place = number // 10, place - 1
    output[place] = _ZERO + number
    return size + 1


@njit(cache=True, forceinline=True)
def _put_text(
    output: Bytes, size: int, codes: Symbols, first: int, last: int, escaping: int
) -> int:
    is_quoted = False
    if escaping == FOR_CSV:
        for place in range(first, last):
            is_quoted |= is_among(as_int(codes[place]), _NEEDS_QUOTES)
        if is_quoted:
            size = _put(output, size, _QUOTE)
        if is_among(as_int(codes[first]), _FORMULA_STARTS):
            size = _put(output, size, _APOSTROPHE)  # a spreadsheet then shows the cell as text
    for place in range(first, last):
        code = as_int(codes[np.uint64(place)])
        is_surrogate = 0xD800 <= code < 0xE000
        if escaping == FOR_JSON and (
            code < 0x20 or code == 0x85 or code >> 1 == 0x1014 or is_surrogate
        ):
            size = _put(output, _put(output, size, _BACKSLASH), _U)  # U+2028 and U+2029 too
            for shift in range(12, -1, -4):
                size = _put(output, size, as_int(_HEX_DIGITS[code >> shift & 15]))
            continue
        if escaping != AS_IT_IS and code == _QUOTE:
            size = _put(output, size, _BACKSLASH if escaping == FOR_JSON else _QUOTE)
        elif escaping == FOR_JSON and code == _BACKSLASH:
            size = _put(output, size, _BACKSLASH)
        size = _put_utf8(output, size, 0xFFFD if is_surrogate else code)
    return _put(output, size, _QUOTE) if is_quoted else size


@njit(cache=True, forceinline=True)
def _put_utf8(output: Bytes, size: int, code: int) -> int:
    if code < 0x80:
        return _put(output, size, code)
    if code < 0x800:
        size = _put(output, size, 0xC0 | code >> 6)
    else:
        if code < 0x10000:
            size = _put(output, size, 0xE0 | code >> 12)
        else:
            size = _put(output, _put(output, size, 0xF0 | code >> 18), 0x80 | code >> 12 & 0x3F)
        size = _put(output, size, 0x80 | code >> 6 & 0x3F)
    return _put(output, size, 0x80 | code & 0x3F)
