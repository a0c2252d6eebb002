"""Rows of `scopes` and `project_keys`."""

import json
import os
from collections import defaultdict
from pathlib import Path

from mnemo_tui.core.model.choices import GLOBAL
from mnemo_tui.core.model.project import Project
from mnemo_tui.store.database import IN_LIST, Database, as_list

_KINDS = ("remotes", "root_commits", "paths")


def all_projects(db: Database) -> list[Project]:
    """List all projects, oldest first."""
    keys: dict[tuple[str, str], list[str]] = defaultdict(list)
    for row in db.rows("SELECT * FROM project_keys ORDER BY rowid"):
        keys[row["scope"], row["kind"]].append(row["value"])
    names = db.column("SELECT name FROM scopes WHERE name != ? ORDER BY rowid", [GLOBAL])
    return [Project(name, *(tuple(keys[name, kind]) for kind in _KINDS)) for name in names]


def scope_exists(db: Database, name: str) -> bool:
    return db.row("SELECT 1 FROM scopes WHERE name = ?", [name]) is not None


def save(db: Database, project: Project) -> None:
    """Create the project if it is new, and add its keys to those it has."""
    db.run("INSERT OR IGNORE INTO scopes VALUES (?)", [project.name])
    db.run_many(
        "INSERT OR IGNORE INTO project_keys VALUES (?, ?, ?)",
        [(project.name, kind, value) for kind in _KINDS for value in getattr(project, kind)],
    )


def release_path(db: Database, path: str) -> None:
    db.run("DELETE FROM project_keys WHERE kind = 'paths' AND value = ?", [path])


def rename(db: Database, old: str, new: str) -> None:
    db.run("UPDATE scopes SET name = ? WHERE name = ?", [new, old])


def merge(db: Database, source: str, target: str) -> None:
    """Move all that refers to `source`, in any table, over to `target`, and drop `source`."""
    for table, column in _scope_columns(db):
        db.run(f"UPDATE OR REPLACE {table} SET {column} = ? WHERE {column} = ?", [target, source])
    db.run("DELETE FROM scopes WHERE name = ?", [source])


def split(db: Database, source: str, parted: Project, folder: Path) -> None:
    """Move a checkout to another project, with the memories and linked files from there."""
    release_path(db, str(folder))
    sql = f"DELETE FROM project_keys WHERE scope = ? AND kind = 'remotes' AND value {IN_LIST}"
    db.run(sql, [source, as_list(parted.remotes)])
    save(db, parted)
    names = {
        "source": source,
        "target": parted.name,
        "folder": str(folder),
        "below": f"{folder}{os.sep}",
    }
    written_there = "SELECT id FROM memories WHERE source_folder = :folder"
    for table, column, condition in (
        ("revisions", "scope", f"memory_id IN ({written_there})"),
        ("memories", "scope", "source_folder = :folder"),
        ("memories", "source_project", "source_folder = :folder"),
        ("links", "scope", "instr(path, :below) = 1"),
    ):
        db.run(
            f"UPDATE {table} SET {column} = :target WHERE {column} = :source AND {condition}", names
        )


def size(db: Database, name: str) -> int:
    """Count a project's active memories."""
    return int(
        db.value("SELECT count(*) FROM memories WHERE status = 'active' AND scope = ?", [name])
    )


def checkout(db: Database, root: Path, stamp: str) -> tuple[dict[str, str], str | None] | None:
    """A work tree's remotes and root commit, if they were noted under this stamp."""
    sql = "SELECT remotes, root_commit FROM checkouts WHERE root = ? AND stamp = ?"
    row = db.row(sql, [ascii(str(root)), stamp])
    return (json.loads(row[0]), row[1]) if row else None


def put_checkout(
    db: Database, root: Path, stamp: str, remotes: dict[str, str], root_commit: str | None
) -> None:
    values = [ascii(str(root)), stamp, json.dumps(remotes), root_commit]
    db.run("REPLACE INTO checkouts VALUES (?, ?, ?, ?)", values)


def _scope_columns(db: Database) -> list[tuple[str, str]]:
    rows = db.rows(
        'SELECT tables.name, keys."from" FROM sqlite_master AS tables,'
        " pragma_foreign_key_list(tables.name) AS keys"
        " WHERE tables.type = 'table' AND keys.\"table\" = 'scopes'"
    )
    return [(row[0], row[1]) for row in rows]
