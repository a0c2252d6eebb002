"""Rows of `reminders`."""

import sqlite3
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from mnemo_tui.core.reminders.reminder import Reminder, ReminderSource, ReminderStatus
from mnemo_tui.store.columns import optional_time, to_column
from mnemo_tui.store.database import IN_LIST, Database, as_list


def get(db: Database, reminder_id: int) -> Reminder | None:
    return next(iter(_where(db, f"id {IN_LIST}", as_list([reminder_id]))), None)


def find(
    db: Database,
    scopes: Iterable[str] | None = None,
    statuses: Iterable[ReminderStatus] = ReminderStatus,
) -> list[Reminder]:
    """List the reminders of these scopes and statuses, oldest first. None means every scope."""
    if scopes is None:
        return _where(db, f"status {IN_LIST}", as_list(statuses))
    return _where(db, f"status {IN_LIST} AND scope {IN_LIST}", as_list(statuses), as_list(scopes))


def portable(db: Database) -> list[Reminder]:
    """Those that an export carries, oldest first. Predictions are made anew from their signals."""
    return _where(db, "subject IS NULL OR (accepted_at IS NOT NULL AND memory_id IS NULL)")


def insert(db: Database, reminder: Reminder) -> bool:
    """Add a reminder from another store unless it is known, and say whether it was added."""
    if _where(db, "uuid = ?", reminder.uuid) or predicted_like(db, reminder):
        return False
    save(db, replace(reminder, id=0, memory_id=None))
    return True


def predicted_like(db: Database, prediction: Reminder) -> Reminder | None:
    """The earlier prediction on the same subject, whatever became of it."""
    key = (prediction.scope, prediction.source, prediction.subject)
    return next(iter(_where(db, "scope = ? AND source = ? AND subject = ?", *key)), None)


def save(db: Database, reminder: Reminder) -> Reminder:
    """Update a reminder, or add one that has no id yet."""
    from uuid import uuid4  # Slow to import, and most prompts save nothing.

    reminder = replace(reminder, uuid=reminder.uuid or str(uuid4()))
    columns = {
        f'"{name}"': to_column(value) for name, value in vars(reminder).items() if name != "id"
    }
    if not reminder.id:
        return replace(reminder, id=db.insert("reminders", columns))
    db.update("reminders", reminder.id, columns)
    return reminder


def delete(db: Database, ids: Iterable[int]) -> None:
    db.run(f"DELETE FROM reminders WHERE id {IN_LIST}", [as_list(ids)])


def _where(db: Database, condition: str, *parameters: object) -> list[Reminder]:
    rows = db.rows(f"SELECT * FROM reminders WHERE {condition} ORDER BY id", parameters)
    return [_reminder(row) for row in rows]


def _reminder(row: sqlite3.Row) -> Reminder:
    values: dict[str, Any] = dict(row)
    values |= {name: optional_time(row[name]) for name in values if name.endswith("_at")}
    values |= {"status": ReminderStatus(row["status"]), "source": ReminderSource(row["source"])}
    return Reminder(**values)
