"""The user store: a person's words and what was learned, in one private SQLite file."""

from qiaopin.data.user_store.store import Revisions, UserStore
from qiaopin.data.user_store.words import Entry, Kind

__all__ = ["Entry", "Kind", "Revisions", "UserStore"]
