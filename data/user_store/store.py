"""The file of the user store: opening, transactions, backups, and recovery from damage."""

import os
import shutil
import sqlite3
import tempfile
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from qiaopin.data.errors import QiaopinError
from qiaopin.data.folders import home_folder
from qiaopin.data.language import _
from qiaopin.data.user_store.schema import APPLICATION, FORMAT, SCHEMA

T = TypeVar("T")
Work = Callable[[sqlite3.Connection], T]

PATIENCE = 120.0  # seconds that a write waits for another; far longer than the largest import
_BACKUP_AGE = 24 * 3600.0  # seconds
_SMALL = 2 << 20  # bytes; a store this small is backed up whenever it is tidied
_UNREADABLE = (sqlite3.DatabaseError, UnicodeDecodeError)


class Revisions(NamedTuple):
    """Each changes when its part of the store does."""

    own: int  # words that were not imported
    imported: int
    style: int
    learning: int
    erased: int  # something learned is gone, so reading only the newest rows will not do
    marks: int  # pins, hidden candidates and phrases
    cuts: int


def touch(connection: sqlite3.Connection, *parts: str) -> None:
    """Announce a change to these fields of `Revisions`."""
    connection.execute(f"UPDATE state SET {', '.join(f'{part} = random()' for part in parts)}")


def revisions_of(connection: sqlite3.Connection) -> Revisions:
    return Revisions(*connection.execute(_REVISIONS).fetchone())


_REVISIONS = f"SELECT {', '.join(Revisions._fields)} FROM state"


class _Handle(threading.local):
    connection: sqlite3.Connection | None = None
    inode: int | None = None  # None while there is no file, and the connection is to an empty one


class UserStore:
    """Any thread may use it. The file is made by the first write."""

    def __init__(self, folder: Path | None = None) -> None:
        self.folder = folder or home_folder()
        self.file = self.folder / "user.sqlite"
        self.backup = self.folder / "user.backup.sqlite"
        self._handle = _Handle()

    def read(self, work: Work[T]) -> T:
        """Run `work` on one consistent state of the store."""
        return self._guarded(lambda: self._transact(work, "BEGIN", PATIENCE))

    def write(self, work: Work[T], patience: float = PATIENCE, durable: bool = True) -> T:
        """Run `work` whole or not at all. It runs again if the store proves damaged.

        Every write outlives a kill; a durable one, which waits for the disk, a power cut too.
        """

        def attempt() -> T:
            if not self.file.exists():
                self._create()
            self._connection().execute(f"PRAGMA synchronous = {'FULL' if durable else 'NORMAL'}")
            return self._transact(work, "BEGIN IMMEDIATE", patience)

        return self._guarded(attempt)

    def rows(self, query: str, values: Sequence[object] = ()) -> list[Any]:
        return self._guarded(lambda: self._connection().execute(query, values).fetchall())

    def revisions(self) -> Revisions:
        return self._guarded(lambda: revisions_of(self._connection()))

    def cache(self, part: str) -> Path:
        """Where to keep arrays made from the present revision of this part of the store."""
        return self.folder / f"{part}-{getattr(self.revisions(), part) % (1 << 64):x}.arrays"

    def take_notice(self) -> str | None:
        """What the user has to be told about the store, once."""
        [(aside,)] = self.rows("SELECT notice FROM state")
        if aside is None:
            return None
        with suppress(QiaopinError):  # then they are told again
            self.write(lambda connection: connection.execute("UPDATE state SET notice = NULL"), 0.1)
        restored, _space, name = aside.partition(" ")
        message = (
            _("Your dictionary was damaged, and its last backup took its place. It is now {file}.")
            if restored == "restored"
            else _("Your dictionary was damaged and had no backup. It is now {file}.")
        )
        return message.format(file=self.folder / name)

    def tidy(self, back_up: bool = False) -> None:
        """Wipe erased text from the disk, and renew the backup if that is due. May be slow."""
        if self.file.exists():
            self._guarded(lambda: self._tidy(back_up))

    def close(self) -> None:
        """Close this thread's connection. Using the store opens it again."""
        if self._handle.connection is not None:
            self._handle.connection.close()
            self._handle.connection = None

    def _guarded(self, action: Callable[[], T], may_recover: bool = True) -> T:
        try:
            return action()
        except UnicodeEncodeError as error:  # such as an argument in another encoding
            raise QiaopinError(_("Some of that text is not valid Unicode.")) from error
        except (*_UNREADABLE, OSError) as error:
            code = getattr(error, "sqlite_errorcode", 0) & 0xFF
            if not may_recover or isinstance(error, OSError) or not self._is_damaged(code):
                message = _("Cannot use the dictionary {file}: {cause}.")
                raise QiaopinError(message.format(file=self.file, cause=error)) from error
        self._guarded(self._recover, may_recover=False)
        return self._guarded(action, may_recover=False)

    def _is_damaged(self, code: int) -> bool:
        """Damage may also show as a missing column, say, but a busy or full disk never does."""
        if code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
            return True
        is_suspect = code in (0, sqlite3.SQLITE_ERROR, sqlite3.SQLITE_CONSTRAINT)
        return is_suspect and self.file.exists() and not _is_sound(self.file)

    def _transact(self, work: Work[T], begin: str, patience: float) -> T:
        connection = self._connection()
        connection.execute(f"PRAGMA busy_timeout = {int(1000 * patience)}")
        try:
            with connection:
                connection.execute(begin)
                return work(connection)
        finally:
            connection.execute(f"PRAGMA busy_timeout = {int(1000 * PATIENCE)}")

    def _inode(self) -> int | None:
        try:
            return self.file.stat().st_ino
        except FileNotFoundError:
            return None

    def _connection(self) -> sqlite3.Connection:
        handle, inode = self._handle, self._inode()
        if handle.connection is None or handle.inode != inode:  # another process replaced it
            self.close()
            handle.inode = inode
            handle.connection = _empty_store() if inode is None else _open(self.file)
        return handle.connection

    def _create(self) -> None:
        with self._locked():
            if not self.file.exists():
                with self._draft() as draft:
                    _prepare(draft, SCHEMA)
                    draft.replace(self.file)

    def _recover(self) -> None:
        damaged = self._handle.inode
        self.close()
        with self._locked():
            if self._inode() != damaged:
                return  # another process was quicker
            stem = time.strftime("user.damaged-%Y%m%d-%H%M%S")
            aside = self.folder / f"{stem}-{os.urandom(2).hex()}.sqlite"
            restored = _is_sound(self.backup)
            if not restored and self.backup.exists():
                self.backup.replace(aside.with_suffix(".backup.sqlite"))
            with self._draft() as draft:
                if restored:
                    shutil.copyfile(self.backup, draft)
                notice = f"{'restored' if restored else 'empty'} {aside.name}"
                tables = "" if restored else SCHEMA
                _prepare(draft, f"{tables} UPDATE state SET erased = random(), notice = '{notice}'")
                # A copy, so that a kill here still leaves a store to recover from.
                shutil.copy(self.file, aside)
                with suppress(FileNotFoundError):
                    Path(f"{self.file}-wal").replace(f"{aside}-wal")
                Path(f"{self.file}-shm").unlink(missing_ok=True)
                draft.replace(self.file)

    def _tidy(self, back_up: bool) -> None:
        connection = self._connection()
        [(scrub,)] = connection.execute("SELECT scrub FROM state")
        if scrub:
            for cache in self.folder.glob("*.arrays*"):
                # Typing's caches are named for their revision, and only a stale one has to go.
                if cache.name not in self._current_caches():
                    cache.unlink(missing_ok=True)
            connection.execute("VACUUM")  # pages keep stale copies of the rows that left them
            connection.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        with self._locked():
            if scrub or back_up or self._backup_is_due():
                with self._draft() as draft:
                    # This reads every row, so a damaged store never replaces a sound backup.
                    connection.execute("VACUUM INTO ?", (str(draft),))
                    with draft.open("rb+") as stream:
                        os.fsync(stream.fileno())
                    draft.replace(self.backup)
        if scrub:
            connection.execute("UPDATE state SET scrub = 0 WHERE scrub = ?", (scrub,))

    def _current_caches(self) -> list[str]:
        return [self.cache(part).name for part in ("imported", "style")]

    def _backup_is_due(self) -> bool:
        if not self.backup.exists():
            return True
        status = self.backup.stat()
        return status.st_size < _SMALL or time.time() - status.st_mtime > _BACKUP_AGE

    @contextmanager
    def _locked(self) -> Iterator[None]:
        """Keep other processes from replacing files. SQLite's lock is portable and dies with us."""
        file = self.folder / "user.lock"
        with suppress(FileExistsError):
            file.touch(0o600, exist_ok=False)
        with closing(sqlite3.connect(file, PATIENCE, isolation_level=None)) as lock:
            lock.executescript("PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE")
            yield

    @contextmanager
    def _draft(self) -> Iterator[Path]:
        """An empty private file. Under the lock, any other draft is one that a kill left."""
        for stale in self.folder.glob("user.draft-*"):
            stale.unlink()
        descriptor, name = tempfile.mkstemp(dir=self.folder, prefix="user.draft-")
        os.close(descriptor)
        try:
            yield Path(name)
        finally:
            Path(name).unlink(missing_ok=True)


def _prepare(file: Path, script: str) -> None:
    with closing(sqlite3.connect(file, isolation_level=None)) as connection:
        connection.executescript(f"BEGIN; {script}; COMMIT; PRAGMA journal_mode = WAL")


def _empty_store() -> sqlite3.Connection:
    connection = sqlite3.connect(":memory:", isolation_level=None)
    connection.executescript(SCHEMA)
    return connection


def _open(file: Path) -> sqlite3.Connection:
    uri = f"{file.resolve().as_uri()}?mode=rw"
    connection = sqlite3.connect(uri, PATIENCE, isolation_level=None, uri=True)
    try:
        [(found,)] = connection.execute("PRAGMA user_version")
        is_ours = connection.execute("PRAGMA application_id").fetchone() == (APPLICATION,)
        if is_ours and found > FORMAT:
            message = _("{file} is from a newer qiaopin (format {found}). Upgrade to use it.")
            raise QiaopinError(message.format(file=file, found=found))
        if not is_ours or not connection.execute("SELECT * FROM state").fetchall():
            raise sqlite3.DatabaseError("not a user store")
        connection.executescript(
            "PRAGMA secure_delete = ON; PRAGMA temp_store = MEMORY;"
            "PRAGMA journal_size_limit = 4194304; PRAGMA cell_size_check = ON"
        )
    except BaseException:
        connection.close()
        raise
    return connection


def _is_sound(file: Path) -> bool:
    query = "SELECT name FROM sqlite_schema WHERE type = 'table'"
    try:
        with closing(_open(file)) as connection, closing(_empty_store()) as fresh:
            for (table,) in fresh.execute(query).fetchall():
                columns = ", ".join(row[1] for row in fresh.execute(f"PRAGMA table_info({table})"))
                deque(connection.execute(f"SELECT {columns} FROM {table}"), 0)  # decodes all text
            return connection.execute("PRAGMA quick_check").fetchall() == [("ok",)]
    except _UNREADABLE:
        return False
