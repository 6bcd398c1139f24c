"""Our own format: all of a user store, as one JSON value a line.

After the head, a line is a row, led by its table's name. Words, phrases and style belong to the
dictionary named last. The closing line shows that the file is whole.
"""

import json
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from sqlite3 import Connection
from typing import Any

from qiaopin.data.dictionaries.codes import BadEntryError, checked_word
from qiaopin.data.dictionaries.contents import MAX_WEIGHT, checked_phrase
from qiaopin.data.errors import QiaopinError
from qiaopin.data.language import _
from qiaopin.data.user_store import Kind, cuts, learning, marks, style, words
from qiaopin.data.user_store.learning import Correction, Count, Lesson

FORMAT = 1
MAGIC = '{"qiaopin dictionary":'

_NUMBER = (int, float)
_TYPES: dict[str, tuple[Any, ...]] = {
    "dictionary": (str, str, int, _NUMBER, str),
    "word": (str, str, _NUMBER, str),
    "phrase": (str, str, int),
    "style": (str, str, int),
    "use": (str, str, _NUMBER, _NUMBER),
    "pair": (str, str, _NUMBER, _NUMBER),
    "correction": (str,) * len(Correction._fields),
    "pin": (str, str, str, int),
    "hidden": (str, str),
    "cut": (str, list),
}
_OF_A_DICTIONARY = {
    "word": "SELECT text, reading, weight, tag FROM words WHERE dictionary = ?",
    "phrase": "SELECT code, text, position FROM phrases WHERE dictionary = ? ORDER BY rowid",
    "style": "SELECT first, second, count FROM style WHERE dictionary = ?",
}

Tables = dict[str, list[Any]]


@dataclass
class Archive:
    dictionaries: list[Tables] = field(default_factory=list)
    shared: Tables = field(default_factory=lambda: {name: [] for name in _TYPES})

    def count(self, table: str) -> int:
        return sum(len(tables[table]) for tables in (self.shared, *self.dictionaries))


def archive_lines(connection: Connection) -> Iterator[str]:
    yield f"{MAGIC} {FORMAT}}}"
    yield from map(json.JSONEncoder(ensure_ascii=False).encode, _rows(connection))


def _rows(connection: Connection) -> Iterator[tuple[Any, ...]]:
    query = "SELECT id, name, kind, enabled, mix, hex(digests) FROM dictionaries ORDER BY id"
    for dictionary, *about in connection.execute(query).fetchall():
        yield "dictionary", *about
        for table, query in _OF_A_DICTIONARY.items():
            yield from ((table, *row) for row in connection.execute(query, (dictionary,)))
    learned = learning.since(connection)
    uses, pairs = learned.as_of(learned.era)
    cut_rows = connection.execute("SELECT * FROM cuts ORDER BY rowid").fetchall()
    shared: Tables = {
        "use": uses,
        "pair": pairs,
        "correction": learned.corrections,
        "pin": connection.execute("SELECT * FROM pins ORDER BY rowid").fetchall(),
        "hidden": connection.execute("SELECT * FROM hidden ORDER BY rowid").fetchall(),
        "cut": [(text, json.loads(tokens)) for text, tokens in cut_rows],
    }
    yield from ((table, *row) for table, rows in shared.items() for row in rows)
    yield ("end",)


def read_archive(file: Path, lines: list[str]) -> Archive:
    archive, number = Archive(), 1
    try:
        if json.loads(lines[0])["qiaopin dictionary"] > FORMAT:
            message = _("{file} was exported by a newer qiaopin. Upgrade to import it.")
            raise QiaopinError(message.format(file=file))
        if next(filter(None, map(str.strip, reversed(lines)))) != '["end"]':
            raise QiaopinError(_("{file} was cut short. Export it again.").format(file=file))
        for number, line in enumerate(lines[1:], 2):  # noqa: B007
            table, *row = json.loads(line) if line.strip() else ["end"]
            if table != "end":
                _check(table, row)
                if table == "dictionary":
                    archive.dictionaries.append({name: [] for name in _TYPES})
                is_shared = table != "dictionary" and table not in _OF_A_DICTIONARY
                (archive.shared if is_shared else archive.dictionaries[-1])[table].append(row)
    except (ValueError, TypeError, LookupError, RecursionError, BadEntryError) as error:
        message = _("{file}:{line}: this line of the export is damaged.")
        raise QiaopinError(message.format(file=file, line=number)) from error
    return archive


def _check(table: str, row: list[Any]) -> None:
    for value, kind in zip(row, _TYPES[table], strict=True):
        if not isinstance(value, kind):
            raise TypeError
        if kind is str:
            value.encode()  # fails on half a surrogate pair
        elif (
            kind is not list and not 0 <= (abs(value) if table == "phrase" else value) <= MAX_WEIGHT
        ):
            raise ValueError
    if not _IS_SOUND.get(table, bool)(row):
        raise ValueError


def _is_reading(reading: str) -> bool:
    return reading.isprintable() and " ".join(reading.split()) == reading


_IS_SOUND: dict[str, Callable[[list[Any]], object]] = {
    "dictionary": lambda row: (Kind(row[1]), bytes.fromhex(row[4])) and row[3] < 1,
    "word": lambda row: checked_word(row[0]) and _is_reading(row[1]),
    "phrase": lambda row: checked_phrase(*row),
    "style": lambda row: checked_word(row[0]) and checked_word(row[1]),
    "correction": lambda row: row[3] and row[5],
    "pin": lambda row: 0 < row[3] <= len(row[0]),
    "cut": lambda row: "".join(token for token, tag in row[1] if isinstance(tag, str)) == row[0],
}


def merge_archive(connection: Connection, archive: Archive) -> None:
    """Nothing of either side is lost, and merging the same archive again changes nothing."""
    for tables in archive.dictionaries:
        [(name, kind, enabled, mix, packed)] = tables["dictionary"]
        digests = bytes.fromhex(packed)
        dictionary = {Kind.OWN: words.OWN, Kind.LEARNED: words.LEARNED}.get(kind)
        if kind == Kind.RETRAINED:
            dictionary = style.dictionary_of(connection, digests)
            dictionary = dictionary or words.create_dictionary(connection, name, Kind.RETRAINED)
            style.add(connection, dictionary, tables["style"], mix, digests)
        dictionary = dictionary or words.dictionary_named(connection, name, Kind.IMPORTED)
        if not enabled and words.is_empty(connection, dictionary):
            words.switch(connection, dictionary, False)
        words.add(connection, dictionary, tables["word"])
        marks.add_phrases(connection, dictionary, tables["phrase"])
    shared = archive.shared
    uses, pairs = (list(map(Count._make, shared[table])) for table in ("use", "pair"))
    corrections = list(map(Correction._make, shared["correction"]))
    learning.merge(connection, Lesson(uses, pairs, corrections=corrections))
    for row in shared["pin"]:
        marks.pin(connection, marks.Pin(*row))
    for row in shared["hidden"]:
        marks.hide(connection, *row)
    for row in shared["cut"]:
        cuts.add(connection, *row)
