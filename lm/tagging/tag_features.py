"""What the tagger looks at: templates over the facts of a word and its neighbours."""

from typing import NamedTuple

import numpy as np
from numba import njit
from numpy.typing import NDArray

from qiaopin.lm.kernels import as_int
from qiaopin.lm.sequence.key_table import KeyTable
from qiaopin.lm.sequence.string_table import SYMBOL_MASK, Symbols, values_of
from qiaopin.lm.tagging.units import BREAK, KIND_COUNT, SPACE, kind_of, unit_spans

# A word's facts. FORM is its length and the kinds of its first and last units.
NOTHING, ENTRY, HINT, FORM, FIRST, SECOND, SECOND_LAST, LAST = range(8)
_FACT_COUNT = 8

# Each joins two facts: (fact, place of its word, fact, place of its word). Place 0 is this word.
TEMPLATES = np.array(
    [
        (ENTRY, 0, NOTHING, 0),
        (ENTRY, -1, NOTHING, 0),
        (ENTRY, 1, NOTHING, 0),
        (ENTRY, -2, NOTHING, 0),
        (ENTRY, 2, NOTHING, 0),
        (ENTRY, -1, ENTRY, 0),
        (ENTRY, 0, ENTRY, 1),
        (FIRST, 0, FORM, 0),
        (LAST, 0, FORM, 0),
        (LAST, 0, NOTHING, 0),
        (FIRST, 0, SECOND, 0),
        (SECOND_LAST, 0, LAST, 0),
        (HINT, 0, FORM, 0),
        (HINT, -1, FORM, -1),
        (HINT, 1, FORM, 1),
        (LAST, -1, NOTHING, 0),
        (LAST, 1, NOTHING, 0),
    ]
)
TEMPLATE_COUNT = len(TEMPLATES)

_REACH = 2  # the farthest place in a template
_FACT_BITS = 24
_LONG_WORD = 5  # units
_FULL_STOP, _EXCLAMATION, _QUESTION = map(ord, "。！？")


class Words(NamedTuple):
    """The tokens that are not whitespace, in sentences."""

    tokens: NDArray[np.int32]  # per word; its place among the tokens
    kinds: NDArray[np.int32]  # per word; the kind of its unit if it has only one, else 0
    entries: NDArray[np.int32]  # per word; in the vocabulary
    keys: NDArray[np.int64]  # [word, template]
    first_word: NDArray[np.int64]  # sentence s is first_word[s] : first_word[s + 1]


@njit(cache=True, nogil=True)
def tag_features(
    plain: Symbols,
    units: Symbols,
    unit_ends: NDArray[np.int32],
    ends: NDArray[np.int32],
    table: KeyTable,
    tag_hints: NDArray[np.uint8],
) -> Words:
    """The feature keys of the tokens that end at `ends`. A line break or 。！？ ends a sentence."""
    tokens, kinds = np.empty(len(ends), np.int32), np.empty(len(ends), np.int32)
    entries = np.empty(len(ends), np.int32)
    keys = np.empty((len(ends), TEMPLATE_COUNT), np.int64)
    first_word = np.empty(len(ends) + 1, np.int64)
    facts = np.empty((len(ends) + 2 * _REACH, _FACT_COUNT), np.int32)
    first_word[0] = words = sentences = start = length = as_int(0)
    spans = unit_spans(unit_ends, ends)
    found = values_of(table, units, spans)
    for token in range(len(ends)):
        first, last = as_int(spans[token, 0]), spans[token, 1] - 1
        kind, head, tail = kind_of(plain[start]), units[first], units[last]
        if kind != SPACE and kind != BREAK:
            row, entry = _REACH + length, as_int(found[token])
            size = min(last + 1 - first, _LONG_WORD)
            facts[row, NOTHING], facts[row, ENTRY], facts[row, HINT] = (
                0,
                entry + 1,
                tag_hints[entry],
            )
            facts[row, FORM] = (size * KIND_COUNT + kind_of(head)) * KIND_COUNT + kind_of(tail)
            facts[row, FIRST], facts[row, LAST] = head & SYMBOL_MASK, tail & SYMBOL_MASK
            facts[row, SECOND] = (units[first + 1] & SYMBOL_MASK) * (size > 1)
            facts[row, SECOND_LAST] = (units[last - 1] & SYMBOL_MASK) * (size > 1)
            tokens[words + length], kinds[words + length] = token, kind_of(head) * (size == 1)
            entries[words + length] = entry
            length += 1
        symbol, start = tail & SYMBOL_MASK, ends[token]
        is_stop = symbol in (_FULL_STOP, _EXCLAMATION, _QUESTION)
        if length and (is_stop or kind == BREAK or token == len(ends) - 1):
            _fill_templates(facts, length, keys[words:])
            words, sentences, length = words + length, sentences + 1, 0
            first_word[sentences] = words
    return Words(
        tokens[:words], kinds[:words], entries[:words], keys[:words], first_word[: sentences + 1]
    )


@njit(cache=True, forceinline=True)
def _fill_templates(facts: NDArray[np.int32], length: int, keys: NDArray[np.int64]) -> None:
    for step in range(_REACH):
        for fact in range(_FACT_COUNT):
            facts[step, fact] = facts[_REACH + length + step, fact] = 0
    for word in range(length):
        for template in range(TEMPLATE_COUNT):
            one = facts[np.uint64(_REACH + word + TEMPLATES[template, 1]), TEMPLATES[template, 0]]
            other = facts[np.uint64(_REACH + word + TEMPLATES[template, 3]), TEMPLATES[template, 2]]
            keys[word, template] = (template << _FACT_BITS | one) << _FACT_BITS | other
