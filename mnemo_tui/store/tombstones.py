"""The UUIDs of forgotten memories."""

from datetime import datetime

from mnemo_tui.core.times import stamp
from mnemo_tui.store.database import Database


def add(db: Database, uuid: str, memory_id: int | None, at: datetime) -> None:
    db.run(
        "INSERT OR IGNORE INTO tombstones (uuid, memory_id, at) VALUES (?, ?, ?)",
        [uuid, memory_id, stamp(at)],
    )


def exists(db: Database, uuid: str) -> bool:
    return db.row("SELECT 1 FROM tombstones WHERE uuid = ?", [uuid]) is not None
