"""Rows of `contradictions`: the pairs of memories that are known to disagree."""

from collections.abc import Iterable

from mnemo_tui.store.database import IN_LIST, Database, as_list


def add(db: Database, pairs: Iterable[tuple[int, int]]) -> None:
    """Record pairs of ids in either order. The one whose text is older comes to stand first."""
    db.run_many(
        "INSERT OR IGNORE INTO contradictions SELECT a.id, b.id FROM memories a, memories b"
        " WHERE a.id IN (:one, :other) AND b.id IN (:one, :other) AND a.scope = b.scope"
        " AND (a.updated_at, a.id) < (b.updated_at, b.id)",
        [{"one": one, "other": other} for one, other in pairs],
    )


def remove_among(db: Database, ids: Iterable[int]) -> None:
    sql = f"DELETE FROM contradictions WHERE older {IN_LIST} AND +newer {IN_LIST}"
    db.run(sql, [as_list(ids)] * 2)


def replace_among(db: Database, ids: Iterable[int], pairs: list[tuple[int, int]]) -> None:
    """Write only what differs, since any write makes an open app run lint again."""
    sql = f"SELECT older, newer FROM contradictions WHERE older {IN_LIST} AND +newer {IN_LIST}"
    kept = set(map(frozenset, pairs))
    gone = [tuple(row) for row in db.rows(sql, [as_list(ids)] * 2) if frozenset(row) not in kept]
    db.run_many("DELETE FROM contradictions WHERE older = ? AND newer = ?", gone)
    add(db, pairs)


def newer_than(db: Database, memory_id: int) -> list[int]:
    return db.column("SELECT newer FROM contradictions WHERE older = ?", [memory_id])
