"""Erasing memories from everywhere that mnemo has put them."""

import os
from collections.abc import Callable, Collection, Sequence
from pathlib import Path

from mnemo_tui.core.errors import BusyError, StoreError
from mnemo_tui.core.model.memory import Memory
from mnemo_tui.core.safety import redaction
from mnemo_tui.services import backup, store_copy
from mnemo_tui.services.context import Mnemo
from mnemo_tui.services.forget import evidence
from mnemo_tui.store import erased_wordings, erasure, memories, tombstones
from mnemo_tui.store.database import Database
from mnemo_tui.store.erasure import ScopeRecords
from mnemo_tui.store.migrations import migrate

_UNFINISHED = (
    "The memories are gone, but their text may linger in unused parts of the store ({cause}). "
    "mnemo tries again by itself, and `mnemo doctor --fix` does so now."
)


def erase_memories(
    mnemo: Mnemo,
    doomed: Sequence[Memory],
    *,
    scope: str | None = None,
    record: Callable[[], None] | None = None,
    spared: Path | None = None,
    withdrawn: bool = False,
) -> list[str]:
    """Erase memories, and return notes on what could not be reached.

    `record` runs in the transaction that deletes the rows. `spared` is an evidence file to keep.
    Memories that are only `withdrawn` stay in every backup, which may hold their last copy.
    """
    from mnemo_tui.services import filesync

    db, uuids = mnemo.db, [memory.uuid for memory in doomed]
    # Files go first: once the rows are gone, an interrupted run could not tell what to look for.
    # A watcher must not write the memories back between the two.
    with filesync.paused(mnemo):
        notes = filesync.erase_bullets(mnemo, doomed)
        _erase_copies(mnemo, () if withdrawn else _texts_to_erase(mnemo, db, uuids), spared)
        with db.write():
            texts = _texts_to_erase(mnemo, db, uuids)
            records = erasure.records_of(db, scope) if scope else None
            if record:
                record()
            erased_wordings.record(db, uuids)
            _delete(db, uuids, texts, records)
            erasure.begin(db, uuids)
    return notes + finish(mnemo, texts, records)


def is_unfinished(mnemo: Mnemo) -> bool:
    return bool(erasure.unfinished(mnemo.db))


def finish(
    mnemo: Mnemo, texts: Collection[str] = (), records: ScopeRecords | None = None
) -> list[str]:
    """Clean free pages, the log and the backups. After an interruption it can be run again."""
    db = mnemo.db
    try:
        with backup.exclusive(mnemo):
            uuids = erasure.unfinished(db)
            forgotten = [uuid for uuid in uuids if tombstones.exists(db, uuid)]
            copies = backup.listing(mnemo) if forgotten or records else []
            failures = (_clean(mnemo, each, forgotten, texts, records) for each in copies)
            notes = list(filter(None, failures))
            if not erasure.purge(db):
                raise BusyError("another program is in the middle of reading it")
            with db.write():
                erasure.finish(db, uuids)
    except StoreError as error:
        return [_UNFINISHED.format(cause=error)]
    return notes


def _texts_to_erase(mnemo: Mnemo, db: Database, uuids: Collection[str]) -> set[str]:
    """The memories' texts in `db`, less any that another memory keeps: a quote may be of that."""
    texts, doomed = erasure.texts_of(db, uuids), set(uuids)
    holders = erasure.holders(mnemo.db, texts)
    return texts - {text for uuid, text in holders.items() if uuid not in doomed}


def _erase_copies(mnemo: Mnemo, texts: Collection[str], spared: Path | None) -> None:
    from mnemo_tui.services import install
    from mnemo_tui.services.graph import page

    evidence.remove_texts(mnemo, texts, spared)
    page.discard(mnemo)
    store_copy.discard(mnemo)
    install.erase_backups(mnemo, redaction.quotable(texts))


def _delete(
    db: Database, uuids: Collection[str], texts: Collection[str], records: ScopeRecords | None
) -> int:
    deleted = erasure.delete_records(db, records) if records else 0
    return deleted + erasure.delete_memories(db, uuids) + erasure.delete_quotes(db, texts)


def _clean(
    mnemo: Mnemo,
    copy: backup.Backup,
    forgotten: Sequence[str],
    texts: Collection[str],
    records: ScopeRecords | None,
) -> str | None:
    beyond_reach = f"{copy.path} could not be cleaned and may hold the text; delete it."
    if copy.kind == "damaged":
        return beyond_reach
    try:
        with Database(copy.path) as db:
            migrate(db, backups=None)
            # A sync may have given the memory another UUID since the backup was made.
            twins = erasure.holders(db, texts)
            uuids = [*forgotten, *(each for each in twins if not memories.by_uuid(mnemo.db, each))]
            with db.write():
                if _delete(db, uuids, {*_texts_to_erase(mnemo, db, uuids), *texts}, records):
                    erasure.begin(db, uuids)
                erased_wordings.copy(mnemo.db, db)
                for uuid in forgotten:
                    tombstones.add(db, uuid, None, mnemo.now())
            if (pending := erasure.unfinished(db)) and erasure.purge(db):
                with db.write():
                    erasure.finish(db, pending)
    except StoreError:
        return beyond_reach
    finally:
        os.utime(copy.path, (copy.at.timestamp(),) * 2)
    return None
