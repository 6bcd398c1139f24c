"""How the user merged, split and tagged tokens in the text tool."""

import json
from collections.abc import Sequence
from sqlite3 import Connection

from qiaopin.data.user_store.store import UserStore, touch

Tokens = Sequence[tuple[str, str]]  # text and tag; the tag is empty where the user gave none


def remember(store: UserStore, text: str, tokens: Tokens) -> None:
    store.write(lambda connection: add(connection, text, tokens))


def add(connection: Connection, text: str, tokens: Tokens) -> None:
    packed = json.dumps(tokens, ensure_ascii=False)
    connection.execute("INSERT OR REPLACE INTO cuts VALUES (?, ?)", (text, packed))
    touch(connection, "cuts")


def forget(store: UserStore, text: str) -> None:
    def delete(connection: Connection) -> None:
        if connection.execute("DELETE FROM cuts WHERE text = ?", (text,)).rowcount:
            touch(connection, "cuts", "scrub")

    store.write(delete)
    store.tidy()


def remembered(store: UserStore) -> dict[str, list[tuple[str, str]]]:
    """Oldest first."""
    return {
        text: [(token, tag) for token, tag in json.loads(tokens)]
        for text, tokens in store.rows("SELECT text, tokens FROM cuts ORDER BY rowid")
    }
