"""Compiling the innermost loops."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numpy as np
from numba import njit

Result = TypeVar("Result")

# In compiled code `int(x)` keeps a narrow or unsigned type, and a literal has a type of its own;
# each such type would compile the function that receives it again.
as_int = cast(Callable[[Any], int], np.int64)

_OPTIONS: dict[str, Any] = {"cache": True, "nogil": True, "_nrt": False}


def bare_kernel(function: Callable[..., Result]) -> Callable[..., Result]:
    """Compile a function that allocates nothing, without reference counting.

    Counting the references to a tuple of arrays at each call can cost more than the work.
    """
    compiled: Callable[..., Result] = njit(**_OPTIONS)(function)
    return compiled
