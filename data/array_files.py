"""Named arrays in one file that maps into memory at once: the form of every cache."""

import json
import mmap
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import numpy as np
from numpy.lib.format import descr_to_dtype, dtype_to_descr
from numpy.typing import NDArray

from qiaopin.data.files import replacing

Arrays = dict[str, NDArray[Any]]

FORMAT = 1
_ALIGNMENT = 64  # bytes; a cache line


def cached_arrays(
    file: Path, stamp: str, build: Callable[[], Mapping[str, NDArray[Any]]]
) -> Arrays:
    """Map `file`, first writing it from `build()` if it is absent, cut short or of another stamp.

    The arrays are copy-on-write: changing them never changes the file.
    """
    try:
        return _map(file, stamp)
    except (OSError, ValueError, KeyError):
        _write(file, stamp, build())
        return _map(file, stamp)


def _write(file: Path, stamp: str, arrays: Mapping[str, NDArray[Any]]) -> None:
    layout = {name: (dtype_to_descr(array.dtype), array.shape) for name, array in arrays.items()}
    head = json.dumps({"format": FORMAT, "stamp": stamp, "arrays": layout}).encode() + b"\n"
    with replacing(file) as stream:
        stream.write(head)
        for array in arrays.values():
            stream.write(bytes(-stream.tell() % _ALIGNMENT))
            stream.write(np.ascontiguousarray(array).reshape(-1).view(np.uint8).data)


def _map(file: Path, stamp: str) -> Arrays:
    with file.open("rb") as stream:
        head = json.loads(stream.readline())
        if (head["format"], head["stamp"]) != (FORMAT, stamp):
            raise ValueError("stale cache")
        offset = stream.tell()
        memory = mmap.mmap(stream.fileno(), 0, access=mmap.ACCESS_COPY)
    arrays: Arrays = {}
    for name, (descr, shape) in head["arrays"].items():
        fields: Any = descr if isinstance(descr, str) else [tuple(row) for row in descr]
        dtype = descr_to_dtype(fields)
        offset += -offset % _ALIGNMENT
        arrays[name] = np.frombuffer(memory, dtype, int(np.prod(shape)), offset).reshape(shape)
        offset += arrays[name].nbytes
    return arrays
