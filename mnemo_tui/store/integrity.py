"""Checking the database against itself, and rebuilding what is derived."""

from mnemo_tui.core.errors import DamagedError
from mnemo_tui.store.database import Database, damaged

KEYWORD_INDEXES = ("search_index", "prefix_index")


def check_pages(db: Database, *, thorough: bool = True) -> None:
    verdict = db.value(f"PRAGMA {'integrity_check' if thorough else 'quick_check'}(1)")
    if verdict != "ok":
        raise damaged(db.path, " ".join(verdict.split()))


def broken_references(db: Database) -> int:
    """Rows that point at nothing, and memories that disagree with their last revision."""
    strays: int = db.value(
        "SELECT count(*) FROM memories WHERE (revision, text) IS NOT (SELECT uuid, text"
        " FROM revisions WHERE memory_id = memories.id ORDER BY id DESC LIMIT 1)"
    )
    return strays + len(db.rows("PRAGMA foreign_key_check"))


def keyword_indexes_are_sound(db: Database) -> bool:
    for index in KEYWORD_INDEXES:
        unmatched = db.value(
            f"SELECT EXISTS (SELECT id FROM memories EXCEPT SELECT rowid FROM {index})"
            f" OR EXISTS (SELECT rowid FROM {index} EXCEPT SELECT id FROM memories)"
        )
        if unmatched or not _passes_own_check(db, index):
            return False
    return True


def reset_keyword_indexes(db: Database) -> None:
    """Drop entries without a memory and rebuild the rest from their stored terms."""
    for index in KEYWORD_INDEXES:
        db.run(f"INSERT INTO {index} ({index}) VALUES ('rebuild')")
        db.run(f"DELETE FROM {index} WHERE rowid NOT IN (SELECT id FROM memories)")


def counters(db: Database) -> dict[str, int]:
    """The last id that each table has handed out."""
    return {row["name"]: row["seq"] for row in db.rows("SELECT * FROM sqlite_sequence")}


def raise_counters(db: Database, floors: dict[str, int]) -> None:
    current = counters(db)
    for table, floor in floors.items():
        db.run("DELETE FROM sqlite_sequence WHERE name = ?", [table])
        db.insert("sqlite_sequence", {"name": table, "seq": max(floor, current.get(table, 0))})


def _passes_own_check(db: Database, index: str) -> bool:
    try:
        with db.write():
            db.run(f"INSERT INTO {index} ({index}) VALUES ('integrity-check')")
    except DamagedError:
        return False
    return True
