"""Rows of `buffered_prompts`."""

from collections.abc import Iterable
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from mnemo_tui.core.times import stamp
from mnemo_tui.store.database import IN_LIST, Database, as_list


class BufferedPrompt(NamedTuple):
    id: int
    agent: str
    folder: Path
    at: datetime
    text: str


def add(db: Database, session: str, agent: str, folder: Path, at: datetime, text: str) -> None:
    db.insert(
        "buffered_prompts",
        {"session": session, "agent": agent, "folder": str(folder), "at": stamp(at), "text": text},
    )


def of_session(db: Database, session: str) -> list[BufferedPrompt]:
    """List a session's buffered prompts, oldest first."""
    rows = db.rows("SELECT * FROM buffered_prompts WHERE session = ? ORDER BY id", [session])
    return [
        BufferedPrompt(
            row["id"],
            row["agent"],
            Path(row["folder"]),
            datetime.fromisoformat(row["at"]),
            row["text"],
        )
        for row in rows
    ]


def sessions_begun_before(db: Database, moment: datetime) -> list[str]:
    return db.column("SELECT DISTINCT session FROM buffered_prompts WHERE at < ?", [stamp(moment)])


def delete(db: Database, prompts: Iterable[BufferedPrompt]) -> None:
    ids = as_list(each.id for each in prompts)
    db.run(f"DELETE FROM buffered_prompts WHERE id {IN_LIST}", [ids])
