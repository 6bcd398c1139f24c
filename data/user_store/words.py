"""The user's dictionaries and their words. A function given a connection is part of a write."""

from collections.abc import Iterable, Iterator
from enum import StrEnum
from sqlite3 import Connection
from typing import NamedTuple

from qiaopin.data.user_store.store import UserStore, touch

OWN, LEARNED = 1, 2  # ids of the dictionaries that every store has
ENABLED = "SELECT id FROM dictionaries WHERE enabled"
_ANY = "dictionary IN (SELECT id FROM dictionaries)"  # lets a look-up by text use the key


class Kind(StrEnum):
    OWN = "own"
    LEARNED = "learned"  # put together from picks
    RETRAINED = "retrained"
    IMPORTED = "imported"


class Entry(NamedTuple):
    text: str
    reading: str = ""  # syllables between spaces; a run of Latin letters stands as one
    weight: float = 0.0  # a count, comparable within its dictionary; 0 if unknown
    tag: str = ""


class Row(NamedTuple):
    text: str
    reading: str
    tag: str
    dictionary: str
    kind: Kind


class Dictionary(NamedTuple):
    id: int
    name: str
    kind: Kind
    enabled: bool
    size: int  # words and phrases


def dictionaries(store: UserStore) -> list[Dictionary]:
    rows = store.rows(
        "SELECT id, name, kind, enabled, (SELECT count(*) FROM words WHERE dictionary = id)"
        " + (SELECT count(*) FROM phrases WHERE dictionary = id) FROM dictionaries ORDER BY id"
    )
    return [Dictionary(id, name, Kind(kind), bool(on), size) for id, name, kind, on, size in rows]


def of_kinds(store: UserStore, *kinds: Kind) -> list[Entry]:
    """The words of the enabled dictionaries of these kinds."""
    rows = store.rows(
        "SELECT text, reading, weight, tag FROM words WHERE dictionary IN"
        f" ({ENABLED} AND kind IN ({', '.join('?' * len(kinds))}))",
        kinds,
    )
    return list(map(Entry._make, rows))


def columns(store: UserStore, kind: Kind) -> Iterator[tuple[list[str], list[str], list[float]]]:
    """The texts, readings and weights of each enabled dictionary; far quicker than `of_kinds`."""
    for texts, readings, weights in store.rows(
        "SELECT group_concat(text, char(10)), group_concat(reading, char(10)),"
        f" group_concat(CAST(weight AS INTEGER)) FROM words WHERE dictionary IN ({ENABLED}"
        " AND kind = ?) GROUP BY dictionary",
        (kind,),
    ):
        yield texts.split("\n"), readings.split("\n"), list(map(float, weights.split(",")))


def search(store: UserStore, query: str, offset: int = 0, limit: int = -1) -> list[Row]:
    """Words that hold `query`, or whose reading starts with it. The user's own come first."""
    where, values = _filter(query)
    rows = store.rows(
        f"SELECT text, reading, tag, dictionary FROM words WHERE {where}"
        f" ORDER BY dictionary, text, reading LIMIT {limit:d} OFFSET {offset:d}",
        values,
    )
    homes = {
        id: (name, Kind(kind))
        for id, name, kind in store.rows("SELECT id, name, kind FROM dictionaries")
    }
    return [Row(text, reading, tag, *homes[id]) for text, reading, tag, id in rows if id in homes]


def count(store: UserStore, query: str) -> int:
    where, values = _filter(query)
    return int(store.rows(f"SELECT count(*) FROM words WHERE {where}", values)[0][0])


def _filter(query: str) -> tuple[str, list[str]]:
    query = query.strip()
    if not query:
        return "1", []
    letters = query.lower().replace(" ", "").replace("'", "")
    if not (letters.isascii() and letters.isalpha()):
        return "instr(text, ?)", [query]
    # The range rules out most rows before their reading has to be copied.
    return (
        "(text LIKE ?1 OR (reading >= ?2 AND reading < ?2 || '~'"
        " AND replace(reading, ' ', '') GLOB ?3))",
        [f"%{query}%", letters[0], f"{letters}*"],
    )


def add(
    connection: Connection, dictionary: int, entries: Iterable[tuple[str, str, float, str]]
) -> None:
    """A word that is there already keeps the higher weight, and its tag unless given one."""
    connection.executemany(
        f"INSERT INTO words VALUES ({dictionary:d}, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET"
        " weight = max(weight, excluded.weight), tag = coalesce(nullif(excluded.tag, ''), tag)",
        entries,
    )
    _announce(connection, dictionary)


def delete(connection: Connection, dictionary: str, text: str, reading: str) -> None:
    """Take one row out of one dictionary."""
    for (id,) in connection.execute(
        "DELETE FROM words WHERE dictionary = (SELECT id FROM dictionaries WHERE name = ?)"
        " AND text = ? AND reading = ? RETURNING dictionary",
        (dictionary, text, reading),
    ).fetchall():
        _announce(connection, id)


def for_export(connection: Connection) -> Iterator[Entry]:
    """Each enabled word that can be typed, once, with its uses added to its weight."""
    query = (
        "SELECT text, reading, max(weight) + coalesce(count, 0), max(tag) FROM words"
        f" LEFT JOIN uses USING (text, reading) WHERE dictionary IN ({ENABLED}) AND reading != ''"
        " GROUP BY text, reading"
    )
    return map(Entry._make, connection.execute(query))


def is_empty(connection: Connection, dictionary: int) -> bool:
    query = "SELECT 1 FROM words WHERE dictionary = ?"
    return not connection.execute(query, (dictionary,)).fetchone()


def reading_of(connection: Connection, text: str) -> str:
    """The reading that the user's dictionaries give, their own first; empty if there is none."""
    query = f"SELECT reading FROM words WHERE {_ANY} AND text = ? ORDER BY dictionary"
    return str((connection.execute(query, (text,)).fetchone() or [""])[0])


def has(connection: Connection, text: str) -> bool:
    return bool(
        connection.execute(f"SELECT 1 FROM words WHERE {_ANY} AND text = ?", (text,)).fetchone()
    )


def erase(
    connection: Connection, text: str, reading: str | None = None, keep_style: bool = False
) -> bool:
    """Remove a word and all that was learned about it; say whether there was anything.

    With `reading`, what belongs to its other readings stays. `UserStore.tidy` finishes the job.
    """
    changes = connection.total_changes
    word = {"text": text, "reading": reading}
    same = "text = :text AND reading = coalesce(:reading, reading)"
    homes = connection.execute(
        f"DELETE FROM words WHERE {_ANY} AND {same} RETURNING dictionary", word
    ).fetchall()
    for table in ("uses", "corrections", "pins"):
        connection.execute(f"DELETE FROM {table} WHERE {same}", word)
    if not has(connection, text):
        connection.execute("DELETE FROM pairs WHERE :text IN (first, second)", word)
        if homes:
            connection.execute("DELETE FROM corrections WHERE instr(before, :text)", word)
            connection.execute("DELETE FROM hidden WHERE text = :text", word)
        query = "DELETE FROM cuts WHERE text = :text OR instr(tokens, json_quote(:text))"
        if connection.execute(query, word).rowcount:
            touch(connection, "cuts")
        query = "DELETE FROM style WHERE :text IN (first, second)"
        if not keep_style and connection.execute(query, word).rowcount:
            touch(connection, "style")
    if changes == connection.total_changes:
        return False
    for (dictionary,) in homes:
        _announce(connection, dictionary)
    touch(connection, "erased", "marks", "scrub")
    return True


def create_dictionary(connection: Connection, name: str, kind: Kind) -> int:
    """Make a dictionary under `name`, or under `name (2)` if that is taken."""
    taken = {name for (name,) in connection.execute("SELECT name FROM dictionaries")}
    numbered = (f"{name} ({number})" for number in range(2, len(taken) + 3))
    free = next(choice for choice in (name, *numbered) if choice not in taken)
    query = "INSERT INTO dictionaries (name, kind) VALUES (?, ?) RETURNING id"
    return int(connection.execute(query, (free, kind)).fetchall()[0][0])


def dictionary_named(connection: Connection, name: str, kind: Kind) -> int:
    """The dictionary of this name and kind, made if need be."""
    query = "SELECT id FROM dictionaries WHERE name = ? AND kind = ?"
    found = connection.execute(query, (name, kind)).fetchone()
    return int(found[0]) if found else create_dictionary(connection, name, kind)


def switch(connection: Connection, dictionary: int, enabled: bool) -> None:
    connection.execute("UPDATE dictionaries SET enabled = ? WHERE id = ?", (enabled, dictionary))
    _announce(connection, dictionary)
    touch(connection, "marks")


def drop(connection: Connection, dictionary: int) -> None:
    _announce(connection, dictionary)
    for table in ("words", "phrases", "style"):
        connection.execute(f"DELETE FROM {table} WHERE dictionary = ?", (dictionary,))
    connection.execute("DELETE FROM dictionaries WHERE id = ?", (dictionary,))
    touch(connection, "marks", "scrub")


def _announce(connection: Connection, dictionary: int) -> None:
    [(kind,)] = connection.execute("SELECT kind FROM dictionaries WHERE id = ?", (dictionary,))
    parts = {Kind.IMPORTED: ["imported"], Kind.RETRAINED: ["own", "style"]}
    touch(connection, *parts.get(kind, ["own"]))
