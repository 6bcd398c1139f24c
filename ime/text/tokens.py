"""Tokens, and the arrays that they are made from.

Making Python objects takes longer than finding the words, so compiled loops make them through
CPython's own C API. Objects travel as their `id`; each caller keeps its own alive meanwhile.
"""

from enum import IntEnum
from typing import Any, NamedTuple

import numpy as np
from numba import njit
from numba.core.types import ExternalFunction, float64, intc, intp, void
from numpy.typing import NDArray

from qiaopin.decoder.text.segmenter import Offsets
from qiaopin.lm.kernels import as_int, prefetch
from qiaopin.lm.sequence.key_table import ODD
from qiaopin.lm.sequence.string_table import Strings, Symbols


class Token(NamedTuple):
    """A span of text. `start` and `end` count code points; what was not asked for is None."""

    text: str
    start: int
    end: int
    tag: str | None = None
    pinyin: str | None = None  # a toned syllable for each hanzi, like "shàng hǎi"
    confidence: float | None = None  # the model's probability of this span with this tag

    def __hash__(self) -> int:
        # Since Python 3.14 a tuple keeps its hash in a field that only its own constructor resets.
        return hash((*self,))


class Depth(IntEnum):
    """How much to find out. Each includes those before it."""

    WORDS = 0
    TAGS = 1
    PINYIN = 2


NO_LABELS = np.empty(0, np.int32)
NO_PINYIN = Strings(np.empty(0, np.uint32), np.empty(0, np.int64))
NO_CONFIDENCE = np.empty(0)


class Analysis(NamedTuple):
    """A text's tokens as arrays. Those that were not asked for are empty."""

    codes: Symbols  # the text's code points
    plain: Symbols
    ends: Offsets
    tags: tuple[str, ...] = ()
    labels: NDArray[np.int32] = NO_LABELS  # per token; its place in `tags`
    pinyin: Strings = NO_PINYIN  # per token; may be empty strings
    confidence: NDArray[np.float64] = NO_CONFIDENCE

    def tokens(self, offset: int = 0) -> list[Token]:
        """`offset` is where this text starts in a longer one."""
        tokens: list[Token] = []
        _append_tokens(
            id(tokens), id(Token), id(None), _RECENT, offset, self.codes, self.ends,
            id(self.tags), self.labels, *self.pinyin, self.confidence,
        )  # fmt: skip
        return tokens


def words_of(codes: Symbols, ends: Offsets) -> list[str]:
    words = [""] * len(ends)
    _fill_words(id(words), _RECENT, codes, ends)
    return words


_FIELD_COUNT = len(Token._fields)

# Strings made lately, so that a word's occurrences share one: each row is a key and a string, of
# which it holds a reference. The GIL guards it.
_RECENT_BITS = 15
_RECENT = np.zeros((1 << _RECENT_BITS, 2), np.int64)
_ROW_SHIFT = np.uint64(64 - _RECENT_BITS)
_KEY, _STRING = 0, 1
_AHEAD = 6  # tokens; time enough for a string to reach the cache
_LONGEST_SHARED = 32  # characters

_from_code_points: Any = ExternalFunction("PyUnicode_FromKindAndData", intp(intc, intp, intp))
_integer: Any = ExternalFunction("PyLong_FromSsize_t", intp(intp))
_float: Any = ExternalFunction("PyFloat_FromDouble", intp(float64))
_allocate: Any = ExternalFunction("PyType_GenericAlloc", intp(intp, intp))
_borrow_item: Any = ExternalFunction("PyTuple_GetItem", intp(intp, intp))
_give_to_tuple: Any = ExternalFunction("PyTuple_SetItem", intc(intp, intp, intp))
_give_to_list: Any = ExternalFunction("PyList_SetItem", intc(intp, intp, intp))
_append: Any = ExternalFunction("PyList_Append", intc(intp, intp))
_hold: Any = ExternalFunction("Py_IncRef", void(intp))
_release: Any = ExternalFunction("Py_DecRef", void(intp))
_hide_from_collector: Any = ExternalFunction("PyObject_GC_UnTrack", void(intp))


@njit(cache=True, forceinline=True)
def _made(address: int) -> int:
    if address == 0:
        raise MemoryError
    return address


@njit(cache=True, forceinline=True)
def _shared(address: int) -> int:
    _hold(_made(address))
    return address


@njit(cache=True)
def _keys(
    recent: NDArray[np.int64], codes: Symbols, ends: NDArray[np.integer]
) -> NDArray[np.uint64]:
    """Each string's key among the recent ones, whose rows are fetched meanwhile."""
    keys, start = np.empty(len(ends), np.uint64), as_int(0)
    for string in range(len(ends)):
        key = ODD  # not a code point, so no string has the key 0 of an empty row
        for place in range(start, ends[string]):
            key = (key ^ (key >> np.uint64(32)) ^ codes[np.uint64(place)]) * ODD
        keys[string], start = key, as_int(ends[string])
        prefetch(as_int(recent.ctypes.data) + recent.strides[0] * as_int(key >> _ROW_SHIFT))
    return keys


@njit(cache=True, forceinline=True)
def _string(
    recent: NDArray[np.int64],
    keys: NDArray[np.uint64],
    place: int,
    codes: Symbols,
    start: int,
    end: int,
) -> int:
    prefetch(recent[keys[min(place + _AHEAD, len(keys) - 1)] >> _ROW_SHIFT, _STRING])
    key = keys[place]
    row = key >> _ROW_SHIFT
    if recent[row, _KEY] != as_int(key):
        address = as_int(codes.ctypes.data) + codes.itemsize * start
        string = _made(_from_code_points(codes.itemsize, address, end - start))
        if end - start > _LONGEST_SHARED:
            return string
        _release(recent[row, _STRING])  # which does nothing to 0
        recent[row, _KEY], recent[row, _STRING] = as_int(key), string
    return _shared(recent[row, _STRING])


@njit(cache=True)
def _fill_words(words: int, recent: NDArray[np.int64], codes: Symbols, ends: Offsets) -> None:
    keys, start = _keys(recent, codes, ends), as_int(0)
    for token in range(len(ends)):
        end = as_int(ends[token])
        _give_to_list(words, token, _string(recent, keys, token, codes, start, end))
        start = end


@njit(cache=True)
def _append_tokens(
    tokens: int,
    token_type: int,
    none: int,
    recent: NDArray[np.int64],
    offset: int,
    codes: Symbols,
    ends: Offsets,
    tags: int,
    labels: NDArray[np.int32],
    pinyin: Symbols,
    pinyin_ends: NDArray[np.int64],
    confidence: NDArray[np.float64],
) -> None:
    keys, pinyin_keys = _keys(recent, codes, ends), _keys(recent, pinyin, pinyin_ends)
    start = pinyin_start = as_int(0)
    boundary = _made(_integer(offset))  # one token's end is the next one's start
    for place in range(len(ends)):
        token = _made(_allocate(token_type, _FIELD_COUNT))
        _hide_from_collector(token)  # strings and numbers can form no cycle
        _give_to_tuple(token, 0, _string(recent, keys, place, codes, start, as_int(ends[place])))
        _give_to_tuple(token, 1, boundary)
        start = ends[place]
        boundary = _made(_integer(offset + start))
        _give_to_tuple(token, 2, _shared(boundary))
        _give_to_tuple(
            token, 3, _shared(_borrow_item(tags, labels[place]) if len(labels) else none)
        )
        if len(pinyin_ends):
            spelt = _string(recent, pinyin_keys, place, pinyin, pinyin_start, pinyin_ends[place])
            _give_to_tuple(token, 4, spelt)
            pinyin_start = pinyin_ends[place]
        else:
            _give_to_tuple(token, 4, _shared(none))
        chance = _made(_float(confidence[place])) if len(confidence) else _shared(none)
        _give_to_tuple(token, 5, chance)
        _append(tokens, token)
        _release(token)
    _release(boundary)
