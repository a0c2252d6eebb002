"""Rows of `remote` and of the tables beside it."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import datetime

from mnemo_tui.core.remote.privacy import Item, ItemKind
from mnemo_tui.store.columns import optional_time, to_column
from mnemo_tui.store.database import IN_LIST, Database, as_list


@dataclass(frozen=True)
class Remote:
    url: str
    branch: str | None = None
    seen: str | None = None
    synced_at: datetime | None = None
    tried_at: datetime | None = None
    problem: str | None = None


def get(db: Database) -> Remote | None:
    row = db.row("SELECT url, branch, seen, synced_at, tried_at, problem FROM remote")
    if row is None:
        return None
    url, branch, seen, synced_at, tried_at, problem = row
    return Remote(url, branch, seen, optional_time(synced_at), optional_time(tried_at), problem)


def save(db: Database, remote: Remote) -> None:
    db.run("DELETE FROM remote")
    db.insert("remote", {"id": 1} | {name: to_column(each) for name, each in vars(remote).items()})


def remove(db: Database) -> None:
    """Delete the remote's record, its outbox and its skipped files.

    Projects keep their ids, so that adding the remote again finds them.
    """
    for table in ("remote", "remote_outbox", "remote_skipped"):
        db.run(f"DELETE FROM {table}")


def queue_everything(db: Database) -> None:
    db.run(
        "INSERT INTO remote_outbox (kind, uuid)"
        " SELECT 'memories', uuid FROM memories WHERE id IN"
        "   (SELECT memory_id FROM revisions WHERE privacy IN ('durable', 'shared'))"
        " UNION ALL SELECT 'memories', uuid FROM tombstones"
        " UNION ALL SELECT 'checkpoints', uuid FROM checkpoints"
        " EXCEPT SELECT kind, uuid FROM remote_outbox"
    )


def outbox(db: Database) -> dict[Item, int]:
    """The items that changed here, each with its latest place in the queue."""
    rows = db.rows("SELECT kind, uuid, id FROM remote_outbox ORDER BY id")
    return {Item(ItemKind(kind), uuid): place for kind, uuid, place in rows}


def checkpoint_items(db: Database) -> list[Item]:
    return [Item(ItemKind.CHECKPOINT, uuid) for uuid in db.column("SELECT uuid FROM checkpoints")]


def count_outbox(db: Database) -> int:
    return int(db.value("SELECT count(DISTINCT uuid) FROM remote_outbox"))


def clear_outbox(db: Database, through: int) -> None:
    db.run("DELETE FROM remote_outbox WHERE id <= ?", [through])


def has_unsent_forgetting(db: Database) -> bool:
    return db.row("SELECT 1 FROM remote_outbox JOIN tombstones USING (uuid) LIMIT 1") is not None


def skipped(db: Database) -> dict[str, str]:
    return {row[0]: row[1] for row in db.rows("SELECT * FROM remote_skipped ORDER BY path")}


def replace_skipped(db: Database, reasons: Mapping[str, str]) -> None:
    db.run("DELETE FROM remote_skipped")
    db.run_many("INSERT INTO remote_skipped VALUES (?, ?)", reasons.items())


def project_ids(db: Database) -> dict[str, str]:
    """The scope that each id stands for, oldest first."""
    return {row[0]: row[1] for row in db.rows("SELECT * FROM remote_projects ORDER BY rowid")}


def add_project_id(db: Database, uuid: str, scope: str) -> None:
    db.insert("remote_projects", {"uuid": uuid, "scope": scope})


def owner_of(db: Database, revisions: Iterable[str]) -> int | None:
    """The id of a memory that has any of these revisions."""
    sql = f"SELECT memory_id FROM revisions WHERE uuid {IN_LIST} LIMIT 1"
    owner: int | None = db.value(sql, [as_list(revisions)])
    return owner


def ever_in_conflict(db: Database) -> list[int]:
    return db.column(
        "SELECT DISTINCT memory_id FROM revisions INDEXED BY revisions_in_conflict"
        " WHERE action = 'conflict'"
    )
