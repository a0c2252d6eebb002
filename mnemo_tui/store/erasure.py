"""Removing every trace of memories from one database file, the store or a backup of it."""

from collections.abc import Collection

from mnemo_tui.store.database import IN_LIST, Database, as_list
from mnemo_tui.store.integrity import KEYWORD_INDEXES

ERASED = "[forgotten]"

# Free text that may quote a memory. Whatever is derived from one goes with it, by cascade.
_QUOTING_COLUMNS = (
    ("changes", "note"),
    ("checkpoints", "summary"),
    ("checkpoint_items", "text"),
    ("buffered_prompts", "text"),
    ("reminders", "trigger"),
    ("reminders", "action"),
    ("reminders", "evidence"),
    ("workflow_runs", "summary"),
)
_SCOPED_TABLES = ("checkpoints", "reminders", "workflow_runs", "entities", "relations")
_SHORTEST_QUOTE_BYTES = 10


def texts_of(db: Database, uuids: Collection[str]) -> list[str]:
    """Every text that these memories have had, longest first."""
    return db.column(
        "SELECT DISTINCT text FROM revisions WHERE memory_id IN"
        f" (SELECT id FROM memories WHERE uuid {IN_LIST}) ORDER BY length(text) DESC",
        [as_list(uuids)],
    )


def uuids_with(db: Database, texts: Collection[str]) -> list[str]:
    return db.column(f"SELECT uuid FROM memories WHERE text {IN_LIST}", [as_list(texts)])


def quotable(texts: Collection[str]) -> list[str]:
    """A very short text turns up in others by chance, so it is not hunted down."""
    return [text.strip() for text in texts if len(text.strip().encode()) >= _SHORTEST_QUOTE_BYTES]


def delete_memories(db: Database, uuids: Collection[str]) -> int:
    chosen = f"(SELECT id FROM memories WHERE uuid {IN_LIST})"
    # An entity that is no more than a name out of the forgotten text goes with it.
    db.run(
        "DELETE FROM entities WHERE id IN (SELECT entity_id FROM observations"
        " JOIN memories ON memories.id = memory_id JOIN entities ON entities.id = entity_id"
        f" WHERE memory_id IN {chosen} AND instr(text, name))"
        " AND NOT EXISTS (SELECT 1 FROM observations"
        f" WHERE entity_id = entities.id AND memory_id NOT IN {chosen})"
        " AND NOT EXISTS (SELECT 1 FROM relations WHERE entities.name IN (source, target))",
        [as_list(uuids)] * 2,
    )
    return db.run(f"DELETE FROM memories WHERE uuid {IN_LIST}", [as_list(uuids)])


def delete_quotes(db: Database, texts: Collection[str]) -> int:
    quotes, changed = quotable(texts), 0
    for table, column in _QUOTING_COLUMNS:
        sql = f'SELECT DISTINCT "{column}" FROM {table} WHERE "{column}" != \'\''
        for original in db.column(sql):
            cleaned = original
            for quote in quotes:
                cleaned = cleaned.replace(quote, ERASED)
            if cleaned != original:
                sql = f'UPDATE {table} SET "{column}" = ? WHERE "{column}" = ?'
                changed += db.run(sql, [cleaned, original])
    return changed


def delete_scope_records(db: Database, scope: str) -> int:
    return sum(db.run(f"DELETE FROM {table} WHERE scope = ?", [scope]) for table in _SCOPED_TABLES)


def purge(db: Database) -> bool:
    """Rewrite the file without what was deleted. False if a reader kept the log from emptying."""
    for index in KEYWORD_INDEXES:
        _merge_fully(db, index)
    # Even with secure_delete, moving rows between pages leaves stale copies in the gaps.
    db.run("VACUUM")
    return not db.value("PRAGMA wal_checkpoint(TRUNCATE)")


def begin(db: Database, uuids: Collection[str]) -> None:
    db.run_many("INSERT OR IGNORE INTO unfinished_erasures VALUES (?)", [[each] for each in uuids])


def unfinished(db: Database) -> list[str]:
    return db.column("SELECT uuid FROM unfinished_erasures")


def finish(db: Database, uuids: Collection[str]) -> None:
    db.run(f"DELETE FROM unfinished_erasures WHERE uuid {IN_LIST}", [as_list(uuids)])


def _merge_fully(db: Database, index: str) -> None:
    """FTS5 keeps deleted terms until all its segments are merged into one."""
    with db.write():
        db.run(f"INSERT INTO {index} ({index}) VALUES ('optimize')")
    db.let_others_write()
