"""Rows of `checkpoints` and `checkpoint_items`."""

import sqlite3
from datetime import datetime

from mnemo_tui.core.model.checkpoint import LISTS, Checkpoint
from mnemo_tui.core.times import stamp
from mnemo_tui.store.database import Database


def insert(db: Database, checkpoint: Checkpoint) -> bool:
    """Add the checkpoint unless its UUID is known, and say whether it was added."""
    if by_uuid(db, checkpoint.uuid):
        return False
    columns = {name: value for name, value in vars(checkpoint).items() if name not in LISTS}
    row_id = db.insert("checkpoints", columns | {"created_at": stamp(checkpoint.created_at)})
    db.run_many(
        "INSERT INTO checkpoint_items (checkpoint_id, list, text) VALUES (?, ?, ?)",
        [(row_id, name, text) for name in LISTS for text in getattr(checkpoint, name)],
    )
    return True


def all_checkpoints(db: Database) -> list[Checkpoint]:
    """Oldest first."""
    rows = db.rows("SELECT * FROM checkpoints ORDER BY created_at, id")
    return [_from_row(db, row) for row in rows]


def by_uuid(db: Database, uuid: str) -> Checkpoint | None:
    row = db.row("SELECT * FROM checkpoints WHERE uuid = ?", [uuid])
    return _from_row(db, row) if row else None


def recent(db: Database, scope: str, limit: int) -> list[Checkpoint]:
    """Newest first."""
    rows = db.rows(
        "SELECT * FROM checkpoints WHERE scope = ? ORDER BY created_at DESC, id DESC LIMIT ?",
        [scope, limit],
    )
    return [_from_row(db, row) for row in rows]


def delete(db: Database, uuid: str) -> None:
    db.run("DELETE FROM checkpoints WHERE uuid = ?", [uuid])


def _from_row(db: Database, row: sqlite3.Row) -> Checkpoint:
    items = db.rows(
        "SELECT list, text FROM checkpoint_items WHERE checkpoint_id = ? ORDER BY id", [row["id"]]
    )
    lists = {name: tuple(each["text"] for each in items if each["list"] == name) for name in LISTS}
    return Checkpoint(
        uuid=row["uuid"],
        scope=row["scope"],
        author=row["author"],
        session=row["session"],
        created_at=datetime.fromisoformat(row["created_at"]),
        summary=row["summary"],
        **lists,
    )
