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
    """List all checkpoints, oldest first."""
    rows = db.rows("SELECT * FROM checkpoints ORDER BY created_at, id")
    return [_from_row(db, row) for row in rows]


def by_uuid(db: Database, uuid: str) -> Checkpoint | None:
    row = db.row("SELECT * FROM checkpoints WHERE uuid = ?", [uuid])
    return _from_row(db, row) if row else None


def recent(db: Database, scope: str, limit: int) -> list[Checkpoint]:
    return _newest_first(db, "scope = ?", [scope], limit)


def latest_on_branch(db: Database, scope: str, branch: str | None) -> Checkpoint | None:
    """Find a branch's latest checkpoint. One that names no branch belongs to every branch."""
    condition = "scope = ? AND (branch IS NULL OR branch = ?)"
    return next(iter(_newest_first(db, condition, [scope, branch], 1)), None)


def latest_off_branch(db: Database, scope: str, branch: str | None) -> Checkpoint | None:
    condition = "scope = ? AND branch IS NOT NULL AND branch IS NOT ?"
    return next(iter(_newest_first(db, condition, [scope, branch], 1)), None)


def of_session(db: Database, session: str) -> list[Checkpoint]:
    return _newest_first(db, "session = ?", [session], -1)


def delete(db: Database, uuid: str) -> None:
    db.run("DELETE FROM checkpoints WHERE uuid = ?", [uuid])


def _newest_first(
    db: Database, condition: str, values: list[str | None], limit: int
) -> list[Checkpoint]:
    sql = f"SELECT * FROM checkpoints WHERE {condition} ORDER BY created_at DESC, id DESC LIMIT ?"
    return [_from_row(db, row) for row in db.rows(sql, [*values, limit])]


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
        branch=row["branch"],
        created_at=datetime.fromisoformat(row["created_at"]),
        summary=row["summary"],
        **lists,
    )
