"""Listing and counting the memories of a `Selection`."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any, Literal

from mnemo_tui.core.model.memory import Memory
from mnemo_tui.core.model.selection import Order, Selection
from mnemo_tui.store.columns import to_column
from mnemo_tui.store.database import IN_LIST, Database, as_list
from mnemo_tui.store.memories import COLUMNS, from_row, get_many

Grouping = Literal[
    "category", "scope", "status", "privacy", "tier", "author", "tags", "period", "event", "day"
]

_ORDERS = {
    Order.NEWEST: "created_at DESC, id DESC",
    Order.OLDEST: "created_at, id",
    Order.UPDATED: "updated_at DESC, id DESC",
    Order.TRUST: "trust DESC, id",
    Order.IMPORTANCE: "pinned DESC, importance DESC, trust DESC, id DESC",
    Order.USE: "access_count DESC, id DESC",
    Order.ID: "id",
}
_BY_AGE = (Order.NEWEST, Order.OLDEST)
_ONE_OF = {
    "scopes": "scope",
    "statuses": "status",
    "categories": "category",
    "privacies": "privacy",
}
_CONDITIONS = {
    "other_than_scope": "scope != ?",
    "tag": "instr(lower(',' || tags || ','), lower(',' || ? || ','))",
    "author": "instr(author || ':', ? || ':') = 1",
    "reviewed": "reviewed = ?",
    "pinned": "pinned = ?",
    "min_trust": "trust >= ?",
    "period": "period = ?",
    "event": "event = ?",
    "successor": "successor = ?",
    "derived_from": "derived_from = ?",
    "created_from": "created_at >= ?",
    "created_before": "created_at < ?",
    "unused_since": "coalesce(last_accessed_at, created_at) < ?",
    "unexpired_at": "(expires_at IS NULL OR expires_at > ?)",
}
_CORRECTS = (
    "uuid IN (SELECT successor FROM memories INDEXED BY memories_by_successor"
    " WHERE successor IS NOT NULL AND status = 'superseded')"
)
KEPT_TO_A_FOLDER = (
    "SELECT id FROM memories INDEXED BY memories_of_one_folder"
    " WHERE source_folder IS NOT NULL AND source_project IS NULL AND scope = 'global'"
)


def where(selection: Selection, *, by_age: bool = False) -> tuple[str, list[Any]]:
    """The selection as a condition on `memories`, with its parameters.

    `by_age` makes SQLite walk the memories by age and stop at a limit, where it would otherwise
    fetch and sort every memory that holds the words.
    """
    conditions, parameters = ["1"], []
    for name, column in _ONE_OF.items():
        if (values := getattr(selection, name)) is not None:
            # Most stores are nearly all active and in few scopes: say so, or SQLite picks this
            # index over the one that gives the order or the ids.
            conditions.append(f"likely({column} IN ({', '.join('?' * len(values))}))")
            parameters += values
    for name, condition in _CONDITIONS.items():
        if (value := getattr(selection, name)) is not None:
            conditions.append(condition)
            parameters.append(to_column(value))
    if selection.corrects:
        conditions.append(_CORRECTS)
    if selection.folders is not None:
        conditions.append(f"id NOT IN ({KEPT_TO_A_FOLDER} AND source_folder NOT {IN_LIST})")
        parameters.append(as_list(selection.folders))
    if selection.ids is not None:
        conditions.append(f"id {IN_LIST}")
        parameters.append(as_list(selection.ids))
    if selection.words and selection.words.strip():
        from mnemo_tui.store import keyword_index

        condition, parameter = keyword_index.prefix_condition(selection.words)
        conditions.append(f"+{condition}" if by_age else condition)
        parameters.append(parameter)
    return " AND ".join(conditions), parameters


def stream(db: Database, selection: Selection, order: Order = Order.ID) -> Iterator[Memory]:
    condition, parameters = where(selection)
    sql = f"SELECT {COLUMNS} FROM memories WHERE {condition} ORDER BY {_ORDERS[order]}"
    return map(from_row, db.stream(sql, parameters))


def find(
    db: Database, selection: Selection, order: Order = Order.ID, limit: int = -1, offset: int = 0
) -> list[Memory]:
    if limit < 0 and not offset and not selection.first_scope:
        return list(stream(db, selection, order))
    # Sorting ids is far cheaper than sorting whole rows only to drop most of them.
    with db.read():
        return get_many(db, ids(db, selection, order, limit, offset))


def ids(
    db: Database, selection: Selection, order: Order = Order.ID, limit: int = -1, offset: int = 0
) -> list[int]:
    if selection.first_scope and selection.scopes is None:
        return _ids_in_two_parts(db, selection, order, limit, offset)
    condition, parameters = where(selection, by_age=limit > 0 and order in _BY_AGE)
    sql = f"SELECT id FROM memories WHERE {condition} ORDER BY {_ORDERS[order]} LIMIT ? OFFSET ?"
    return db.column(sql, [*parameters, limit, offset])


def _ids_in_two_parts(
    db: Database, selection: Selection, order: Order, limit: int, offset: int
) -> list[int]:
    """List the ids of the first scope, and then those of the others.

    Two queries can each follow an index, where one that sorts by scope would read every row.
    """
    own = replace(selection, scopes=(selection.first_scope or "",))
    found = ids(db, own, order, limit, offset)
    if len(found) == limit:
        return found
    others = replace(selection, first_scope=None, other_than_scope=selection.first_scope)
    skipped = offset - count(db, own) if offset and not found else 0
    return found + ids(db, others, order, limit - len(found), skipped)


def count(db: Database, selection: Selection) -> int:
    condition, parameters = where(selection)
    return int(db.value(f"SELECT count(*) FROM memories WHERE {condition}", parameters))


def count_by(db: Database, selection: Selection, grouping: Grouping) -> dict[str, int]:
    condition, parameters = where(selection)
    key = "substr(created_at, 1, 10)" if grouping == "day" else grouping
    rows = db.rows(f"SELECT {key}, count(*) FROM memories WHERE {condition} GROUP BY 1", parameters)
    return {row[0]: row[1] for row in rows}
