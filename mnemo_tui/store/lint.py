"""Dismissed findings, and links that lead nowhere."""

from datetime import datetime

from mnemo_tui.core.memory import Memory
from mnemo_tui.core.selection import Selection
from mnemo_tui.core.times import stamp
from mnemo_tui.store import selections
from mnemo_tui.store.database import Database
from mnemo_tui.store.memories import from_row


def dismiss(db: Database, key: str, now: datetime) -> None:
    db.run("INSERT OR IGNORE INTO dismissals VALUES (?, ?)", [key, stamp(now)])


def dismissed(db: Database) -> set[str]:
    return set(db.column("SELECT key FROM dismissals"))


def orphans(db: Database, selection: Selection) -> list[Memory]:
    """The memories whose successor, or else whose source, does not exist."""
    condition, parameters = selections.where(selection)
    link = "coalesce(successor, derived_from)"
    rows = db.rows(
        f"SELECT * FROM memories WHERE {link} IS NOT NULL AND {condition}"
        f" AND {link} NOT IN (SELECT uuid FROM memories)",
        parameters,
    )
    return [from_row(row) for row in rows]
