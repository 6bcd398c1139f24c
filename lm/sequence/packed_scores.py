"""Four 16-bit scores in one integer, so that one addition does the work of four."""

import numpy as np
from numba import njit
from numpy.typing import NDArray

from qiaopin.lm.kernels import as_int

STEPS_PER_NAT = 16  # weights are stored as whole multiples of 1/16 of a natural log unit
MAX_STEPS = 500  # for one weight; 65 of them add up without overflow
LANES = 4

_MIDPOINTS = np.uint64(0x8000_8000_8000_8000)


def to_steps(weights: NDArray[np.floating]) -> NDArray[np.int16]:
    return np.asarray(np.rint(weights * STEPS_PER_NAT).clip(-MAX_STEPS, MAX_STEPS), np.int16)


def pack(steps: NDArray[np.int16]) -> NDArray[np.int64]:
    """[row, label] -> [row, label // LANES]. Packed rows add like the scores in them."""
    packed = np.zeros((len(steps), -(-steps.shape[1] // LANES)), np.int64)
    for label in range(steps.shape[1]):
        packed[:, label // LANES] += steps[:, label].astype(np.int64) << (16 * (label % LANES))
    return packed


@njit(cache=True, forceinline=True)
def unpack(packed: int, lane: int) -> float:
    """One score of the four, in natural log units."""
    lifted = (
        np.uint64(packed) + _MIDPOINTS
    )  # no lane is negative now, so none borrows from the next
    steps = as_int((lifted >> np.uint64(16 * lane)) & np.uint64(0xFFFF)) - 0x8000
    return float(steps) * (1 / STEPS_PER_NAT)
