"""Tokens, and the arrays that they are made from.

Making Python objects takes longer than finding the words, so compiled loops make them through
CPython's own C API. Objects travel as their `id`; each caller keeps its own alive meanwhile.
"""

from enum import IntEnum
from typing import NamedTuple

import numpy as np
from numba import njit
from numba.core.types import ExternalFunction, float64, intc, intp, void
from numpy.typing import NDArray

from qiaopin.decoder.text.segmenter import Offsets
from qiaopin.lm.sequence.string_table import Strings, Symbols, text_of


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

    text: str
    plain: Symbols
    ends: Offsets
    tags: tuple[str, ...] = ()
    labels: NDArray[np.int32] = NO_LABELS  # per token; its place in `tags`
    pinyin: Strings = NO_PINYIN  # per token; may be empty strings
    confidence: NDArray[np.float64] = NO_CONFIDENCE

    def tokens(self, offset: int = 0) -> list[Token]:
        """`offset` is where this text starts in a longer one."""
        tokens: list[Token] = []
        pinyin = text_of(self.pinyin.symbols) if len(self.pinyin.ends) else ""
        _append_tokens(
            id(tokens), id(Token), id(None), id(self.text), offset, self.ends,
            id(self.tags), self.labels, id(pinyin), self.pinyin.ends, self.confidence,
        )  # fmt: skip
        return tokens


def words_of(text: str, ends: Offsets) -> list[str]:
    words = [""] * len(ends)
    _fill_words(id(words), id(text), ends)
    return words


_FIELD_COUNT = len(Token._fields)

_substring = ExternalFunction("PyUnicode_Substring", intp(intp, intp, intp))
_integer = ExternalFunction("PyLong_FromSsize_t", intp(intp))
_float = ExternalFunction("PyFloat_FromDouble", intp(float64))
_allocate = ExternalFunction("PyType_GenericAlloc", intp(intp, intp))
_borrow_item = ExternalFunction("PyTuple_GetItem", intp(intp, intp))
_give_to_tuple = ExternalFunction("PyTuple_SetItem", intc(intp, intp, intp))
_give_to_list = ExternalFunction("PyList_SetItem", intc(intp, intp, intp))
_append = ExternalFunction("PyList_Append", intc(intp, intp))
_hold = ExternalFunction("Py_IncRef", void(intp))
_release = ExternalFunction("Py_DecRef", void(intp))
_hide_from_collector = ExternalFunction("PyObject_GC_UnTrack", void(intp))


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
def _fill_words(words: int, text: int, ends: Offsets) -> None:
    start = 0
    for token in range(len(ends)):
        _give_to_list(words, token, _made(_substring(text, start, ends[token])))
        start = ends[token]


@njit(cache=True)
def _append_tokens(
    tokens: int,
    token_type: int,
    none: int,
    text: int,
    offset: int,
    ends: Offsets,
    tags: int,
    labels: NDArray[np.int32],
    pinyin: int,
    pinyin_ends: NDArray[np.int64],
    confidence: NDArray[np.float64],
) -> None:
    start = pinyin_start = 0
    boundary = _made(_integer(offset))  # one token's end is the next one's start
    for place in range(len(ends)):
        token = _made(_allocate(token_type, _FIELD_COUNT))
        _hide_from_collector(token)  # strings and numbers can form no cycle
        _give_to_tuple(token, 0, _made(_substring(text, start, ends[place])))
        _give_to_tuple(token, 1, boundary)
        start = ends[place]
        boundary = _made(_integer(offset + start))
        _give_to_tuple(token, 2, _shared(boundary))
        _give_to_tuple(
            token, 3, _shared(_borrow_item(tags, labels[place]) if len(labels) else none)
        )
        if len(pinyin_ends):
            _give_to_tuple(token, 4, _made(_substring(pinyin, pinyin_start, pinyin_ends[place])))
            pinyin_start = pinyin_ends[place]
        else:
            _give_to_tuple(token, 4, _shared(none))
        chance = _made(_float(confidence[place])) if len(confidence) else _shared(none)
        _give_to_tuple(token, 5, chance)
        _append(tokens, token)
        _release(token)
    _release(boundary)
