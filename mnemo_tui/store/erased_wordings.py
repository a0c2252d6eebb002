"""Digests of what erased memories said, by which a copy of their text is known again."""

from collections.abc import Collection, Iterable
from datetime import datetime

from mnemo_tui.core.filesync.bullets import spellings, tidy
from mnemo_tui.core.filesync.wording import fingerprint
from mnemo_tui.store.columns import optional_time
from mnemo_tui.store.database import IN_LIST, Database, as_list
from mnemo_tui.store.memories import REVISIONS_WITH_ENTITY

_INSERT = "INSERT OR IGNORE INTO erased_wordings SELECT name, ?, ?, ? FROM scopes WHERE name = ?"


def record(db: Database, uuids: Collection[str]) -> None:
    """Keep a digest of each wording that these memories have had.

    Call this before the memories go. A text that no file could ever show leaves no digest.
    """
    rows = db.rows(
        "SELECT DISTINCT revisions.text, name, memories.uuid,"
        " CASE WHEN memories.author LIKE 'file:%' THEN memories.created_at END, revisions.scope"
        f" FROM {REVISIONS_WITH_ENTITY} JOIN memories ON memories.id = memory_id"
        f" WHERE memories.uuid {IN_LIST} AND revisions.privacy IN ('durable', 'shared')",
        [as_list(uuids)],
    )
    digests = [
        (fingerprint(each), *rest)
        for text, entity, *rest in rows
        for each in spellings(text, entity)
    ]
    db.run_many(_INSERT, digests)


def copy(source: Database, target: Database) -> None:
    rows = source.rows("SELECT fingerprint, uuid, copied_at, scope FROM erased_wordings")
    target.run_many(_INSERT, [tuple(row) for row in rows])


def owners(db: Database, scope: str, text: str) -> dict[str, datetime | None]:
    """The erased memories that once had this text, and when each was copied from a bullet."""
    if db.row("SELECT 1 FROM erased_wordings WHERE scope = ?", [scope]) is None:
        return {}
    sql = "SELECT uuid, copied_at FROM erased_wordings WHERE scope = ? AND fingerprint = ?"
    rows = db.rows(sql, [scope, fingerprint(tidy(text))])
    return {uuid: optional_time(at) for uuid, at in rows}


def among(db: Database, scope: str, texts: Iterable[str]) -> set[str]:
    """Pick the texts that an erased memory of this scope once had."""
    return {text for text in texts if owners(db, scope, text)}


def uuids(db: Database) -> set[str]:
    return set(db.column("SELECT uuid FROM erased_wordings"))
