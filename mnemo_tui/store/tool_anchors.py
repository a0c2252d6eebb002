"""Looking up `anchors` for a tool call, and the rows of `tried_anchors`."""

from collections.abc import Iterable, Sequence
from datetime import datetime

from mnemo_tui.core.model.source import AnchorKind
from mnemo_tui.core.times import stamp
from mnemo_tui.store.database import IN_LIST, Database, as_list

_VALUES = "SELECT DISTINCT value FROM anchors WHERE kind = ?"


def values(db: Database, kind: AnchorKind) -> list[str]:
    return db.column(_VALUES, [kind])


def values_holding(db: Database, kind: AnchorKind, part: str) -> list[str]:
    return db.column(f"{_VALUES} AND instr(value, ?)", [kind, part])


def untried(
    db: Database, listener: str, kind: AnchorKind, wanted: Iterable[str], scopes: Sequence[str]
) -> list[tuple[int, str]]:
    """The active memories with one of these anchors, each with its anchor, less those tried."""
    rows = db.rows(
        "SELECT id, value FROM anchors INDEXED BY anchors_by_value"
        f" CROSS JOIN memories ON id = memory_id WHERE kind = ? AND value {IN_LIST}"
        f" AND status = 'active' AND scope {IN_LIST} AND NOT EXISTS (SELECT 1 FROM tried_anchors"
        " WHERE (listener, memory_id, anchor) = (?, id, anchors.value) AND at >= updated_at)",
        [kind, as_list(wanted), as_list(scopes), listener],
    )
    return [(row[0], row[1]) for row in rows]


def claim(db: Database, listener: str, memory_id: int, anchor: str, at: datetime) -> bool:
    """Mark an anchor as tried. False if a tool call running beside this one was first."""
    return bool(
        db.run(
            "INSERT INTO tried_anchors SELECT ?, id, ?, max(?, updated_at) FROM memories"
            " WHERE id = ? ON CONFLICT DO UPDATE SET at = excluded.at"
            " WHERE at < (SELECT updated_at FROM memories WHERE id = memory_id)",
            [listener, anchor, stamp(at), memory_id],
        )
    )
