"""What retraining counted in the user's documents. Each retraining is a dictionary."""

from collections.abc import Iterable
from sqlite3 import Connection

from qiaopin.data.user_store.store import UserStore, touch
from qiaopin.data.user_store.words import ENABLED, Kind

DIGEST_BYTES = 8

Pair = tuple[str, str, int]  # two words in a row, and their count


def digests(store: UserStore) -> set[bytes]:
    """Of every paragraph that has been counted."""
    return {
        packed[start : start + DIGEST_BYTES]
        for (packed,) in store.rows("SELECT digests FROM dictionaries")
        for start in range(0, len(packed), DIGEST_BYTES)
    }


def pairs(store: UserStore) -> list[Pair]:
    """A pair comes once for each enabled retraining that met it."""
    return store.rows(f"SELECT first, second, count FROM style WHERE dictionary IN ({ENABLED})")


def mix(store: UserStore) -> float:
    """The weight that the newest enabled retraining chose; 0 if there is none."""
    rows = store.rows("SELECT mix FROM dictionaries WHERE enabled AND mix ORDER BY id DESC")
    return float(rows[0][0]) if rows else 0.0


def dictionary_of(connection: Connection, digests: bytes) -> int | None:
    """The retraining that counted just these paragraphs."""
    query = "SELECT id FROM dictionaries WHERE kind = ? AND digests = ?"
    found = connection.execute(query, (Kind.RETRAINED, digests)).fetchone()
    return int(found[0]) if found else None


def add(
    connection: Connection, dictionary: int, pairs: Iterable[Pair], mix: float, digests: bytes
) -> None:
    connection.executemany(f"INSERT OR REPLACE INTO style VALUES ({dictionary:d}, ?, ?, ?)", pairs)
    connection.execute(
        "UPDATE dictionaries SET mix = ?, digests = ? WHERE id = ?", (mix, digests, dictionary)
    )
    touch(connection, "style")
