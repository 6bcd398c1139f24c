"""A fixed map from 64-bit keys to small numbers, for compiled code.

It is a perfect hash (hash and displace): a key's bucket holds a shift that sends every key of that
bucket to a free slot. A look-up never loops or branches, so many of them overlap in the processor.
"""

import numpy as np
from numba import njit
from numpy.typing import NDArray

from qiaopin.lm.kernels import as_int, prefetch

# One array: the bucket count, the slot count, the buckets' 16-bit shifts, then the slots.
# A slot holds its key's high 40 bits and a value, so a false match is a one in 10^12 chance.
KeyTable = NDArray[np.uint64]

MAX_VALUE = (1 << 24) - 1
ODD = np.uint64(0x9E3779B97F4A7C15)  # 2^64 over the golden ratio; multiplying by it spreads bits

_VALUE_MASK = np.uint64(MAX_VALUE)
_HEAD = 2
_BATCH = 128  # look-ups whose slots are fetched together
_KEYS_PER_BUCKET = 4
_SLOTS_PER_KEY = 1.2


@njit(cache=True, forceinline=True)
def extend_key(key: np.uint64, part: int) -> np.uint64:
    """The key of a sequence, from the key of all but its last part. The empty one's key is 0."""
    mixed = (key ^ np.uint64(part + 1)) * ODD
    mixed = (mixed ^ (mixed >> np.uint64(32))) * ODD
    return mixed ^ (mixed >> np.uint64(29))


@njit(cache=True, forceinline=True)
def _scaled(bits: np.uint64, count: np.uint64) -> np.uint64:
    """The low 32 bits as a number below `count`."""
    return ((bits & np.uint64(0xFFFFFFFF)) * count) >> np.uint64(32)


@njit(cache=True, forceinline=True)
def _slot(key: np.uint64, shift: np.uint64, buckets: np.uint64, slots: np.uint64) -> np.uint64:
    first_slot = np.uint64(_HEAD) + (buckets >> np.uint64(2))
    return first_slot + _scaled(((key ^ (shift * ODD)) * ODD) >> np.uint64(32), slots)


@njit(cache=True, forceinline=True)
def look_up(table: KeyTable, key: np.uint64) -> int:
    """The key's value, or 0 if it has none."""
    return _value(table[_slot_of(table, key)], key)


@njit(cache=True, nogil=True)
def look_up_all(table: KeyTable, keys: NDArray[np.uint64]) -> None:
    """Replace each key by its value. In a table larger than the cache, this beats a loop."""
    slots = np.empty(_BATCH, np.uint64)
    for first in range(0, len(keys), _BATCH):
        count = min(_BATCH, len(keys) - first)
        for place in range(count):
            slots[place] = _slot_of(table, keys[np.uint64(first + place)])
            prefetch(as_int(table.ctypes.data) + table.itemsize * as_int(slots[place]))
        for place in range(count):
            own = np.uint64(first + place)
            keys[own] = _value(table[slots[place]], keys[own])


@njit(cache=True, forceinline=True)
def _slot_of(table: KeyTable, key: np.uint64) -> np.uint64:
    bucket = _scaled(key, table[0])
    four_shifts = table[np.uint64(_HEAD) + (bucket >> np.uint64(2))]
    shift = (four_shifts >> ((bucket & np.uint64(3)) << np.uint64(4))) & np.uint64(0xFFFF)
    return _slot(key, shift, table[0], table[1])


@njit(cache=True, forceinline=True)
def _value(slot: np.uint64, key: np.uint64) -> int:
    return as_int(slot & _VALUE_MASK) * as_int((slot ^ key) <= _VALUE_MASK)


def key_table(keys: NDArray[np.uint64], values: NDArray[np.integer]) -> KeyTable:
    """`keys` come from `extend_key` and are distinct; `values` run from 1 to MAX_VALUE."""
    if len(values) and values.max() > MAX_VALUE:
        raise OverflowError("a key table's values have 24 bits")
    buckets = 4 * (len(keys) // (4 * _KEYS_PER_BUCKET) + 1)
    slots = int(len(keys) * _SLOTS_PER_KEY) + 64
    table = np.zeros(_HEAD + buckets // 4 + slots, np.uint64)
    table[:_HEAD] = buckets, slots
    homes = ((keys & 0xFFFFFFFF) * buckets >> 32).astype(np.int64)  # as `_scaled` does
    sizes = np.bincount(homes, minlength=buckets)
    order = np.argsort(homes - sizes[homes] * buckets)  # crowded buckets go first
    shifts = table[_HEAD : _HEAD + buckets // 4].view(np.uint16)
    _place(table, shifts, keys[order], values[order].astype(np.uint64), sizes)
    return table


@njit(cache=True, nogil=True)
def _place(
    table: KeyTable,
    shifts: NDArray[np.uint16],
    keys: NDArray[np.uint64],
    values: NDArray[np.uint64],
    sizes: NDArray[np.intp],
) -> None:
    first = 0
    while first < len(keys):
        bucket = _scaled(keys[first], table[0])
        end = first + sizes[bucket]
        placed, shift = first, 0
        while placed < end:
            slot = _slot(keys[placed], np.uint64(shift), table[0], table[1])
            if table[slot] == 0:
                table[slot] = (keys[placed] & ~_VALUE_MASK) | values[placed]
                placed += 1
                continue
            for undone in range(first, placed):
                table[_slot(keys[undone], np.uint64(shift), table[0], table[1])] = 0
            placed, shift = first, shift + 1
            if shift > 0xFFFF:
                raise ValueError("a key occurs twice")
        shifts[bucket] = shift
        first = end
