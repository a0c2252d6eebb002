"""Small facts about the store itself, such as when a job last ran."""

from mnemo_tui.store.database import Database

GENERATION = "generation"
"""Changes when a backup is restored: whatever a process has cached about the store is void."""
RESTORED = "restored"
"""Set from a restore until the next sync with a remote."""


def get(db: Database, name: str) -> str | None:
    value: str | None = db.value("SELECT value FROM marks WHERE name = ?", [name])
    return value


def put(db: Database, name: str, value: str) -> None:
    db.run("REPLACE INTO marks VALUES (?, ?)", [name, value])
