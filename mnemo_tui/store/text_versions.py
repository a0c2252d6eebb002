"""Rows of `text_versions`."""

from datetime import datetime

from mnemo_tui.core.filesync.link import TextVersion
from mnemo_tui.store.columns import to_column
from mnemo_tui.store.database import Database


def newest(db: Database, name: str, limit: int = -1) -> list[TextVersion]:
    rows = db.rows(
        "SELECT * FROM text_versions WHERE name = ? ORDER BY id DESC LIMIT ?", [name, limit]
    )
    return [
        TextVersion(
            name, datetime.fromisoformat(row["at"]), row["author"], row["packaged"], row["text"]
        )
        for row in rows
    ]


def append(db: Database, version: TextVersion) -> None:
    db.insert("text_versions", {name: to_column(value) for name, value in vars(version).items()})
