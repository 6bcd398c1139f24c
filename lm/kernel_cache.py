"""Where numba keeps our compiled kernels, and when it must compile them again.

A compiled kernel holds the kernels that it calls and the constants that it reads, but numba looks
for changes in its own file alone. After an update it would run old code on new arrays.
"""

import hashlib
import os
import re
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import numba
from numba.core.caching import CacheImpl

from qiaopin.data.folders import cache_folder

_PACKAGE = Path(__file__).parent.parent
_IMPORT = re.compile(rb"\nfrom qiaopin\.([\w.]+) import (\([^)]*|.*)")


class _Locator:
    """What numba asks about a kernel's cache. Other packages' kernels are left to numba."""

    def __init__(self, file: str, line: int) -> None:
        self._py_file, self._line = file, line
        self._stamp = _stamp(Path(file))
        self._folder = _folder(Path(file))

    @classmethod
    def from_function(cls, function: Callable[..., Any], file: str) -> "_Locator | None":
        is_ours = Path(file).is_relative_to(_PACKAGE) and Path(file).is_file()
        return cls(file, function.__code__.co_firstlineno) if is_ours else None

    def ensure_cache_path(self) -> None:
        self._folder.mkdir(parents=True, exist_ok=True)

    def get_cache_path(self) -> str:
        return str(self._folder)

    def get_source_stamp(self) -> str:
        return self._stamp

    def get_disambiguator(self) -> str:
        # In the name, or numba would unpickle an old index, whose types may be gone, to see it.
        return f"{self._line}-{self._stamp}"


def take_charge() -> None:
    """Call this before the first kernel is defined."""
    locators: list[Any] = CacheImpl._locator_classes
    locators.insert(0, _Locator)


@cache
def _stamp(file: Path) -> str:
    """Changes with the file, and with each of ours that it imports, however indirectly."""
    reached, waiting = {file}, [file]
    while waiting:
        imported = _source(waiting.pop())[1] - reached
        reached |= imported
        waiting += imported
    return hashlib.sha256(b"".join(sorted(_source(each)[0] for each in reached))).hexdigest()[:16]


@cache
def _source(file: Path) -> tuple[bytes, set[Path]]:
    """The file's digest, and our files that it imports at its top level."""
    text = file.read_bytes()
    imported = set()
    for module, names in _IMPORT.findall(b"\n" + text):
        place = _PACKAGE.joinpath(*module.decode().split("."))
        if place.is_dir():
            modules = (place / f"{name}.py" for name in re.findall(r"\w+", names.decode()))
            imported |= set(filter(Path.is_file, [place / "__init__.py", *modules]))
        else:
            imported.add(place.with_suffix(".py"))
    return hashlib.sha256(text).digest(), imported


@cache
def _folder(file: Path) -> Path:
    """Beside the source if possible, and cleared of the file's outdated kernels."""
    folder = file.parent / "__pycache__"
    chosen = getattr(numba.config, "CACHE_DIR", "")
    if chosen or not os.access(folder if folder.exists() else file.parent, os.W_OK | os.X_OK):
        place = hashlib.sha256(bytes(file.parent)).hexdigest()[:16]
        folder = Path(chosen or cache_folder() / "kernels") / f"{file.parent.name}-{place}"
    for name in os.listdir(folder) if folder.is_dir() else ():  # noqa: PTH208
        is_own = name.startswith(f"{file.stem}.") and name.endswith((".nbi", ".nbc"))
        if is_own and _stamp(file) not in name:
            with suppress(OSError):
                (folder / name).unlink()
    return folder
