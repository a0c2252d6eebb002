"""Rows of `anchors`, and of the `departures` that were found for them."""

import json
from collections.abc import Iterable
from datetime import datetime

from mnemo_tui.core.freshness.anchor import Departure, Evidence, StoredAnchor
from mnemo_tui.core.model.memory import Memory
from mnemo_tui.core.model.source import AnchorKind
from mnemo_tui.core.times import stamp
from mnemo_tui.store.columns import optional_time, to_column
from mnemo_tui.store.database import IN_LIST, Database, as_list


def of_memory(db: Database, memory_id: int) -> list[StoredAnchor]:
    return [
        StoredAnchor(
            AnchorKind(row["kind"]),
            row["value"],
            row["spelling"],
            tuple(json.loads(row["witnesses"])),
            row["seen_at"],
            Evidence(row["evidence"]),
            optional_time(row["waived_at"]),
        )
        for row in db.rows("SELECT * FROM anchors WHERE memory_id = ?", [memory_id])
    ]


def put(db: Database, memory: Memory, anchors: Iterable[StoredAnchor]) -> None:
    """Replace a memory's anchors, unless it has changed or gone since they were looked for."""
    sql = "UPDATE memories SET anchored = 1 WHERE id = ? AND revision = ?"
    if not db.run(sql, [memory.id, memory.revision]):
        return
    for table in ("anchors", "departures"):
        db.run(f"DELETE FROM {table} WHERE memory_id = ?", [memory.id])
    db.run_many(
        "INSERT OR IGNORE INTO anchors VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
        [
            (memory.id, *each[:3], as_list(each.witnesses), *map(to_column, each[4:]))
            for each in anchors
        ],
    )


def waive(db: Database, memory_id: int, values: Iterable[str], at: datetime) -> None:
    sql = f"UPDATE anchors SET waived_at = ? WHERE memory_id = ? AND value {IN_LIST}"
    db.run(sql, [stamp(at), memory_id, as_list(values)])


def departure(
    db: Database, memory_id: int, work_tree: str, anchor: str
) -> tuple[str, Departure] | None:
    """What was found last time, after the stamp of the work tree then."""
    row = db.row(
        "SELECT stamp, departure FROM departures WHERE (memory_id, work_tree, anchor) = (?, ?, ?)",
        [memory_id, work_tree, anchor],
    )
    return (row[0], Departure(*json.loads(row[1]))) if row else None


def put_departure(
    db: Database, memory_id: int, work_tree: str, anchor: str, tree_stamp: str, found: Departure
) -> None:
    db.run(
        "REPLACE INTO departures SELECT id, ?, ?, ?, ? FROM memories WHERE id = ?",
        [work_tree, anchor, tree_stamp, as_list(found), memory_id],
    )
