"""Compiling the innermost loops."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numpy as np
from llvmlite import ir
from numba import njit, types
from numba.extending import intrinsic, register_jitable

Result = TypeVar("Result")

# In compiled code `int(x)` keeps a narrow or unsigned type, and a literal has a type of its own;
# each such type would compile the function that receives it again.
as_int = cast(Callable[[Any], int], np.int64)

_OPTIONS: dict[str, Any] = {"nogil": True, "_nrt": False, "no_cfunc_wrapper": True}


def bare_kernel(function: Callable[..., Result]) -> Callable[..., Result]:
    """Compile a function that allocates nothing, without reference counting.

    Counting the references to a tuple of arrays at each call can cost more than the work.
    """
    compiled: Callable[..., Result] = njit(cache=True, **_OPTIONS)(function)
    return compiled


def inner_kernel(function: Callable[..., Result]) -> Callable[..., Result]:
    """A bare kernel that only other kernels call. With no entry from Python, it compiles sooner."""
    compiled: Callable[..., Result] = register_jitable(**_OPTIONS)(function)
    return compiled


def _prefetch(_typing: Any, address: Any) -> tuple[Any, Callable[..., None]]:
    def generate(_context: Any, builder: Any, _signature: Any, arguments: Any) -> None:
        pointer, number = ir.IntType(8).as_pointer(), ir.IntType(32)
        kind = ir.FunctionType(ir.VoidType(), [pointer, number, number, number])
        function = builder.module.declare_intrinsic("llvm.prefetch", [pointer], kind)
        # To be read, kept in every level of the cache, and data rather than code.
        builder.call(function, [builder.inttoptr(arguments[0], pointer), *map(number, (0, 3, 1))])

    return types.void(types.int64), generate


# In compiled code: start fetching an address into the cache. Any address is harmless.
prefetch = cast(Callable[[int], None], intrinsic(_prefetch))
