"""The neural network that a typing store may hold: one more table, of arrays."""

import io
import sqlite3
from contextlib import closing
from pathlib import Path

import numpy as np

from qiaopin.data.array_files import Arrays
from qiaopin.data.errors import QiaopinError
from qiaopin.data.language import _
from qiaopin.data.model_store import damaged
from qiaopin.data.model_store import opened as opened


def add_network(file: Path, arrays: Arrays) -> None:
    """The store's own format covers this table. Weights are kept in half precision."""
    try:
        with closing(sqlite3.connect(file)) as store, store:
            store.execute("CREATE TABLE network (name TEXT PRIMARY KEY, npy BLOB NOT NULL)")
            for name, array in arrays.items():
                stream = io.BytesIO()
                np.save(stream, array.astype(np.float16 if array.dtype.kind == "f" else np.int32))
                store.execute("INSERT INTO network VALUES (?, ?)", (name, stream.getvalue()))
    except sqlite3.Error as error:
        message = _("Cannot write {file}: {cause}.")
        raise QiaopinError(message.format(file=file, cause=error)) from error


def read_network(file: Path) -> Arrays:
    """Empty if the store holds none."""
    with opened(file) as store:
        if not store.execute("PRAGMA table_info(network)").fetchall():
            return {}
        rows = store.execute("SELECT name, npy FROM network").fetchall()
    try:
        arrays = {name: np.lib.format.read_array(io.BytesIO(npy)) for name, npy in rows}
    except (ValueError, TypeError, EOFError) as error:
        raise damaged(file, error) from error
    return {name: a.astype(np.float32) if a.dtype.kind == "f" else a for name, a in arrays.items()}
