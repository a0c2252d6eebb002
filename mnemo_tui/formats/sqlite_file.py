"""Another program's SQLite file."""

import shutil
import sqlite3
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from mnemo_tui.core.errors import InvalidError

SIGNATURE = b"SQLite format 3\0"

Rows = list[dict[str, Any]]


def table_names(data: bytes, log: Path) -> set[str]:
    with _opened(data, log) as connection:
        return _names(connection)


def read_tables(data: bytes, log: Path, names: Iterable[str]) -> dict[str, Rows]:
    """The rows of those tables that exist, with what still waits in the write-ahead log."""
    with _opened(data, log) as connection:
        return {
            name: [dict(row) for row in connection.execute(f"SELECT * FROM {name} ORDER BY rowid")]
            for name in _names(connection) & set(names)
        }


@contextmanager
def _opened(data: bytes, log: Path) -> Iterator[sqlite3.Connection]:
    """Open a copy: merely opening a database can change it and leave files beside it."""
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(folder, "copy.db")
        copy.write_bytes(data)
        if log.is_file():
            shutil.copyfile(log, f"{copy}-wal")
        try:
            with closing(sqlite3.connect(copy)) as connection:
                connection.row_factory = sqlite3.Row
                connection.text_factory = lambda raw: raw.decode(errors="surrogateescape")
                yield connection
        except sqlite3.DatabaseError as error:
            raise InvalidError(f"the database is damaged ({error})") from None


def _names(connection: sqlite3.Connection) -> set[str]:
    listing = connection.execute("SELECT name FROM sqlite_master WHERE type = 'table'")
    return {row["name"] for row in listing}
