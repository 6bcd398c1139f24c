"""What the user set by hand about candidates: pins, hidden ones and custom phrases."""

from collections.abc import Iterable
from sqlite3 import Connection
from typing import NamedTuple

from qiaopin.data.user_store.store import UserStore, touch
from qiaopin.data.user_store.words import ENABLED


class Pin(NamedTuple):
    keys: str
    text: str
    reading: str
    covers: int  # how many of the keys


class Phrase(NamedTuple):
    code: str
    text: str
    position: int = 1  # among the candidates, from 1; negative if switched off


def pins(store: UserStore) -> list[Pin]:
    """Newest first."""
    return list(map(Pin._make, store.rows("SELECT * FROM pins ORDER BY rowid DESC")))


def hidden(store: UserStore) -> dict[str, str]:
    """Each hidden text, and the reading under which it was hidden."""
    return dict(store.rows("SELECT text, reading FROM hidden ORDER BY rowid"))


def phrases(store: UserStore) -> list[Phrase]:
    """Those of the enabled dictionaries, the user's own first."""
    query = f"SELECT code, text, position FROM phrases WHERE dictionary IN ({ENABLED})"
    return list(map(Phrase._make, store.rows(f"{query} ORDER BY dictionary, rowid")))


def pin(connection: Connection, pin: Pin) -> None:
    connection.execute("INSERT OR REPLACE INTO pins VALUES (?, ?, ?, ?)", pin)
    unhide(connection, pin.text)


def hide(connection: Connection, text: str, reading: str) -> None:
    connection.execute("DELETE FROM pins WHERE text = ?", (text,))
    connection.execute("INSERT OR REPLACE INTO hidden VALUES (?, ?)", (text, reading))
    touch(connection, "marks")


def restore(connection: Connection, text: str, keys: str | None = None) -> bool:
    """Unhide `text`, and unpin it under `keys` or under all; say whether it was either."""
    query = "DELETE FROM pins WHERE text = ? AND keys = coalesce(?, keys)"
    count = connection.execute(query, (text, keys)).rowcount
    touch(connection, "marks")
    return unhide(connection, text) or count > 0


def unhide(connection: Connection, text: str) -> bool:
    touch(connection, "marks")
    return connection.execute("DELETE FROM hidden WHERE text = ?", (text,)).rowcount > 0


def add_phrases(connection: Connection, dictionary: int, phrases: Iterable[Phrase]) -> None:
    connection.executemany(
        f"INSERT OR REPLACE INTO phrases VALUES ({dictionary:d}, ?, ?, ?)", phrases
    )
    touch(connection, "marks")


def remove_phrases(connection: Connection, code: str, text: str | None = None) -> bool:
    query = "DELETE FROM phrases WHERE code = ? AND text = coalesce(?, text)"
    if found := connection.execute(query, (code, text)).rowcount > 0:
        touch(connection, "marks", "scrub")
    return found
