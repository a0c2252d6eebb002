"""Rows of `links`, and each link's agreed, absent and ignored bullets."""

import json
import sqlite3
from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from mnemo_tui.core.filesync.bullets import Version
from mnemo_tui.core.filesync.left_out import Absent
from mnemo_tui.core.filesync.link import Link, OriginalContent, Position
from mnemo_tui.core.filesync.sightings import Sighting
from mnemo_tui.core.model.choices import Category
from mnemo_tui.store.database import Database

_PLAIN_FIELDS = ("scope", "skill", "found_block", "text_base", "file_digest", "store_digest")
_FLAGS = {"stays_global": "stays_global", "placed": "placed", "left_by_git": "resting"}
"""Each field's column."""


def all_links(db: Database) -> list[Link]:
    return [_link(row) for row in db.rows("SELECT * FROM links ORDER BY id")]


def any_exist(db: Database) -> bool:
    return db.row("SELECT 1 FROM links LIMIT 1") is not None


def exists(db: Database, link_id: int) -> bool:
    return db.row("SELECT 1 FROM links WHERE id = ?", [link_id]) is not None


def get(db: Database, link_id: int) -> Link:
    [row] = db.rows("SELECT * FROM links WHERE id = ?", [link_id])
    return _link(row)


def insert(db: Database, link: Link) -> Link:
    return replace(link, id=db.insert("links", _columns(link)))


def update(db: Database, link: Link) -> None:
    # The project may have been renamed since the link was read.
    columns = {name: value for name, value in _columns(link).items() if name != "scope"}
    db.update("links", link.id, columns)


def set_scope(db: Database, link_id: int, scope: str) -> None:
    db.run("UPDATE links SET scope = ? WHERE id = ?", [scope, link_id])


def delete(db: Database, link_id: int) -> None:
    db.run("DELETE FROM links WHERE id = ?", [link_id])


def agreed(db: Database, link_id: int) -> dict[int, Version]:
    rows = db.rows("SELECT * FROM agreed_bullets WHERE link_id = ? ORDER BY memory_id", [link_id])
    return {row["memory_id"]: Version(row["text"], Category(row["category"])) for row in rows}


def agree(db: Database, link_id: int, versions: Mapping[int, Version | None]) -> None:
    """Advance the base for these memories. None takes one out of it."""
    for memory_id, version in versions.items():
        key = [link_id, memory_id]
        db.run("DELETE FROM agreed_bullets WHERE link_id = ? AND memory_id = ?", key)
        if version:
            db.run(
                "INSERT INTO agreed_bullets"
                " SELECT ?, id, coalesce(?, category), ? FROM memories WHERE id = ?",
                [link_id, version.category, version.text, memory_id],
            )


def absent(db: Database, link_id: int) -> dict[int, Absent]:
    rows = db.rows("SELECT * FROM absent_bullets WHERE link_id = ?", [link_id])
    return {
        row["memory_id"]: Absent(
            Version(row["text"], Category(row["category"])), bool(row["by_others"])
        )
        for row in rows
    }


def set_absent(db: Database, link_id: int, bullets: Mapping[int, Absent]) -> None:
    db.run("DELETE FROM absent_bullets WHERE link_id = ?", [link_id])
    db.run_many(
        "INSERT INTO absent_bullets"
        " SELECT ?, id, coalesce(?, category), ?, ? FROM memories WHERE id = ?",
        [
            (link_id, version.category, version.text, by_others, memory_id)
            for memory_id, (version, by_others) in bullets.items()
        ],
    )


def ignored(db: Database, link_id: int) -> frozenset[str]:
    return frozenset(db.column("SELECT digest FROM ignored_bullets WHERE link_id = ?", [link_id]))


def set_ignored(db: Database, link_id: int, digests: Iterable[str]) -> None:
    db.run("DELETE FROM ignored_bullets WHERE link_id = ?", [link_id])
    db.run_many("INSERT INTO ignored_bullets VALUES (?, ?)", [(link_id, each) for each in digests])


def copy_sightings(source: Database, target: Database) -> None:
    """The versions that a file has had stay true when the store goes back in time."""
    rows = source.rows("SELECT sightings, path FROM links")
    target.run_many("UPDATE links SET sightings = ? WHERE path = ?", [tuple(row) for row in rows])


def news_mark(db: Database) -> tuple[Any, ...]:
    """Make a mark that changes with every write that could matter to a file.

    Counting a use does not change it.
    """
    counters = db.column(
        "SELECT seq FROM sqlite_sequence"
        " WHERE name IN ('revisions', 'tombstones', 'text_versions', 'links') ORDER BY name"
    )
    return (*counters, *db.column("SELECT target FROM links ORDER BY id"))


def _columns(link: Link) -> dict[str, Any]:
    return {
        **{name: getattr(link, name) for name in (*_PLAIN_FIELDS, "found")},
        **{column: getattr(link, name) for name, column in _FLAGS.items()},
        "path": str(link.path),
        "target": str(link.target),
        "git_branch": link.position and link.position.branch,
        "git_commit": link.position and link.position.commit,
        "git_stashes": link.position and " ".join(link.position.stashes),
        "note_round": link.note_round,
        "sightings": json.dumps(link.sightings, default=sorted),
    }


def _link(row: sqlite3.Row) -> Link:
    flags: dict[str, Any] = {name: bool(row[column]) for name, column in _FLAGS.items()}
    return Link(
        **{name: row[name] for name in ("id", *_PLAIN_FIELDS)},
        **flags,
        path=Path(row["path"]),
        target=Path(row["target"]),
        found=OriginalContent(row["found"]),
        position=_position(row) if row["git_branch"] else None,
        note_round=row["note_round"] or "",
        sightings=tuple(
            Sighting(frozenset(bullets), prose, typed)
            for bullets, prose, typed in json.loads(row["sightings"] or "[]")
        ),
    )


def _position(row: sqlite3.Row) -> Position:
    return Position(row["git_branch"], row["git_commit"], tuple(row["git_stashes"].split()))
