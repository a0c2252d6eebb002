"""Rows of `revisions`, and of the `changes` that group them."""

import sqlite3
from datetime import datetime

from mnemo_tui.core.model.memory import State
from mnemo_tui.core.model.revision import DISMISS, FORGET, UNDO, Change, Revision
from mnemo_tui.core.times import stamp
from mnemo_tui.store.columns import state_columns, state_values, to_column
from mnemo_tui.store.database import Database

_FIELDS = ("uuid", "parent", "merged", "action", "author")


def from_row(row: sqlite3.Row) -> Revision:
    return Revision(
        **{name: row[name] for name in _FIELDS},
        at=datetime.fromisoformat(row["at"]),
        state=State(**state_values(row)),
    )


def append(db: Database, memory_id: int, change_id: int, revision: Revision) -> None:
    own = {name: to_column(getattr(revision, name)) for name in (*_FIELDS, "at")}
    links = {"memory_id": memory_id, "change_id": change_id}
    db.insert("revisions", own | links | state_columns(revision.state))


def of_memory(db: Database, memory_id: int) -> list[Revision]:
    """List a memory's revisions, oldest first; the last one is the current state."""
    rows = db.rows("SELECT * FROM revisions WHERE memory_id = ? ORDER BY id", [memory_id])
    return [from_row(row) for row in rows]


def exists(db: Database, uuid: str) -> bool:
    return db.row("SELECT 1 FROM revisions WHERE uuid = ?", [uuid]) is not None


def around_change(
    db: Database, change_id: int, memory_id: int
) -> tuple[State | None, State] | None:
    """A memory's state before and after a change; None before it if the change created it."""
    rows = db.rows("SELECT * FROM revisions WHERE memory_id = ? ORDER BY id", [memory_id])
    inside = [place for place, row in enumerate(rows) if row["change_id"] == change_id]
    if not inside:
        return None
    before = from_row(rows[inside[0] - 1]).state if inside[0] else None
    return before, from_row(rows[inside[-1]]).state


def open_change(db: Database, at: datetime, author: str, action: str, note: str) -> int:
    return db.insert("changes", {"at": stamp(at), "author": author, "action": action, "note": note})


def mark_undone(db: Database, change_id: int) -> None:
    db.run("UPDATE changes SET undone = 1 WHERE id = ?", [change_id])


def activity(db: Database, *, limit: int, author: str | None = None) -> list[Change]:
    """The latest changes, newest first."""
    rows = db.rows(
        "SELECT * FROM changes WHERE :author IS NULL OR instr(author || ':', :author || ':') = 1"
        " ORDER BY id DESC LIMIT :limit",
        {"author": author, "limit": limit},
    )
    return [_change(db, row) for row in rows]


def change(db: Database, change_id: int) -> Change | None:
    row = db.row("SELECT * FROM changes WHERE id = ?", [change_id])
    return _change(db, row) if row else None


def last_standing_change(db: Database, author: str | None) -> Change | None:
    """The latest change to memories, or dismissal, that is not an undo and was not undone."""
    row = db.row(
        "SELECT * FROM changes WHERE NOT undone AND action != :undo"
        " AND author = coalesce(:author, author)"
        " AND (action IN (:forget, :dismiss)"
        " OR EXISTS (SELECT 1 FROM revisions WHERE change_id = changes.id))"
        " ORDER BY id DESC LIMIT 1",
        {"undo": UNDO, "forget": FORGET, "dismiss": DISMISS, "author": author},
    )
    return _change(db, row) if row else None


def _change(db: Database, row: sqlite3.Row) -> Change:
    ids = db.column("SELECT DISTINCT memory_id FROM revisions WHERE change_id = ?", [row["id"]])
    at = datetime.fromisoformat(row["at"])
    return Change(
        row["id"], at, row["author"], row["action"], row["note"], bool(row["undone"]), tuple(ids)
    )
