"""Dismissed findings, and the links of a memory that lint looks at."""

from collections.abc import Iterable
from datetime import datetime

from mnemo_tui.core.model.memory import Memory
from mnemo_tui.core.model.selection import Selection
from mnemo_tui.core.times import stamp
from mnemo_tui.store import selections
from mnemo_tui.store.database import IN_LIST, Database, as_list
from mnemo_tui.store.memories import COLUMNS, from_row


def dismiss(db: Database, key: str, now: datetime) -> None:
    db.run("INSERT OR IGNORE INTO dismissals VALUES (?, ?)", [key, stamp(now)])


def reopen(db: Database, key: str) -> None:
    db.run("DELETE FROM dismissals WHERE key = ?", [key])


def dismissed(db: Database) -> set[str]:
    return set(db.column("SELECT key FROM dismissals"))


def subjects(db: Database, ids: Iterable[int]) -> dict[int, int]:
    """The entity of each memory that is an observation."""
    sql = f"SELECT memory_id, min(entity_id) FROM observations WHERE memory_id {IN_LIST} GROUP BY 1"
    return {row[0]: row[1] for row in db.rows(sql, [as_list(ids)])}


def orphans(db: Database, selection: Selection) -> list[Memory]:
    """The memories whose successor, or else whose source, does not exist."""
    condition, parameters = selections.where(selection)
    link = "coalesce(successor, derived_from)"
    rows = db.rows(
        f"SELECT {COLUMNS} FROM memories WHERE {link} IS NOT NULL AND {condition}"
        f" AND {link} NOT IN (SELECT uuid FROM memories)",
        parameters,
    )
    return [from_row(row) for row in rows]
