"""Writing to the user store from a thread, so that a busy or slow disk never holds up a key."""

import time
from collections import deque
from concurrent.futures import Future, ThreadPoolExecutor, wait
from sqlite3 import Connection

from qiaopin.data.errors import QiaopinError
from qiaopin.data.user_store import Revisions, UserStore, learning
from qiaopin.data.user_store.store import Work, revisions_of

_GRACE = 0.004  # seconds; nearly every write is on disk before the application has the commit
_TIDY_EVERY = 600.0  # seconds


class Writer:
    def __init__(self, store: UserStore) -> None:
        self.problem: QiaopinError | None = None  # why the backlog is not on disk
        self.changes: deque[tuple[Revisions, Revisions]] = deque()  # before and after each write
        self._store = store
        self._backlog: deque[Work[None]] = deque()
        self._thread = ThreadPoolExecutor(1, "user-store")
        self._last: Future[None] | None = None
        self._tidied: float | None = None

    @property
    def is_busy(self) -> bool:
        return bool(self._backlog) and self.problem is None

    def submit(self, work: Work[None]) -> None:
        """`work` stays in the backlog until it has been written, say once the disk has room."""
        self._backlog.append(work)
        self._last = self._thread.submit(self._drain)
        wait([self._last], _GRACE)
        if self._tidied is None or time.monotonic() > self._tidied + _TIDY_EVERY:
            self.tidy()

    def tidy(self) -> None:
        self._tidied = time.monotonic()
        self._last = self._thread.submit(self._tidy)

    def flush(self) -> None:
        if self._last is not None:
            self._last.result()
        if self._backlog:
            self._thread.submit(self._drain).result()
        if self._backlog and self.problem is not None:
            raise self.problem

    def close(self) -> None:
        try:
            self.flush()
        finally:
            if self._tidied is not None:
                self.tidy()
                self._thread.submit(self._store.close).result()

    def _drain(self) -> None:
        def write(connection: Connection) -> tuple[Revisions, Revisions]:
            before = revisions_of(connection)
            self._backlog[0](connection)
            return before, revisions_of(connection)

        try:
            while self._backlog:
                self.changes.append(self._store.write(write, durable=False))
                self._backlog.popleft()
                self.problem = None
        except QiaopinError as error:
            self.problem = error

    def _tidy(self) -> None:
        try:
            self._store.write(learning.drop_faded, durable=False)
            self._store.tidy()
        except QiaopinError as error:
            self.problem = error
