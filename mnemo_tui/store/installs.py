"""Rows of `installed_parts`, `edited_configs` and `created_folders`."""

from collections.abc import Iterable
from pathlib import Path

from mnemo_tui.core.model.install_plan import EditedConfig, Part, PartKind
from mnemo_tui.store.database import Database


def parts(db: Database) -> list[Part]:
    """List the installed parts, in the order they were installed."""
    rows = db.rows("SELECT agent, project, kind, path FROM installed_parts ORDER BY rowid")
    return [
        Part(agent, Path(project) if project else None, PartKind(kind), Path(path))
        for agent, project, kind, path in rows
    ]


def add_part(db: Database, part: Part) -> None:
    db.run("INSERT OR IGNORE INTO installed_parts VALUES (?, ?, ?, ?)", _columns(part))


def delete_part(db: Database, part: Part) -> None:
    db.run(
        "DELETE FROM installed_parts WHERE (agent, project, kind, path) = (?, ?, ?, ?)",
        _columns(part),
    )


def edited(db: Database, path: Path) -> EditedConfig | None:
    row = db.row("SELECT * FROM edited_configs WHERE path = ?", [str(path)])
    return EditedConfig(row["backup"], bool(row["created"]), row["digest"]) if row else None


def put_edited(db: Database, path: Path, edit: EditedConfig) -> None:
    db.run(
        "REPLACE INTO edited_configs VALUES (?, ?, ?, ?)",
        [str(path), edit.backup, edit.created, edit.digest],
    )


def delete_edited(db: Database, path: Path) -> None:
    db.run("DELETE FROM edited_configs WHERE path = ?", [str(path)])


def created_folders(db: Database) -> list[Path]:
    """List the folders that installs created, each before the one that holds it."""
    return list(map(Path, db.column("SELECT path FROM created_folders ORDER BY length(path) DESC")))


def add_folders(db: Database, folders: Iterable[Path]) -> None:
    db.run_many(
        "INSERT OR IGNORE INTO created_folders VALUES (?)", [[str(each)] for each in folders]
    )


def delete_folder(db: Database, folder: Path) -> None:
    db.run("DELETE FROM created_folders WHERE path = ?", [str(folder)])


def _columns(part: Part) -> list[str]:
    return [part.agent, str(part.project or ""), part.kind, str(part.path)]
