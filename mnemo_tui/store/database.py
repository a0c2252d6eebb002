"""The SQLite file: connections, transactions, and failures in plain words."""

import json
import sqlite3
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, Self

from mnemo_tui.core.errors import BusyError, DamagedError, MnemoError, ReadOnlyError, StoreError
from mnemo_tui.files.paths import make_private_folder

Parameters = Sequence[Any] | Mapping[str, Any]

TIMEOUT_SECONDS = 20.0
_RETRY_SECONDS = 0.004
_DURABLE = "synchronous = FULL"
_SETTINGS = (
    "foreign_keys = ON",
    "secure_delete = ON",
    _DURABLE,
    "temp_store = MEMORY",  # or every savepoint spills pages to the temp folder
)

IN_LIST = "IN (SELECT value FROM json_each(?))"
"""Matches any number of values through one parameter, made by `as_list`."""


def as_list(values: Iterable[object]) -> str:
    return json.dumps(list(values))


class Database:
    """The store's SQLite file.

    It is safe to share between threads: each gets a connection of its own.
    """

    def __init__(self, path: Path, timeout: float = TIMEOUT_SECONDS) -> None:
        self.path = path
        self.timeout = timeout
        self.before_write: Callable[[], object] = lambda: None
        """Runs at the start of each write transaction, and may refuse it."""
        self._connections: dict[threading.Thread, sqlite3.Connection] = {}
        self._onlooker: sqlite3.Connection | None = None
        self._lock = threading.Lock()
        self._of_thread = threading.local()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def rows(self, sql: str, parameters: Parameters = ()) -> list[sqlite3.Row]:
        with self._explained():
            return self._connection().execute(sql, parameters).fetchall()

    def stream(self, sql: str, parameters: Parameters = ()) -> Iterator[sqlite3.Row]:
        """Like `rows`, for results too large to hold at once."""
        with self._explained():
            yield from self._connection().execute(sql, parameters)

    def row(self, sql: str, parameters: Parameters = ()) -> sqlite3.Row | None:
        return next(iter(self.rows(sql, parameters)), None)

    def column(self, sql: str, parameters: Parameters = ()) -> list[Any]:
        return [row[0] for row in self.rows(sql, parameters)]

    def value(self, sql: str, parameters: Parameters = ()) -> Any:
        return next(iter(self.column(sql, parameters)), None)

    def run(self, sql: str, parameters: Parameters = ()) -> int:
        """Run a statement inside `write` and return the number of rows it changed."""
        with self._explained():
            return self._connection().execute(sql, parameters).rowcount

    def run_many(self, sql: str, batch: Iterable[Parameters]) -> None:
        with self._explained():
            self._connection().executemany(sql, batch)

    def insert(self, table: str, values: Mapping[str, Any]) -> int:
        """Add one row and return its id."""
        sql = f"INSERT INTO {table} ({', '.join(values)}) VALUES ({', '.join('?' * len(values))})"
        with self._explained():
            return self._connection().execute(sql, tuple(values.values())).lastrowid or 0

    def update(self, table: str, row_id: int, values: Mapping[str, Any]) -> None:
        assignments = ", ".join(f"{name} = ?" for name in values)
        self.run(f"UPDATE {table} SET {assignments} WHERE id = ?", [*values.values(), row_id])

    @contextmanager
    def write(self, timeout: float | None = None) -> Iterator[None]:
        """A write transaction. Inside another one, a failure undoes only this part."""
        connection = self._connection()
        nested = connection.in_transaction
        if nested:
            self.run("SAVEPOINT part")
        else:
            # A read that later turns into a write fails at once if someone else committed between.
            usual = getattr(self._of_thread, "timeout", self.timeout)
            self._retry(connection, "BEGIN IMMEDIATE", usual if timeout is None else timeout)
        try:
            if not nested:
                self.before_write()
            yield
            self.run("RELEASE part" if nested else "COMMIT")
        except BaseException:
            if connection.in_transaction:
                for undo in ("ROLLBACK TO part", "RELEASE part") if nested else ("ROLLBACK",):
                    self.run(undo)
            raise

    @contextmanager
    def waiting_at_most(self, seconds: float) -> Iterator[None]:
        """Let this thread's writes give up on another writer sooner than the others' do."""
        self._of_thread.timeout = seconds
        try:
            yield
        finally:
            self._of_thread.timeout = self.timeout

    @contextmanager
    def read(self) -> Iterator[None]:
        """Let several queries see one moment. Nothing may be written inside."""
        connection = self._connection()
        if connection.in_transaction:
            yield
            return
        self.run("BEGIN")
        try:
            yield
        finally:
            connection.rollback()

    def write_if_free(self, bookkeeping: Callable[[], object], timeout: float = 0.05) -> None:
        """Do a write that is not worth much waiting or a failure, such as counting a use."""
        with suppress(StoreError), self._unflushed(), self.write(timeout):
            bookkeeping()

    def let_others_write(self) -> None:
        """Pause so that other writers get their turn.

        Call it between the transactions of a long job: SQLite keeps no queue of waiting writers.
        """
        time.sleep(3 * _RETRY_SECONDS)

    def commit_mark(self) -> int:
        """A number that changes whenever any process or thread commits."""
        with self._lock, self._explained():
            self._onlooker = self._onlooker or self._connect()
            return int(self._onlooker.execute("PRAGMA data_version").fetchone()[0])

    def vacuum(self) -> None:
        """Rewrite the file, by way of a temporary one rather than a copy in memory."""
        self.run("PRAGMA temp_store = FILE")
        try:
            self.run("VACUUM")
        finally:
            self.run("PRAGMA temp_store = MEMORY")

    def copy_to(self, target: Path) -> None:
        """Write what is committed now to another database file."""
        _create_private(target)
        with self._explained():
            source, copy = self._connect(), sqlite3.connect(target, timeout=self.timeout)
            try:
                source.backup(copy, progress=self._stop_if_busy)
            finally:
                copy.close()
                source.close()

    def close(self) -> None:
        with self._lock:
            for connection in (*self._connections.values(), self._onlooker):
                if connection:
                    connection.close()
            self._connections, self._onlooker = {}, None

    def _stop_if_busy(self, status: int, remaining: int, total: int) -> None:
        # The copy has already waited out our timeout, and would otherwise retry for ever.
        if status == sqlite3.SQLITE_BUSY:
            raise BusyError(f"{self.path} could not be copied: a database is locked; try again")

    def _connection(self) -> sqlite3.Connection:
        thread = threading.current_thread()
        if thread not in self._connections:
            with self._lock, self._explained():
                for ended in [each for each in self._connections if not each.is_alive()]:
                    self._connections.pop(ended).close()
                self._connections[thread] = self._connect()
        return self._connections[thread]

    def _connect(self) -> sqlite3.Connection:
        _create_private(self.path)
        connection = sqlite3.connect(self.path, isolation_level=None, check_same_thread=False)
        connection.row_factory = sqlite3.Row
        try:
            self._retry(connection, "PRAGMA journal_mode = WAL", self.timeout)
            for setting in _SETTINGS:
                connection.execute(f"PRAGMA {setting}")
        except BaseException:
            connection.close()
            raise
        return connection

    def _retry(self, connection: sqlite3.Connection, sql: str, timeout: float) -> None:
        """Retry often. SQLite's own back-off grows so long that it misses a long job's gaps."""
        deadline = time.monotonic() + timeout
        connection.execute("PRAGMA busy_timeout = 0")
        try:
            while True:
                try:
                    with self._explained():
                        connection.execute(sql)
                    return
                except BusyError:
                    if time.monotonic() >= deadline:
                        raise
                    _pause()
        finally:
            connection.execute(f"PRAGMA busy_timeout = {int(self.timeout * 1000)}")

    @contextmanager
    def _unflushed(self) -> Iterator[None]:
        """Commit without waiting for the disk. A power cut may undo it, but damages nothing."""
        if self._connection().in_transaction:
            yield
            return
        self.run("PRAGMA synchronous = NORMAL")
        try:
            yield
        finally:
            self.run(f"PRAGMA {_DURABLE}")

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.DatabaseError as error:
            explanation = _explain(error, self.path)
            if explanation is None:
                raise
            raise explanation from error


def _pause() -> None:
    """Sleep for an uneven time, so that waiting writers fall out of step."""
    import random

    time.sleep(random.uniform(0.25, 1) * _RETRY_SECONDS)


def _create_private(path: Path) -> None:
    # Never open an existing database here: closing any descriptor drops the process's locks on it.
    if not path.exists():
        make_private_folder(path.parent)
        with suppress(FileExistsError):
            path.touch(0o600, exist_ok=False)


def damaged(path: Path, cause: object) -> DamagedError:
    return DamagedError(
        f"{path} is damaged ({cause}) and was left as it is; "
        "`mnemo backup list` shows the backups and `mnemo backup restore` brings one back"
    )


def read_only(path: Path) -> ReadOnlyError:
    return ReadOnlyError(
        f"{path} or its folder is read-only; "
        "correct the permissions, or set MNEMO_HOME to a folder that can be written"
    )


def _explain(error: sqlite3.DatabaseError, path: Path) -> MnemoError | None:
    match getattr(error, "sqlite_errorcode", 0) & 0xFF:
        case sqlite3.SQLITE_BUSY | sqlite3.SQLITE_LOCKED | sqlite3.SQLITE_PROTOCOL:
            return BusyError(f"{path} is busy: another process holds its write lock; try again")
        case sqlite3.SQLITE_FULL:
            return StoreError(f"the disk that holds {path} is full; free some space and try again")
        case sqlite3.SQLITE_IOERR:
            return StoreError(f"{path}: {error}; check that the disk is healthy and not full")
        case sqlite3.SQLITE_READONLY | sqlite3.SQLITE_CANTOPEN | sqlite3.SQLITE_PERM:
            return read_only(path)
        case sqlite3.SQLITE_CORRUPT | sqlite3.SQLITE_NOTADB:
            return damaged(path, error)
    return None
