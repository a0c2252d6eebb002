"""Removing every trace of memories from one database file, the store or a backup of it."""

from collections.abc import Collection
from typing import NamedTuple

from mnemo_tui.core.safety import redaction
from mnemo_tui.store.database import IN_LIST, Database, as_list
from mnemo_tui.store.integrity import KEYWORD_INDEXES

ERASED = "[forgotten]"

# Free text that may quote a memory. Whatever is derived from one goes with it, by cascade.
_QUOTING_COLUMNS = (
    ("changes", "note"),
    ("memories", "source_sentence"),
    ("checkpoints", "summary"),
    ("checkpoint_items", "text"),
    ("buffered_prompts", "text"),
    ("turns", "prompt"),
    ("turns", "answer"),
    ("sessions", "summary"),
    ("deliveries", "trigger"),
    ("reminders", "trigger"),
    ("reminders", "action"),
    ("reminders", "evidence"),
    ("workflow_runs", "summary"),
)
# What else a scope holds, with what identifies a row in a backup from before the scope was renamed.
_SCOPED_TABLES = {
    "checkpoints": "uuid",
    "sessions": "id",
    "reminders": "uuid",
    "workflow_runs": "at || workflow || summary",
    "entities": "name",
    "relations": "quote(source) || quote(target) || kind",
}


class ScopeRecords(NamedTuple):
    scope: str
    keys: dict[str, list[str]]


def texts_of(db: Database, uuids: Collection[str]) -> set[str]:
    """Every text and summary that these memories have had."""
    rows = db.rows(
        "SELECT DISTINCT text, summary FROM revisions WHERE memory_id IN"
        f" (SELECT id FROM memories WHERE uuid {IN_LIST})",
        [as_list(uuids)],
    )
    return {text for row in rows for text in row if text}


def holders(db: Database, texts: Collection[str]) -> dict[str, str]:
    """The text of each memory that has one of these now, by UUID."""
    rows = db.rows(f"SELECT uuid, text FROM memories WHERE text {IN_LIST}", [as_list(texts)])
    return {row["uuid"]: row["text"] for row in rows}


def records_of(db: Database, scope: str) -> ScopeRecords:
    keys = {
        table: db.column(f"SELECT {key} FROM {table} WHERE scope = ?", [scope])
        for table, key in _SCOPED_TABLES.items()
    }
    return ScopeRecords(scope, keys)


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
    changed = 0
    for table, column in _QUOTING_COLUMNS:
        originals = db.column(f'SELECT DISTINCT "{column}" FROM {table}')
        originals = [each for each in originals if each]
        for original, cleaned in redaction.replaced(originals, texts, ERASED).items():
            sql = f'UPDATE {table} SET "{column}" = ? WHERE "{column}" = ?'
            changed += db.run(sql, [cleaned, original])
    return changed


def delete_records(db: Database, records: ScopeRecords) -> int:
    return sum(
        db.run(
            f"DELETE FROM {table} WHERE scope = ? OR {key} {IN_LIST}",
            [records.scope, as_list(records.keys[table])],
        )
        for table, key in _SCOPED_TABLES.items()
    )


def purge(db: Database) -> bool:
    """Rewrite the file without what was deleted. False if a reader kept the log from emptying."""
    for index in KEYWORD_INDEXES:
        _merge_fully(db, index)
    # Even with secure_delete, moving rows between pages leaves stale copies in the gaps.
    db.vacuum()
    return not db.value("PRAGMA wal_checkpoint(TRUNCATE)")


def begin(db: Database, uuids: Collection[str]) -> None:
    """Note that these memories' text may linger, until `finish` says that it has been purged."""
    db.run_many("INSERT OR IGNORE INTO unfinished_erasures VALUES (?)", [[each] for each in uuids])


def unfinished(db: Database) -> list[str]:
    return db.column("SELECT uuid FROM unfinished_erasures")


def finish(db: Database, uuids: Collection[str]) -> None:
    db.run(f"DELETE FROM unfinished_erasures WHERE uuid {IN_LIST}", [as_list(uuids)])


def _merge_fully(db: Database, index: str) -> None:
    """Merge an index's segments into one, since FTS5 keeps deleted terms until then."""
    with db.write():
        db.run(f"INSERT INTO {index} ({index}) VALUES ('optimize')")
    db.let_others_write()
