"""Reading a store that cannot be written, as inside an agent's sandbox."""

import os
import sqlite3
import threading
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import NoReturn

from mnemo_tui.store.database import Database, read_only
from mnemo_tui.store.migrations import statements_from


class ReadOnlyDatabase(Database):
    """A database that refuses every write.

    Outside the sandbox others may write, so it follows their changes.
    """

    def __init__(self, path: Path, timeout: float) -> None:
        super().__init__(path, timeout)
        self._opened_at: dict[threading.Thread, int] = {}

    def write(self, timeout: float | None = None) -> NoReturn:
        raise read_only(self.path)

    def write_if_free(self, bookkeeping: Callable[[], object], timeout: float = 0) -> None:
        return

    def commit_mark(self) -> int:
        marks = []
        for file in (self.path, self._log):
            try:
                marks.append((file.stat().st_mtime_ns, file.stat().st_size))
            except FileNotFoundError:
                continue
        return hash(tuple(marks))

    @property
    def _log(self) -> Path:
        return self.path.with_name(f"{self.path.name}-wal")

    def _connection(self) -> sqlite3.Connection:
        thread = threading.current_thread()
        known = self._connections.get(thread)
        if not (known and known.in_transaction):
            if self._opened_at.get(thread) != (mark := self.commit_mark()):
                self._connections.pop(thread, None)
            self._opened_at[thread] = mark
        return super()._connection()

    def _connect(self) -> sqlite3.Connection:
        connection = self._connect_to_file()
        upgrade = list(statements_from(connection.execute("PRAGMA user_version").fetchone()[0]))
        if upgrade:
            # An older format cannot be migrated where it is, so a copy in memory is.
            with closing(connection) as file:
                connection = _open(":memory:")
                file.backup(connection)
            for statement in upgrade:
                connection.execute(statement)
        connection.execute("PRAGMA temp_store = MEMORY")
        connection.execute("PRAGMA query_only = ON")
        return connection

    def _connect_to_file(self) -> sqlite3.Connection:
        """Open the file without creating anything beside it.

        SQLite reads the write-ahead log through an index file, which it cannot create here.
        """
        address = f"{self.path.as_uri()}?mode=ro"
        if not self._log.exists():
            return _open(f"{address}&immutable=1")
        if self.path.with_name(f"{self.path.name}-shm").exists():
            return _open(address)
        # A connection that has the file to itself keeps that index in memory.
        connection = _open(f"{address}&vfs={'win32' if os.name == 'nt' else 'unix'}-none")
        connection.execute("PRAGMA locking_mode = EXCLUSIVE")
        return connection


def _open(address: str) -> sqlite3.Connection:
    connection = sqlite3.connect(address, uri=True, isolation_level=None, check_same_thread=False)
    connection.row_factory = sqlite3.Row
    return connection
