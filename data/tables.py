"""The shipped look-up tables: English words, symbols, and characters by strokes and parts."""

import zipfile
import zlib
from bisect import bisect_left
from collections.abc import Iterable, Mapping
from functools import cache, cached_property
from pathlib import Path

from qiaopin.data.errors import QiaopinError
from qiaopin.data.files import replacing
from qiaopin.data.folders import SHIPPED_MODELS
from qiaopin.data.language import _

SHIPPED_TABLES = SHIPPED_MODELS / "tables.zip"
_STAMP = b"qiaopin tables 1; credits and licences are in NOTICE-tables.md"


class Table:
    """Rows of a key and a value, in order of key. A key may have several rows."""

    def __init__(self, text: str) -> None:
        cells = text.replace("\n", "\t").split("\t")
        self.keys, self.values = cells[:-1:2], cells[1::2]

    @cached_property
    def by_key(self) -> dict[str, str]:
        return dict(zip(self.keys, self.values, strict=True))

    def exactly(self, key: str) -> list[str]:
        return self._between(key, key + "\0")

    def starting_with(self, start: str) -> list[str]:
        """The values of the keys that are longer than `start`."""
        return self._between(start + "\0", start + "\U0010ffff")

    def _between(self, low: str, high: str) -> list[str]:
        return self.values[bisect_left(self.keys, low) : bisect_left(self.keys, high)]


@cache
def shipped_table(name: str) -> Table:
    return read_table(SHIPPED_TABLES, name)


def read_table(file: Path, name: str) -> Table:
    try:
        with zipfile.ZipFile(file) as archive:
            if archive.comment != _STAMP:
                raise ValueError("another version")
            return Table(archive.read(f"{name}.tsv").decode())
    except (OSError, KeyError, ValueError, zipfile.BadZipFile, zlib.error) as error:
        message = _("Cannot read {file} ({cause}). Install qiaopin again.")
        cause = getattr(error, "strerror", None) or error
        raise QiaopinError(message.format(file=file, cause=cause)) from error


def write_tables(file: Path, tables: Mapping[str, Iterable[tuple[str, str]]]) -> None:
    with replacing(file) as stream, zipfile.ZipFile(stream, "w") as archive:
        archive.comment = _STAMP
        for name, rows in tables.items():
            text = "".join(f"{key}\t{value}\n" for key, value in sorted(set(rows)))
            archive.writestr(zipfile.ZipInfo(f"{name}.tsv"), text, zipfile.ZIP_DEFLATED, 9)
