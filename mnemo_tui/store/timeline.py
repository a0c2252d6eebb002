"""Memories counted by narrative period and event."""

from datetime import datetime
from typing import NamedTuple

from mnemo_tui.core.model.selection import Selection
from mnemo_tui.store.database import Database
from mnemo_tui.store.selections import where


class Event(NamedTuple):
    period: str
    name: str
    began_at: datetime
    size: int


def events(db: Database, selection: Selection) -> list[Event]:
    """List the events of the selected memories, newest first."""
    condition, parameters = where(selection)
    rows = db.rows(
        f"SELECT period, event, min(created_at), count(*) FROM memories WHERE {condition}"
        " GROUP BY period, event ORDER BY 3 DESC, event",
        parameters,
    )
    return [Event(row[0], row[1], datetime.fromisoformat(row[2]), row[3]) for row in rows]
