"""Viterbi's inner loop over vectors of labels. LLVM does not vectorise it well by itself."""

import math
from collections.abc import Callable
from typing import Any, cast

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic
from numpy.typing import NDArray

LANES = 8

_VECTOR = ir.VectorType(ir.DoubleType(), LANES)
_INDEX = ir.IntType(32)
_ALIGNMENT = 8  # bytes; that of one number

Floats = NDArray[np.float64]


def _generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
    scores, rows, out = (
        context.make_array(kind)(context, builder, argument)
        for kind, argument in zip(signature.args, arguments, strict=True)
    )
    first_row, target = (builder.bitcast(a.data, _VECTOR.as_pointer()) for a in (rows, out))
    utilities: Any = cgutils
    best = utilities.alloca_once_value(builder, _VECTOR([-math.inf] * LANES))
    with utilities.for_range(builder, scores.nitems) as loop:
        score = builder.load(builder.gep(scores.data, [loop.index]))
        alone = builder.insert_element(_VECTOR(None), score, _INDEX(0))
        in_every_lane = builder.shuffle_vector(alone, alone, ir.VectorType(_INDEX, LANES)(None))
        row = builder.load(builder.gep(first_row, [loop.index]), align=_ALIGNMENT)
        new, old = builder.fadd(in_every_lane, row), builder.load(best)
        builder.store(builder.select(builder.fcmp_ordered(">", new, old), new, old), best)
    builder.store(builder.load(best), target, align=_ALIGNMENT)


def _max_plus(_typing: Any, scores: Any, rows: Any, out: Any) -> tuple[Any, Callable[..., None]]:
    line, table = types.float64[::1], types.float64[:, ::1]
    return types.void(line, table, line), _generate


# In compiled code: out[lane] = max(scores + rows[:, lane]), where `rows` has LANES columns.
max_plus = cast(Callable[[Floats, Floats, Floats], None], intrinsic(_max_plus))
