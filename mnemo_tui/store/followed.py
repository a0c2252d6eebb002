"""Rows of the followed files, of their copies in each work tree, and of their lines."""

import json
import os
import sqlite3
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from mnemo_tui.store.database import Database

_FOLLOWED = "id, project, name, is_folder, scope, change_id"
_LINE = "followed_id, key, wording_key, context_length, memory_id, is_removed"


class Followed(NamedTuple):
    """A file or a folder. It is the same one in every clone and worktree of its project."""

    id: int
    project: str
    """Global, if it lies in none."""
    name: str
    """Its path from the project's root, or else in full."""
    is_folder: bool
    scope: str | None
    """The scope that the import was given."""
    change_id: int | None
    """The import, if that wrote anything."""


class Copy(NamedTuple):
    """Where a followed file lies in one work tree."""

    followed_id: int
    path: Path
    stamp: str
    """Changes whenever the file is written."""
    trouble: str = ""
    """Why the file, or a part of it, was not taken."""


class Sighting(NamedTuple):
    """A copy as it was last read on one branch."""

    branch: str
    commit: str
    stashes: Sequence[str]
    keys: Sequence[str]
    """Of its lines, in their order."""


class Line(NamedTuple):
    """Ties a statement in a file to its memory."""

    followed_id: int
    key: str
    wording_key: str
    """The key of its words without their headings."""
    context_length: int
    """How much of the memory's text the headings take."""
    memory_id: int | None
    """None once the memory is forgotten."""
    is_removed: bool = False


def key_of(text: str) -> str:
    """Make a digest by which a line is known again without a copy of its text."""
    from hashlib import blake2b

    return blake2b(text.encode(errors="replace"), digest_size=8).hexdigest()


def all_followed(db: Database) -> list[Followed]:
    return [_followed(row) for row in db.rows(f"SELECT {_FOLLOWED} FROM still_followed")]


def find(db: Database, project: str, name: str) -> Followed | None:
    sql = f"SELECT {_FOLLOWED} FROM still_followed WHERE project = ? AND name = ?"
    row = db.row(sql, [project, name])
    return _followed(row) if row else None


def was_stopped(db: Database, project: str, name: str) -> bool:
    sql = "SELECT is_stopped FROM followed WHERE project = ? AND name = ?"
    return bool(db.value(sql, [project, name]))


def start(db: Database, followed: Followed) -> Followed:
    """Record it under a new id, in place of whatever was known of it."""
    db.run("DELETE FROM followed WHERE project = ? AND name = ?", [followed.project, followed.name])
    return followed._replace(id=db.insert("followed", followed._asdict() | {"id": None}))


def set_change(db: Database, followed_id: int, change_id: int | None) -> None:
    db.run("UPDATE followed SET change_id = ? WHERE id = ?", [change_id, followed_id])


def stop(db: Database, followed_id: int) -> None:
    """Stop following a file or folder.

    The row stays, or a followed folder would take the file up again.
    """
    db.run("UPDATE followed SET is_stopped = 1 WHERE id = ?", [followed_id])
    for table in ("followed_copies", "followed_lines"):
        db.run(f"DELETE FROM {table} WHERE followed_id = ?", [followed_id])


def copies(db: Database, followed_id: int | None = None) -> list[Copy]:
    """List the copies of one followed file, or of all."""
    sql = "SELECT followed_id, path, stamp, trouble FROM followed_copies"
    where, values = (" WHERE followed_id = ?", [followed_id]) if followed_id else ("", [])
    rows = db.rows(sql + where, values)
    return [Copy(row[0], Path(os.fsdecode(row[1])), row[2], row[3]) for row in rows]


def sightings(db: Database, copy: Copy) -> list[Sighting]:
    """List a copy's sightings, the latest last."""
    sql = "SELECT sightings FROM followed_copies WHERE followed_id = ? AND path = ?"
    listed = db.value(sql, [copy.followed_id, os.fsencode(copy.path)])
    return [Sighting(*each) for each in json.loads(listed or "[]")]


def put_copy(db: Database, copy: Copy, seen: Sequence[Sighting]) -> None:
    values = [copy.followed_id, os.fsencode(copy.path), copy.stamp, copy.trouble, json.dumps(seen)]
    db.run("INSERT OR REPLACE INTO followed_copies VALUES (?, ?, ?, ?, ?)", values)


def lines(db: Database, followed_id: int) -> list[Line]:
    sql = f"SELECT {_LINE} FROM followed_lines WHERE followed_id = ?"
    return [Line(*row) for row in db.rows(sql, [followed_id])]


def put_line(db: Database, line: Line) -> None:
    db.run(f"INSERT OR REPLACE INTO followed_lines ({_LINE}) VALUES (?, ?, ?, ?, ?, ?)", line)


def drop_line(db: Database, line: Line) -> None:
    sql = "DELETE FROM followed_lines WHERE followed_id = ? AND key = ?"
    db.run(sql, [line.followed_id, line.key])


def saying(db: Database, memory_id: int, text: str) -> list[Followed]:
    """The files that hold a memory, with just this text."""
    rows = db.rows(
        f"SELECT {_FOLLOWED} FROM followed_lines JOIN still_followed ON id = followed_id"
        " WHERE memory_id = ? AND key = ? AND NOT is_removed",
        [memory_id, key_of(text)],
    )
    return list(map(_followed, rows))


def count_memories(db: Database, followed_id: int) -> int:
    return int(
        db.value(
            "SELECT count(*) FROM followed_lines JOIN memories ON id = memory_id"
            " WHERE followed_id = ? AND NOT is_removed AND status = 'active'",
            [followed_id],
        )
    )


def _followed(row: sqlite3.Row) -> Followed:
    return Followed(*row)._replace(is_folder=bool(row["is_folder"]))
