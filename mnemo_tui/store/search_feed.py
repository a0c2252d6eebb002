"""What a process needs to keep its own copy of the searchable facts, and to keep it current."""

import sqlite3
from collections.abc import Iterator
from typing import NamedTuple

from mnemo_tui.store.database import IN_LIST, Database, as_list


class Position(NamedTuple):
    """How far the store's feeds have got."""

    revision: int
    vector: int
    change: int


def position(db: Database) -> Position:
    last = dict(map(tuple, db.rows("SELECT name, seq FROM sqlite_sequence")))
    return Position(*(last.get(table, 0) for table in ("revisions", "vectors", "changes")))


def changed_ids(db: Database, seen: Position) -> list[int]:
    return db.column(
        "SELECT memory_id FROM revisions WHERE id > ?"
        " UNION ALL SELECT memory_id FROM vectors WHERE id > ?",
        [seen.revision, seen.vector],
    )


def reshaped(db: Database, seen: Position) -> bool:
    """Whether something happened that leaves no revision: forgetting, or a change of projects."""
    sql = (
        "SELECT 1 FROM changes WHERE id > ?"
        " AND NOT EXISTS (SELECT 1 FROM revisions WHERE change_id = changes.id) LIMIT 1"
    )
    return db.row(sql, [seen.change]) is not None


def entries(db: Database, model: str | None, ids: list[int] | None) -> Iterator[sqlite3.Row]:
    """Id, size, creation time, session, legibility and vector of these memories, or of all."""
    return db.stream(
        "SELECT memories.id, length(CAST(text AS BLOB)), CAST(strftime('%s', created_at) AS INT),"
        " session, coalesce(legibility, 0), vector"
        " FROM memories LEFT JOIN vectors ON memory_id = memories.id AND model = ?"
        f" WHERE {'1' if ids is None else f'memories.id {IN_LIST}'} ORDER BY memories.id",
        [model] if ids is None else [model, as_list(ids)],
    )
