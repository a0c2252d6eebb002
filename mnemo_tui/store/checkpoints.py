"""Rows of `checkpoints` and `checkpoint_items`."""

import sqlite3
from datetime import datetime

from mnemo_tui.core.checkpoint import LISTS, Checkpoint
from mnemo_tui.core.times import stamp
from mnemo_tui.store.database import Database

_ERASED = "[forgotten]"


def insert(db: Database, checkpoint: Checkpoint) -> bool:
    """Add the checkpoint unless its UUID is known, and say whether it was added."""
    if db.row("SELECT 1 FROM checkpoints WHERE uuid = ?", [checkpoint.uuid]):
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


def after(db: Database, last_id: int) -> dict[int, Checkpoint]:
    """What was added since the row `last_id`, by row id. Ids are never reused."""
    rows = db.rows("SELECT * FROM checkpoints WHERE id > ? ORDER BY id", [last_id])
    return {row["id"]: _from_row(db, row) for row in rows}


def recent(db: Database, scope: str, limit: int) -> list[Checkpoint]:
    """Newest first."""
    rows = db.rows(
        "SELECT * FROM checkpoints WHERE scope = ? ORDER BY created_at DESC, id DESC LIMIT ?",
        [scope, limit],
    )
    return [_from_row(db, row) for row in rows]


def erase_text(db: Database, text: str) -> None:
    """Take a forgotten text out of every checkpoint that quotes it."""
    for table, column in (("checkpoints", "summary"), ("checkpoint_items", "text")):
        db.run(
            f"UPDATE {table} SET {column} = replace({column}, :text, :erased)"
            f" WHERE instr({column}, :text)",
            {"text": text, "erased": _ERASED},
        )


def delete_scope(db: Database, scope: str) -> None:
    db.run("DELETE FROM checkpoints WHERE scope = ?", [scope])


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
