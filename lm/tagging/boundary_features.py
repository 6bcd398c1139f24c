"""What the segmenter looks at, and its labels: a unit begins, continues, ends or is a word.

Every string of the vocabulary that occurs in the text gives features to the units in and beside
it, by their role: one feature of its own, and two that it shares with lexicon words like it.

              北    京    大    学    生
    京大学  BEFORE FIRST INSIDE LAST AFTER

So at run time a string's weights can be added up beforehand, and found by one look-up.
"""

import numpy as np
from numba import njit
from numpy.typing import NDArray

from qiaopin.lm.sequence.features import Features, number_features
from qiaopin.lm.sequence.packed_scores import pack
from qiaopin.lm.sequence.string_table import Symbols, find_strings
from qiaopin.lm.tagging.units import KIND_COUNT, kind_of
from qiaopin.lm.tagging.vocabulary import Vocabulary

BEGIN, MIDDLE, END, SINGLE = range(4)
LABEL_COUNT = 4
BEFORE, FIRST, INSIDE, LAST, AFTER = range(5)
ROLE_COUNT = 5

# A feature's key is a shape, or else a group and a role. The groups are the classes, the tag
# hints, then the entries. The shapes' count is rounded up to a whole number of groups.
_SHAPE_COUNT = 8 * KIND_COUNT**3
_LENGTH_CLASSES = 6
_FIRST_CLASS = -(-_SHAPE_COUNT // ROLE_COUNT)
_FIRST_HINT = _FIRST_CLASS + 256 * _LENGTH_CLASSES
_FIRST_ENTRY = _FIRST_HINT + 256 * _LENGTH_CLASSES


def boundary_labels(is_cut_after: NDArray[np.bool_]) -> NDArray[np.int32]:
    is_cut_before = np.roll(is_cut_after, 1)
    labels = np.where(is_cut_before, BEGIN, MIDDLE)
    return np.where(is_cut_after, np.where(is_cut_before, SINGLE, END), labels).astype(np.int32)


@njit(cache=True, nogil=True)
def shapes_of(units: Symbols) -> NDArray[np.uint16]:
    """For each unit, the kinds of it and its two neighbours, and which of the three are equal."""
    shapes = np.empty(len(units), np.uint16)
    shapes[0] = shapes[len(units) - 1] = 0
    for place in range(len(units) - 2):
        before, unit, after = units[place], units[place + 1], units[place + 2]
        kinds = (kind_of(before) * KIND_COUNT + kind_of(unit)) * KIND_COUNT + kind_of(after)
        shapes[place + 1] = (
            8 * kinds + 4 * (before == unit) + 2 * (unit == after) + (before == after)
        )
    return shapes


def _shared_groups(vocabulary: Vocabulary) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """Each entry's group by its class and by its tag hint, both taken with its length."""
    lengths = np.minimum(np.diff(vocabulary.packed.ends, prepend=[0, 0]), _LENGTH_CLASSES - 1)
    return (
        _FIRST_CLASS + vocabulary.word_classes.astype(np.int64) * _LENGTH_CLASSES + lengths,
        _FIRST_HINT + vocabulary.tag_hints.astype(np.int64) * _LENGTH_CLASSES + lengths,
    )


def boundary_features(
    units: Symbols, vocabulary: Vocabulary, min_count: int = 1
) -> tuple[Features, NDArray[np.int64]]:
    """The features of each unit, and their keys."""
    starts, lengths, entries = find_strings(vocabulary.table, units).astype(np.int32).T
    spans = [(BEFORE, starts - 1, 1), (FIRST, starts, 1), (AFTER, starts + lengths, 1)]
    spans.append((LAST, starts + lengths - 1, 2))
    spans += [(INSIDE, starts + step, step + 2) for step in range(1, lengths.max(initial=0) - 1)]
    positions = [np.arange(len(units), dtype=np.int32)]
    keys = [shapes_of(units).astype(np.int64)]
    in_lexicon = vocabulary.word_classes[entries] > 0
    shared = [(groups[entries], in_lexicon) for groups in _shared_groups(vocabulary)]
    for role, places, shortest in spans:
        for groups, has in ((_FIRST_ENTRY + entries, True), *shared):
            chosen = (lengths >= shortest) & has
            positions.append(places[chosen])
            keys.append(groups[chosen] * ROLE_COUNT + role)
    return number_features(np.concatenate(positions), np.concatenate(keys), len(units), min_count)


def merge_votes(
    keys: NDArray[np.int64], steps: NDArray[np.int16], vocabulary: Vocabulary
) -> tuple[NDArray[np.int64], NDArray[np.int64], NDArray[np.int64]]:
    """Packed scores by shape and by [row, role], and each entry's row (0 if it has no weights).

    Lexicon words with no weights of their own share a row with those like them.
    """
    votes = np.zeros((_FIRST_ENTRY + len(vocabulary.word_classes), ROLE_COUNT), np.int64)
    votes.ravel()[keys] = pack(steps)[:, 0]
    by_class, by_hint = _shared_groups(vocabulary)
    in_lexicon, has_own = vocabulary.word_classes > 0, votes[_FIRST_ENTRY:].any(1)
    # Row 0 stays empty, as the row of entry 0.
    alike = np.where(
        has_own,
        _FIRST_ENTRY**2 + np.arange(len(votes) - _FIRST_ENTRY),
        in_lexicon * (by_class * _FIRST_ENTRY + by_hint),
    )
    _kinds, entries, rows = np.unique(alike, return_index=True, return_inverse=True)
    shared = (votes[by_class[entries]] + votes[by_hint[entries]]) * in_lexicon[entries, None]
    return votes.ravel()[:_SHAPE_COUNT], votes[_FIRST_ENTRY + entries] + shared, rows
