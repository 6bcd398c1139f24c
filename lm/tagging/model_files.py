"""The text tool's model files: versioned, compressed arrays that `numpy.load` can open."""

import lzma
import os
import zipfile
import zlib
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from qiaopin.data.array_files import Arrays, cached_arrays
from qiaopin.data.errors import QiaopinError
from qiaopin.data.files import replacing
from qiaopin.data.folders import SHIPPED_MODELS, cache_folder
from qiaopin.data.language import _

FORMAT = 1  # covers the features and the caches too: raise it when either changes
MAX_UNPACKED = 2 << 30  # bytes

SHIPPED_TAGGER = SHIPPED_MODELS / "tagger.npz"
SHIPPED_READINGS = SHIPPED_MODELS / "pinyin.npz"
SHIPPED_FREQUENCIES = SHIPPED_MODELS / "word-frequencies.npz"


def check_output(file: Path, inputs: Iterable[Path]) -> None:
    """Refuse before training what would fail, or destroy data, after it."""
    if not (file.parent.is_dir() and os.access(file.parent, os.W_OK)):
        raise QiaopinError(_("Cannot write to the folder {folder}.").format(folder=file.parent))
    if file.exists() and any(map(file.samefile, inputs)):
        raise QiaopinError(_("The output {file} is also an input.").format(file=file))


def save_arrays(file: Path, arrays: Mapping[str, NDArray[Any]]) -> None:
    with replacing(file) as stream, zipfile.ZipFile(stream, "w", zipfile.ZIP_LZMA) as archive:
        for name, array in {"text_format": np.array(FORMAT), **arrays}.items():
            with archive.open(f"{name}.npy", "w", force_zip64=True) as member:
                np.save(member, array, allow_pickle=False)


def load_arrays(file: Path) -> Arrays:
    try:
        with zipfile.ZipFile(file) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED:
                message = _("{file} unpacks to more than {size} MB.")
                raise QiaopinError(message.format(file=file, size=MAX_UNPACKED >> 20))
            version = np.lib.format.read_array(archive.open("text_format.npy"))
            if version.tolist() != FORMAT:
                message = _("{file} was made by another version of qiaopin. Train it again.")
                raise QiaopinError(message.format(file=file))
            return {
                name.removesuffix(".npy"): np.lib.format.read_array(archive.open(name))
                for name in archive.namelist()
            }
    except (
        zipfile.BadZipFile,
        KeyError,
        ValueError,
        EOFError,
        lzma.LZMAError,
        zlib.error,
    ) as error:
        raise not_a_model(file) from error


def not_a_model(file: Path) -> QiaopinError:
    message = _("{file} is not a model made by `qiaopin train tagger`, or it is damaged.")
    return QiaopinError(message.format(file=file))


def prepared(file: Path, prepare: Callable[[Arrays], Arrays], rules: str = "") -> Arrays:
    """A shipped file's arrays in the form that decoding needs, mapped from the cache.

    `rules` spells out any tables in the code that go into them.
    """
    status = file.stat()
    return cached_arrays(
        cache_folder() / f"text-{file.stem}.arrays",
        f"{FORMAT} {status.st_mtime_ns} {zlib.crc32(rules.encode())}",
        lambda: prepare(load_arrays(file)),
    )


def from_lines(lines: Iterable[str]) -> NDArray[np.uint8]:
    text = "".join(f"{line}\n" for line in lines)
    return np.frombuffer(text.encode("utf-8", "surrogatepass"), np.uint8)


def to_lines(array: NDArray[np.uint8]) -> list[str]:
    return array.tobytes().decode("utf-8", "surrogatepass").split("\n")[:-1]
