"""Brings a database up to this version's schema.

Each folder under `schema/` is one migration: its number is the version it leads to, and its SQL
files run in order of name. A released migration is never edited.
"""

import sqlite3
from collections.abc import Iterator
from pathlib import Path

from mnemo_tui.core.errors import StoreError
from mnemo_tui.store.database import Database, damaged

SCHEMA = Path(__file__).with_name("schema")
APPLICATION_ID = int.from_bytes(b"MNMO")


def migrate(db: Database, backups: Path | None, schema: Path = SCHEMA) -> None:
    """Bring a database to the newest format.

    A database that has to change is first copied into `backups`, if given.
    """
    steps = _steps(schema)
    # A newer mnemo may migrate the store while this process is still running.
    db.before_write = lambda: _checked_version(db, len(steps))
    if _checked_version(db, len(steps)) == len(steps):
        return
    with db.write():
        # Another process may have migrated while this one waited for the lock.
        version = _checked_version(db, len(steps))
        if backups and 0 < version < len(steps):
            db.copy_to(backups / f"before-format-{len(steps)}.db")
        for statement in statements_from(version, schema):
            db.run(statement)


def statements_from(version: int, schema: Path = SCHEMA) -> Iterator[str]:
    """The SQL that leads from a format to the newest, which is none for the newest."""
    steps = _steps(schema)
    for reached, step in enumerate(steps[version:], version + 1):
        for script in sorted(step.glob("*.sql")):
            yield from _statements(script)
        yield f"PRAGMA application_id = {APPLICATION_ID}"
        yield f"PRAGMA user_version = {reached}"


def refuse_emptied(path: Path, backups: Path) -> None:
    """Refuse a database file that has been emptied.

    SQLite takes an empty file for a new database, but one with backups once held data.
    """
    if path.exists() and not path.stat().st_size and any(backups.glob("*.db")):
        raise damaged(path, "the file is empty")


def _steps(schema: Path) -> list[Path]:
    return sorted(folder for folder in schema.iterdir() if folder.name.isdigit())


def _checked_version(db: Database, newest: int) -> int:
    with db.read():
        version: int = db.value("PRAGMA user_version")
        is_ours = db.value("PRAGMA application_id") == APPLICATION_ID
        if not is_ours and db.value("SELECT count(*) FROM sqlite_master"):
            raise StoreError(f"{db.path} is another program's database; move it or set MNEMO_HOME")
    if version > newest:
        raise StoreError(
            f"{db.path} has format {version}, from a newer mnemo; this one reads up to format "
            f"{newest}. Upgrade mnemo to open it"
        )
    return version


def _statements(script: Path) -> Iterator[str]:
    # `executescript` would commit the open transaction.
    statement = ""
    for line in script.read_text(encoding="utf-8").splitlines(keepends=True):
        statement += line
        if sqlite3.complete_statement(statement):
            yield statement
            statement = ""
