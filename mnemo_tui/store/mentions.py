"""The names found in each memory's text."""

from collections.abc import Iterable

from mnemo_tui.store.database import Database


def put(db: Database, memory_id: int, names: Iterable[str]) -> None:
    db.run("DELETE FROM mentions WHERE memory_id = ?", [memory_id])
    db.run_many(
        "INSERT OR IGNORE INTO mentions VALUES (?, ?)", [(memory_id, name) for name in names]
    )


def of_memory(db: Database, memory_id: int) -> list[str]:
    return db.column("SELECT name FROM mentions WHERE memory_id = ?", [memory_id])


def memories_naming(db: Database, name: str) -> list[int]:
    """The ids of the memories that mention the name, in any letter case."""
    return db.column("SELECT memory_id FROM mentions WHERE name = ?", [name])
