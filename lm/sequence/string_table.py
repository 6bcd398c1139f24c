"""Finds every occurrence of many strings in a text at once. A string is any run of symbols."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numba import njit
from numpy.typing import NDArray

from qiaopin.lm.kernels import as_int
from qiaopin.lm.sequence.key_table import KeyTable, extend_key, key_table, look_up, look_up_all

Symbols = NDArray[np.uint32]

SYMBOL_MASK = 0x1FFFFF  # a code point; callers may keep notes of their own in the higher bits
START, LENGTH, VALUE = range(3)  # the columns of a list of matches

_GOES_ON = 1  # the low bit of a stored value: some longer string starts like this


class Strings(NamedTuple):
    symbols: Symbols
    ends: NDArray[np.int64]  # string i is symbols[ends[i - 1] : ends[i]]; none is empty


def code_points(text: str) -> Symbols:
    return np.frombuffer(bytearray(text.encode("utf-32-le", "surrogatepass")), np.uint32)


def text_of(symbols: Symbols) -> str:
    return (symbols & SYMBOL_MASK).tobytes().decode("utf-32-le", "surrogatepass")


def pack_strings(texts: Sequence[str]) -> Strings:
    lengths = np.fromiter(map(len, texts), np.int64, len(texts))
    return Strings(code_points("".join(texts)), np.cumsum(lengths))


def string_table(strings: Strings, values: NDArray[np.integer] | None = None) -> KeyTable:
    """Map each string to its value, by default its place counted from 1.

    Of equal strings, the one with the highest value counts.
    """
    keys = _prefix_keys(strings.symbols, strings.ends)
    stored: NDArray[Any] = np.full(len(keys), _GOES_ON, np.int64)
    stored[strings.ends - 1] = np.arange(1, len(strings.ends) + 1) if values is None else values
    stored[strings.ends - 1] <<= 1
    order = np.argsort(keys)
    keys, stored = keys[order], stored[order]
    firsts = np.flatnonzero(np.diff(keys, prepend=~keys[:1]))
    stored = np.maximum.reduceat(stored, firsts) | np.maximum.reduceat(stored & _GOES_ON, firsts)
    return key_table(keys[firsts][stored != 0], stored[stored != 0].astype(np.int64))


@njit(cache=True, nogil=True)
def _prefix_keys(symbols: Symbols, ends: NDArray[np.int64]) -> NDArray[np.uint64]:
    keys = np.empty(len(symbols), np.uint64)
    start = 0
    for end in ends:
        key = np.uint64(0)
        for place in range(start, end):
            key = extend_key(key, symbols[place] & SYMBOL_MASK)
            keys[place] = key
        start = end
    return keys


@njit(cache=True, forceinline=True)
def value_of(table: KeyTable, symbols: Symbols, start: int, end: int) -> int:
    """The value of the string symbols[start:end], or 0 if the table does not hold it."""
    return look_up(table, _key_of(symbols, start, end)) >> 1


@njit(cache=True, nogil=True)
def values_of(table: KeyTable, symbols: Symbols, spans: NDArray[np.int32]) -> NDArray[np.uint64]:
    """`value_of` each row (start, end)."""
    values = np.empty(len(spans), np.uint64)
    for span in range(len(spans)):
        values[span] = _key_of(symbols, spans[span, 0], spans[span, 1])
    look_up_all(table, values)
    for span in range(len(spans)):
        values[span] >>= np.uint64(1)
    return values


@njit(cache=True, forceinline=True)
def _key_of(symbols: Symbols, start: int, end: int) -> np.uint64:
    key = np.uint64(0)
    for place in range(start, end):
        key = extend_key(key, symbols[np.uint64(place)] & SYMBOL_MASK)
    return key


@njit(cache=True, nogil=True)
def find_strings(table: KeyTable, symbols: Symbols) -> NDArray[np.uint32]:
    """A row (START, LENGTH, VALUE) for each match, shortest first, then from the left.

    All starts advance together, one symbol a round, so that no look-up waits for another.
    """
    alive = len(symbols)
    starts, keys = np.empty(alive, np.uint32), np.empty(alive, np.uint64)
    found = np.empty(alive, np.uint64)
    for place in range(alive):
        starts[place], keys[place] = place, 0
    matches = np.empty((3 * alive, 3), np.uint32)
    count, length = 0, 0
    while alive:
        if count + alive > len(matches):
            matches = _doubled(matches)
        for place in range(alive):
            symbol = symbols[np.uint64(starts[place] + length)]
            found[place] = keys[place] = extend_key(keys[place], symbol & SYMBOL_MASK)
        look_up_all(table, found[:alive])
        length += 1
        kept = 0
        for place in range(alive):
            start, stored, row = starts[place], as_int(found[place]), np.uint64(count)
            matches[row, START], matches[row, LENGTH] = start, length
            matches[row, VALUE] = stored >> 1
            count += stored > _GOES_ON
            starts[np.uint64(kept)], keys[np.uint64(kept)] = start, keys[place]
            kept += stored & _GOES_ON & (start + length < len(symbols))
        alive = kept
    return matches[:count]


@njit(cache=True)
def _doubled(rows: NDArray[np.uint32]) -> NDArray[np.uint32]:
    doubled = np.empty((2 * len(rows), 3), np.uint32)
    for row in range(len(rows)):
        for column in range(3):
            doubled[row, column] = rows[row, column]
    return doubled
