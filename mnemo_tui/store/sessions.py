"""Rows of `injections` and `session_flags`: what hooks know about an agent's session."""

from collections.abc import Iterable
from datetime import datetime
from typing import Literal

from mnemo_tui.core.times import stamp
from mnemo_tui.store.database import Database

Flag = Literal["muted", "compacted"]


def listener(session: str, subagent: str) -> str:
    """The key under which a context's deliveries are noted. A subagent has one of its own."""
    return f"{session}/{subagent}" if subagent else session


def briefed(listener: str) -> str:
    """The key under which a context's brief is noted, apart from all else that it is told."""
    return f"{listener}#brief"


def told(db: Database, session: str) -> set[int]:
    """The memories that the session has been given, unless they were reworded since."""
    return set(
        db.column(
            "SELECT memory_id FROM injections JOIN memories ON id = memory_id"
            " WHERE injections.session = ? AND updated_at <= at",
            [session],
        )
    )


def note_told(db: Database, session: str, ids: Iterable[int], at: datetime) -> None:
    db.run_many(
        "REPLACE INTO injections SELECT ?, id, max(?, updated_at) FROM memories WHERE id = ?",
        [(session, stamp(at), each) for each in ids],
    )


def clear_told(db: Database, session: str) -> None:
    db.run("DELETE FROM injections WHERE session IN (?, ?)", [session, briefed(session)])
    db.run("DELETE FROM tried_anchors WHERE listener = ?", [session])


def has_flag(db: Database, session: str, flag: Flag) -> bool:
    sql = "SELECT 1 FROM session_flags WHERE session = ? AND flag = ?"
    return db.row(sql, [session, flag]) is not None


def set_flag(db: Database, session: str, flag: Flag, at: datetime) -> None:
    db.run("REPLACE INTO session_flags VALUES (?, ?, ?)", [session, flag, stamp(at)])


def clear_flag(db: Database, session: str, flag: Flag) -> None:
    db.run("DELETE FROM session_flags WHERE session = ? AND flag = ?", [session, flag])


def any_reminder(db: Database) -> bool:
    """Whether there is one at all, which a hook can ask without loading what a reminder is."""
    return db.row("SELECT 1 FROM reminders LIMIT 1") is not None


def drop_before(db: Database, moment: datetime) -> None:
    for table in ("injections", "session_flags", "tried_anchors"):
        db.run(f"DELETE FROM {table} WHERE at < ?", [stamp(moment)])
