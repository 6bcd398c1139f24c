"""The SQLite store of a typing model: its lexicon as rows, its n-grams as packed blocks."""

import lzma
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import NamedTuple

import numpy as np

from qiaopin.data.array_files import Arrays
from qiaopin.data.errors import QiaopinError
from qiaopin.data.folders import SHIPPED_MODELS
from qiaopin.data.language import _

SHIPPED_STORE = SHIPPED_MODELS / "typing.sqlite"
FORMAT = 1
MAX_BLOCK = 1 << 26  # integers
MAX_UNPACKED = 1 << 30  # bytes, in all the blocks
MAX_READINGS = 4_000_000  # rows of `words`

_SCHEMA = """
CREATE TABLE about (key TEXT PRIMARY KEY, value TEXT NOT NULL);
-- One row for each reading of a word. The n-grams know the word by `id`.
CREATE TABLE words (id INTEGER NOT NULL, text TEXT NOT NULL, reading TEXT NOT NULL,
                    reading_cost REAL NOT NULL);
-- One array of 32-bit integers a name, one xz stream for each of its four bytes.
CREATE TABLE blocks (name TEXT NOT NULL, byte INTEGER NOT NULL, packed BLOB NOT NULL,
                     PRIMARY KEY (name, byte));
"""


class WordRow(NamedTuple):
    id: int
    text: str
    reading: str  # syllables between spaces; empty for a marker
    reading_cost: float  # of this reading among the word's readings


def write_store(file: Path, words: Iterable[WordRow], blocks: Arrays) -> None:
    """Replace `file` whole, or not at all."""
    import sqlite_utils

    draft = file.with_name(file.name + ".part")
    draft.unlink(missing_ok=True)
    try:
        with closing(sqlite_utils.Database(draft)) as store:
            store.executescript(_SCHEMA)
            with store.conn:
                for name, values in blocks.items():
                    for byte, plane in enumerate(
                        values.astype("<u4").view(np.uint8).reshape(-1, 4).T
                    ):
                        packed = _compress(plane.tobytes())
                        store.execute("INSERT INTO blocks VALUES (?, ?, ?)", (name, byte, packed))
                store.conn.executemany("INSERT INTO words VALUES (?, ?, ?, ?)", words)
                store.conn.execute("INSERT INTO about VALUES ('format', ?)", (FORMAT,))
        draft.replace(file)
    except sqlite3.Error as error:
        raise QiaopinError(
            _("Cannot write {file}: {cause}.").format(file=file, cause=error)
        ) from error
    finally:
        draft.unlink(missing_ok=True)


def _compress(plane: bytes) -> bytes:
    # The bytes hardly repeat, so the gain is all in the range coder, not in a long search.
    options = {"id": lzma.FILTER_LZMA2, "preset": 4, "dict_size": 1 << 12, "lc": 4, "pb": 0}
    return lzma.compress(plane, filters=[options])


def read_words(file: Path) -> list[WordRow]:
    with opened(file) as store:
        if store.execute("SELECT count(*) FROM words").fetchone()[0] > MAX_READINGS:
            raise damaged(file, f"words > {MAX_READINGS:,}")
        return list(map(WordRow._make, store.execute("SELECT * FROM words ORDER BY rowid")))


def read_blocks(file: Path) -> Arrays:
    planes: dict[str, list[bytes]] = {}
    room = MAX_UNPACKED
    with opened(file) as store:
        for name, packed in store.execute("SELECT name, packed FROM blocks ORDER BY name, byte"):
            stream, most = lzma.LZMADecompressor(memlimit=MAX_BLOCK), min(MAX_BLOCK, room)
            plane = stream.decompress(packed, most + 1)
            if len(plane) > most:
                raise damaged(file, f"{name} > {most:,}")
            if not stream.eof:
                raise lzma.LZMAError(f"{name} is cut short")
            planes.setdefault(name, []).append(plane)
            room -= len(plane)
    return {
        name: np.stack([np.frombuffer(plane, np.uint8) for plane in four], 1).view("<i4").ravel()
        for name, four in planes.items()
    }


def damaged(file: Path, cause: object) -> QiaopinError:
    message = _("{file} is damaged or is not a typing model ({cause}).")
    return QiaopinError(message.format(file=file, cause=cause))


def require(file: Path) -> None:
    if not file.is_file():
        raise QiaopinError(_("The model {file} is missing.").format(file=file))


@contextmanager
def opened(file: Path) -> Iterator[sqlite3.Connection]:
    require(file)
    try:
        with closing(sqlite3.connect(f"{file.resolve().as_uri()}?immutable=1", uri=True)) as store:
            found = dict(store.execute("SELECT key, value FROM about")).get("format")
            if found != str(FORMAT):
                message = _("{file} is in format {found}; this qiaopin reads format {known}.")
                raise QiaopinError(message.format(file=file, found=found, known=FORMAT))
            yield store
    except (sqlite3.Error, lzma.LZMAError) as error:
        raise damaged(file, error) from error
