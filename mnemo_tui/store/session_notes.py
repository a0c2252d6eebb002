"""Rows of `sessions`, `turns` and `edited_files`, of which a session's note is made."""

import sqlite3
from collections.abc import Iterable
from datetime import datetime

from mnemo_tui.core.sessions.note import Session, Turn, TurnKind
from mnemo_tui.core.times import stamp
from mnemo_tui.store.database import IN_LIST, Database, as_list

_COLUMNS = "id, agent, scope, folder, branch, started_at, active_at, ended_at, continues"
_TIMES = ("started_at", "active_at", "ended_at")
_LATEST_FIRST = "ORDER BY active_at DESC, rowid DESC"


def save(db: Database, session: Session) -> None:
    values = vars(session) | {
        name: stamp(moment) for name in _TIMES if (moment := getattr(session, name))
    }
    db.run(
        f"INSERT INTO sessions ({', '.join(values)}) VALUES (:{', :'.join(values)})"
        f" ON CONFLICT (id) DO UPDATE SET {', '.join(f'{name} = :{name}' for name in values)}",
        values,
    )


def get(db: Database, session: str) -> Session | None:
    row = db.row(f"SELECT {_COLUMNS} FROM sessions WHERE id = ?", [session])
    return _session(row) if row else None


def find(
    db: Database,
    *,
    scope: str | None = None,
    agent: str | None = None,
    branch: str | None = None,
    prefix: str = "",
    limit: int = -1,
) -> list[Session]:
    """List the matching sessions, the most recently active first."""
    given = {"scope": scope, "agent": agent, "branch": branch}
    equal = "".join(f" AND {name} = :{name}" for name, value in given.items() if value)
    rows = db.rows(
        f"SELECT {_COLUMNS} FROM sessions WHERE substr(id, 1, length(:prefix)) = :prefix{equal}"
        f" {_LATEST_FIRST} LIMIT :limit",
        given | {"prefix": prefix, "limit": limit},
    )
    return list(map(_session, rows))


def with_notes(db: Database, scope: str, active_since: datetime, limit: int) -> list[Session]:
    """List a scope's sessions that took a request, edited or were compacted, the latest first."""
    rows = db.rows(
        f"SELECT {_COLUMNS} FROM sessions WHERE scope = ? AND active_at >= ? AND (summary != ''"
        " OR EXISTS (SELECT 1 FROM turns WHERE session = sessions.id AND kind IN (?, ?))"
        " OR EXISTS (SELECT 1 FROM edited_files WHERE session = sessions.id))"
        f" {_LATEST_FIRST} LIMIT ?",
        [scope, stamp(active_since), TurnKind.TASK, TurnKind.QUESTION, limit],
    )
    return list(map(_session, rows))


def undistilled(db: Database, active_since: datetime) -> list[Session]:
    """The sessions with an answer that no language model has read, the latest first."""
    rows = db.rows(
        f"SELECT {_COLUMNS} FROM sessions WHERE active_at >= ? AND EXISTS (SELECT 1 FROM turns"
        f" WHERE session = sessions.id AND turns.id > distilled AND answer != '') {_LATEST_FIRST}",
        [stamp(active_since)],
    )
    return list(map(_session, rows))


def last_distilled(db: Database, session: str) -> int:
    return db.value("SELECT distilled FROM sessions WHERE id = ?", [session]) or 0


def set_distilled(db: Database, session: str, turn_id: int) -> None:
    db.run("UPDATE sessions SET distilled = ? WHERE id = ?", [turn_id, session])


def drop_idle_since(db: Database, moment: datetime) -> None:
    """Delete the sessions that have been idle since a moment.

    A session that is resumed for months loses its older parts all the same.
    """
    db.run("DELETE FROM sessions WHERE active_at < ?", [stamp(moment)])
    for table in ("deliveries", "turns", "edited_files"):
        db.run(
            f"DELETE FROM {table} WHERE at < ?1"
            " AND session IN (SELECT id FROM sessions WHERE started_at < ?1)",
            [stamp(moment)],
        )


def summary(db: Database, session: str) -> str:
    return db.value("SELECT summary FROM sessions WHERE id = ?", [session]) or ""


def set_summary(db: Database, session: str, text: str) -> None:
    db.run("UPDATE sessions SET summary = ? WHERE id = ?", [text, session])


def turns(db: Database, session: str) -> list[Turn]:
    """List a session's turns, oldest first."""
    rows = db.rows("SELECT * FROM turns WHERE session = ? ORDER BY id", [session])
    return list(map(_turn, rows))


def last_turn(db: Database, session: str) -> Turn | None:
    row = db.row("SELECT * FROM turns WHERE session = ? ORDER BY id DESC LIMIT 1", [session])
    return _turn(row) if row else None


def add_turn(db: Database, session: str, at: datetime, kind: TurnKind, prompt: str) -> int:
    return db.insert("turns", {"session": session, "at": stamp(at), "kind": kind, "prompt": prompt})


def set_answer(db: Database, turn_id: int, answer: str) -> None:
    db.run("UPDATE turns SET answer = ? WHERE id = ?", [answer, turn_id])


def withhold(db: Database, session: str, turn_ids: Iterable[int]) -> None:
    """Erase the words of these turns, and the summary, which may retell them."""
    ids = as_list(turn_ids)
    db.run(
        f"UPDATE turns SET kind = ?, prompt = '', answer = '' WHERE id {IN_LIST}",
        [TurnKind.WITHHELD, ids],
    )
    db.run(
        f"UPDATE deliveries SET \"trigger\" = '' WHERE moment != 'file' AND turn {IN_LIST}", [ids]
    )
    set_summary(db, session, "")


def edits(db: Database, session: str) -> dict[str, datetime]:
    """When each file was last edited, the latest first."""
    rows = db.rows("SELECT * FROM edited_files WHERE session = ? ORDER BY rowid DESC", [session])
    return {row["path"]: datetime.fromisoformat(row["at"]) for row in rows}


def add_edits(db: Database, session: str, paths: Iterable[str], at: datetime) -> None:
    batch = [(session, path, stamp(at)) for path in paths]
    db.run_many("REPLACE INTO edited_files VALUES (?, ?, ?)", batch)


def clear_edits(db: Database, session: str) -> None:
    db.run("DELETE FROM edited_files WHERE session = ?", [session])


def _session(row: sqlite3.Row) -> Session:
    values = dict(row)
    values.update({name: datetime.fromisoformat(row[name]) for name in _TIMES if row[name]})
    return Session(**values)


def _turn(row: sqlite3.Row) -> Turn:
    at = datetime.fromisoformat(row["at"])
    return Turn(row["id"], at, TurnKind(row["kind"]), row["prompt"], row["answer"])
