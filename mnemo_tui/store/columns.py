"""Between our values and their columns."""

import sqlite3
from datetime import datetime
from typing import Any

from mnemo_tui.core.model.choices import Category, Privacy, Status, Tier
from mnemo_tui.core.model.limits import PATH_TAG, tags_and_paths
from mnemo_tui.core.model.memory import STATE_FIELDS, State
from mnemo_tui.core.times import stamp


def to_column(value: Any) -> Any:
    if isinstance(value, datetime):
        return stamp(value)
    return ",".join(value) if isinstance(value, tuple) else value


def optional_time(column: str | None) -> datetime | None:
    return datetime.fromisoformat(column) if column else None


def split_tags(column: str | None) -> tuple[str, ...]:
    return tuple(column.split(",")) if column else ()


def state_columns(state: State) -> dict[str, Any]:
    return {name: to_column(getattr(state, name)) for name in STATE_FIELDS}


def state_values(row: sqlite3.Row | dict[str, Any]) -> dict[str, Any]:
    values = {
        "text": row["text"],
        "summary": row["summary"],
        "category": Category(row["category"]),
        "scope": row["scope"],
        "status": Status(row["status"]),
        "privacy": Privacy(row["privacy"]),
        "tags": split_tags(row["tags"]),
        "paths": split_tags(row["paths"]),
        "importance": row["importance"],
        "trust": row["trust"],
        "pinned": bool(row["pinned"]),
        "tier": Tier(row["tier"]),
        "reviewed": bool(row["reviewed"]),
        "successor": row["successor"],
        "derived_from": row["derived_from"],
        "verified_at": optional_time(row["verified_at"]),
        "expires_at": optional_time(row["expires_at"]),
    }
    # A store of format 1 keeps the paths that another machine sent it as tags.
    if PATH_TAG in row["tags"]:
        values |= tags_and_paths(values["tags"], values["paths"])
    return values
