"""Another program's SQLite file."""

import shutil
import sqlite3
import tempfile
from collections.abc import Iterable
from contextlib import closing
from pathlib import Path
from typing import Any

from mnemo_tui.core.errors import InvalidError

SIGNATURE = b"SQLite format 3\0"

Rows = list[dict[str, Any]]


def read_tables(data: bytes, log: Path, names: Iterable[str]) -> dict[str, Rows]:
    """The rows of those tables that exist, with what still waits in the write-ahead log.

    It works on a copy: merely opening a database can change it and leave files beside it.
    """
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(folder, "copy.db")
        copy.write_bytes(data)
        if log.is_file():
            shutil.copyfile(log, f"{copy}-wal")
        try:
            with closing(sqlite3.connect(copy)) as connection:
                return _tables(connection, names)
        except sqlite3.DatabaseError as error:
            raise InvalidError(f"the database is damaged ({error})") from None


def _tables(connection: sqlite3.Connection, names: Iterable[str]) -> dict[str, Rows]:
    connection.row_factory = sqlite3.Row
    connection.text_factory = lambda raw: raw.decode(errors="surrogateescape")
    listing = connection.execute("SELECT name FROM sqlite_master WHERE type = 'table'")
    return {
        name: [dict(row) for row in connection.execute(f"SELECT * FROM {name} ORDER BY rowid")]
        for name in {row["name"] for row in listing} & set(names)
    }
