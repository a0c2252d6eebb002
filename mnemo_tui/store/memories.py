"""Rows of `memories`. Only the write gate inserts or updates them."""

import json
import sqlite3
import zlib
from collections.abc import Iterable
from datetime import datetime
from typing import Any

from mnemo_tui.core.model.choices import Status
from mnemo_tui.core.model.memory import Emotion, Memory
from mnemo_tui.core.model.source import SOURCE_FIELDS, Anchor, AnchorKind, Source
from mnemo_tui.core.times import stamp
from mnemo_tui.store.columns import optional_time, state_columns, state_values, to_column
from mnemo_tui.store.database import IN_LIST, Database, as_list

_PLAIN_FIELDS = ("id", "uuid", "revision", "author", "session", "period", "event")
_COUNTERS = ("access_count", "helpful_count")
_TIMES = ("created_at", "updated_at", "last_accessed_at")

ENTITY = (
    "(SELECT name FROM observations JOIN entities ON entities.id = entity_id"
    " WHERE memory_id = memories.id AND NOT archived"
    " AND NOT instr(replace(lower(memories.text), '_', ' '), replace(lower(name), '_', ' ')))"
)
REVISIONS_WITH_ENTITY = (
    "revisions LEFT JOIN observations USING (memory_id)"
    " LEFT JOIN entities ON entities.id = entity_id"
)
COLUMNS = (
    f"memories.*, {ENTITY} AS entity, (SELECT json_group_array(json_array(kind, value))"
    " FROM anchors WHERE memory_id = memories.id) AS anchor_list"
)
"""What `from_row` needs to be selected."""


def from_row(found: sqlite3.Row) -> Memory:
    row = dict(zip(found.keys(), found, strict=True))  # A Row searches its names one by one.
    values = state_values(row)
    values |= {name: row[name] for name in _PLAIN_FIELDS + _COUNTERS}
    values |= {name: optional_time(row[name]) for name in _TIMES}
    values["source"] = Source(**{name: row[f"source_{name}"] for name in SOURCE_FIELDS})
    listed = json.loads(row["anchor_list"]) if row["anchor_list"] != "[]" else ()
    values["anchors"] = tuple(Anchor(AnchorKind(kind), value) for kind, value in listed)
    values["entity"] = row["entity"]
    return Memory(**values, emotion=Emotion(row["valence"], row["arousal"], row["emotion_source"]))


def get(db: Database, memory_id: int) -> Memory | None:
    return next(iter(get_many(db, [memory_id])), None)


def get_many(db: Database, ids: Iterable[int]) -> list[Memory]:
    """Load memories in the order asked for, leaving out those that do not exist."""
    wanted = list(ids)
    rows = db.rows(f"SELECT {COLUMNS} FROM memories WHERE id {IN_LIST}", [as_list(wanted)])
    found = {row["id"]: from_row(row) for row in rows}
    return [found[each] for each in wanted if each in found]


def by_uuid(db: Database, uuid: str) -> Memory | None:
    row = db.row(f"SELECT {COLUMNS} FROM memories WHERE uuid = ?", [uuid])
    return from_row(row) if row else None


def with_text(db: Database, text: str, scope: str, status: Status = Status.ACTIVE) -> list[Memory]:
    """The memories of a scope with exactly this text, oldest first."""
    rows = db.rows(
        f"SELECT {COLUMNS} FROM memories INDEXED BY memories_by_text"
        " WHERE text_hash = ? AND text = ? AND scope = ? AND status = ? ORDER BY id",
        [_hash(text), text, scope, status],
    )
    return [from_row(row) for row in rows]


def kept_back(db: Database) -> list[str]:
    """The UUIDs of the memories that may not leave this machine."""
    return db.column("SELECT uuid FROM memories WHERE privacy IN ('private', 'ephemeral')")


def is_anchored(db: Database, memory_id: int) -> bool:
    return bool(db.value("SELECT anchored FROM memories WHERE id = ?", [memory_id]))


def unanchored(db: Database, scopes: Iterable[str], limit: int) -> list[int]:
    """The active memories whose anchors have not been looked for yet, newest first."""
    return db.column(
        "SELECT id FROM memories INDEXED BY memories_unanchored"
        f" WHERE anchored IS NULL AND status = 'active' AND scope {IN_LIST}"
        " ORDER BY id DESC LIMIT ?",
        [as_list(scopes), limit],
    )


def next_id(db: Database) -> int:
    return int(db.value("SELECT seq FROM sqlite_sequence WHERE name = 'memories'") or 0) + 1


def insert(db: Database, memory: Memory) -> None:
    db.insert("memories", _columns(memory))


def update(db: Database, before: Memory, after: Memory) -> None:
    old = _columns(before)
    changed = {name: value for name, value in _columns(after).items() if value != old[name]}
    if changed.keys() & {"tags", "paths"}:
        changed |= {name: to_column(getattr(after, name)) for name in ("tags", "paths")}
    db.update("memories", after.id, changed)


def change_uuid(db: Database, old: str, new: str) -> None:
    """Give a memory another UUID, and point at it whatever pointed at the old one."""
    db.run("UPDATE memories SET uuid = ? WHERE uuid = ?", [new, old])
    for column in ("successor", "derived_from"):
        referrers = f"SELECT id FROM memories WHERE {column} = :old"
        for table, key in (("revisions", "memory_id"), ("memories", "id")):
            db.run(
                f"UPDATE {table} SET {column} = :new"
                f" WHERE {key} IN ({referrers}) AND {column} = :old",
                {"old": old, "new": new},
            )


def count_use(db: Database, ids: Iterable[int], now: datetime, cooled_before: datetime) -> None:
    """Count one use of each memory, unless it was already used since `cooled_before`."""
    db.run(
        "UPDATE memories SET access_count = access_count + 1, last_accessed_at = ?"
        f" WHERE id {IN_LIST} AND coalesce(last_accessed_at, '') < ?",
        [stamp(now), as_list(ids), stamp(cooled_before)],
    )


def count_helpful(db: Database, memory_id: int) -> None:
    db.run("UPDATE memories SET helpful_count = helpful_count + 1 WHERE id = ?", [memory_id])


def _columns(memory: Memory) -> dict[str, Any]:
    return {
        **state_columns(memory),
        **{name: to_column(getattr(memory, name)) for name in _PLAIN_FIELDS + _COUNTERS + _TIMES},
        **{f"source_{name}": value for name, value in vars(memory.source).items()},
        "valence": memory.emotion.valence,
        "arousal": memory.emotion.arousal,
        "emotion_source": memory.emotion.source,
        "text_hash": _hash(memory.text),
    }


def _hash(text: str) -> int:
    return zlib.crc32(text.encode(errors="replace"))
