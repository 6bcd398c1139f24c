"""Text files as people save them."""

import bz2
import gzip
import io
import lzma
from collections.abc import Iterator
from pathlib import Path
from typing import IO

from charset_normalizer import from_bytes

from qiaopin.data.errors import QiaopinError
from qiaopin.data.language import _

_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "gb18030"]
_OPENERS = {".xz": lzma.open, ".gz": gzip.open, ".bz2": bz2.open}
_SAMPLE_BYTES = 1 << 20


def read_lines(file: Path, encoding: str | None = None) -> Iterator[str]:
    """The lines of a plain or compressed text file, without their ends."""
    with _OPENERS.get(file.suffix.lower(), open)(file, "rb") as stream:
        sample = stream.read(_SAMPLE_BYTES)
        stream.seek(0)
        sample = sample[: sample.rfind(b"\n")] if len(sample) == _SAMPLE_BYTES else sample
        best = from_bytes(sample, cp_isolation=_ENCODINGS).best()
        if best is None:
            raise QiaopinError(_("{file} is not a text file.").format(file=file))
        for line in io.TextIOWrapper(stream, encoding or best.encoding):
            yield line.rstrip("\n").lstrip("\ufeff")
