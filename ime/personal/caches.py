"""Arrays made from the user store. They lie beside it, as private as it is."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cache

import numpy as np
from numpy.typing import NDArray

from qiaopin.data.array_files import Arrays, cached_arrays
from qiaopin.data.user_store import UserStore
from qiaopin.decoder.model import Model

_LAYOUT = 1


def cached(store: UserStore, part: str, model: Model, build: Callable[[], Arrays]) -> Arrays:
    """The arrays for the present revision of `part`. Those of earlier ones are deleted."""
    file, build = store.cache(part), cache(build)
    try:
        arrays = cached_arrays(file, f"{_LAYOUT} {model.stamp}", build)
    except OSError:
        return build()  # a full disk must not stop the typing
    current = store.cache(part)  # a word may have been erased meanwhile
    for other in store.folder.glob(f"{part}-*.arrays"):
        if other != current:
            with suppress(OSError):
                other.unlink()
    return arrays


def pack_lines(lines: Iterable[str]) -> NDArray[np.uint8]:
    return np.frombuffer("".join(f"{line}\n" for line in lines).encode(), np.uint8)


def unpack_lines(packed: NDArray[np.uint8]) -> list[str]:
    return packed.tobytes().decode().split("\n")[:-1]
