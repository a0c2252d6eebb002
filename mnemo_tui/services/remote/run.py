"""A sync with the remote: fetch, take in, push, and try again if another machine was first.

The push succeeds only if nobody pushed in between, so whoever pushes has seen and merged all that
the remote holds. The store notes the new commit last: until then, a new attempt redoes this one.
"""

import random
import time
from collections.abc import Iterable
from contextlib import suppress

from mnemo_tui.core.display import counted
from mnemo_tui.core.errors import MnemoError, RefusedError, describe
from mnemo_tui.core.model.actor import Actor
from mnemo_tui.core.progress import Progress, unreported
from mnemo_tui.core.remote.privacy import Item, ItemKind
from mnemo_tui.files.git.clone import Clone, Tip
from mnemo_tui.files.git.process import GitError
from mnemo_tui.formats import remote_layout as layout
from mnemo_tui.services import embeddings
from mnemo_tui.services.context import Mnemo
from mnemo_tui.services.remote import send
from mnemo_tui.services.remote.checkpoints import CheckpointExchange
from mnemo_tui.services.remote.conflicts import open_conflicts
from mnemo_tui.services.remote.erase import follow_markers
from mnemo_tui.services.remote.project_ids import ProjectIds
from mnemo_tui.services.remote.receive import Intake
from mnemo_tui.services.remote.results import SyncReport, Tally
from mnemo_tui.services.remote.send import Writes
from mnemo_tui.services.remote.snapshot import Snapshot
from mnemo_tui.services.remote_clone import (
    configured,
    connected,
    reach,
    skipped_files,
    update_remote,
)
from mnemo_tui.store import meta
from mnemo_tui.store import remote as rows

_ATTEMPTS = 8
# The next search makes a few missing vectors itself, which spares a small sync loading the model.
_EMBEDDED_BY_A_SEARCH = 50
_ADDED, _MODIFIED = "A", "M"


def sync(mnemo: Mnemo, *, interactive: bool = False, progress: Progress = unreported) -> SyncReport:
    """Exchange changes with the remote. Only when `interactive` may git ask for credentials."""
    configured(mnemo)
    mnemo = mnemo.acting_as(Actor("remote"))
    with connected(mnemo, interactive=interactive) as clone:
        update_remote(mnemo, tried_at=mnemo.now())
        try:
            tally = _retry(mnemo, clone, progress)
        except (MnemoError, OSError) as error:
            update_remote(mnemo, problem=describe(error))
            raise
        finally:
            # This also covers a forgetting that found the copy in use by this sync.
            if rows.has_unsent_forgetting(mnemo.db):
                clone.discard()
    if tally.received > _EMBEDDED_BY_A_SEARCH:
        embeddings.fill(mnemo, progress)
    return SyncReport(
        sent=tally.sent,
        received=tally.received,
        erased=tally.erased,
        conflicts=len(open_conflicts(mnemo)),
        problems=skipped_files(mnemo),
        notes=tuple(tally.notes),
    )


def sync_if_due(mnemo: Mnemo) -> SyncReport | None:
    """Sync in the background if it is time to.

    It neither waits for another sync nor raises. `status` has failures.
    """
    settings, remote = mnemo.config.remote, rows.get(mnemo.db)
    if not settings.background or remote is None:
        return None
    minutes = (mnemo.now() - remote.tried_at).total_seconds() / 60 if remote.tried_at else None
    if minutes is None or not 0 <= minutes < settings.interval_minutes:
        with suppress(MnemoError), connected(mnemo, timeout=0):
            return sync(mnemo)
    return None


def clean_history(mnemo: Mnemo, *, interactive: bool = False) -> None:
    """Sync, then replace the branch's history by one commit that holds its current files."""
    configured(mnemo)
    with connected(mnemo, interactive=interactive) as clone:
        sync(mnemo, interactive=interactive)
        try:
            tip = clone.fetch(reach(clone))
            if others := Snapshot.open(clone, tip).other_files():
                raise RefusedError(
                    f"the repository holds other files, such as {others[0]}, whose history would "
                    "go too; move to a repository of your own with `mnemo remote remove` and `add`"
                )
            if tip.commit:
                commit = clone.commit_afresh(tip.commit, "Start a clean history", mnemo.now())
                clone.push(commit, over=tip)
                clone.keep_only(commit)
                if tip.commit == configured(mnemo).seen:
                    update_remote(mnemo, seen=commit)
        except GitError as error:
            raise MnemoError(
                f"the history was not replaced ({error}); the branch must allow a forced push"
            ) from None


def _retry(mnemo: Mnemo, clone: Clone, progress: Progress) -> Tally:
    """Try again if another machine pushed first, and once with a new copy in case ours is bad."""
    tally = Tally()
    tip, renewed, failure = reach(clone), False, ""
    for attempt in range(_ATTEMPTS):
        try:
            _exchange(mnemo, clone, clone.fetch(tip), tally, progress)
        except GitError as error:
            failure = str(error)
        else:
            return tally
        time.sleep(random.uniform(0, 0.05 * attempt))
        earlier, tip = tip, reach(clone)
        if tip == earlier:
            if renewed:
                break
            clone.discard()
            renewed = True
    raise MnemoError(
        f"the sync with {clone.url} failed ({failure}). Nothing is lost: "
        "the changes made here go with the next `mnemo remote sync`"
    )


def _exchange(mnemo: Mnemo, clone: Clone, tip: Tip, tally: Tally, progress: Progress) -> None:
    snapshot = Snapshot.open(clone, tip)
    changes = _changes(mnemo, snapshot)
    changed = changes.keys() | rows.skipped(mnemo.db).keys()
    theirs = [name.item for name in map(layout.parse_path, sorted(changed)) if name]

    memories, checkpoints = _by_kind(snapshot, [*rows.outbox(mnemo.db), *theirs])
    follow_markers(mnemo, snapshot, memories, tally)
    tally.received += Intake(mnemo, snapshot, memories).run(changed, progress)
    tally.received += CheckpointExchange(mnemo, snapshot, checkpoints).receive()

    outbox = rows.outbox(mnemo.db)
    writes = _writes(mnemo, snapshot, [*outbox, *theirs], progress)
    commit = _push(mnemo, snapshot, writes)
    tally.sent += len({name.item for name in writes})

    if any(map(snapshot.holds, writes)) or _takes_text_away(changes):
        clone.keep_only(commit)
    elif commit != configured(mnemo).seen:
        clone.tidy()
    mended = {name.path for name in writes}
    with mnemo.db.write():
        rows.clear_outbox(mnemo.db, max(outbox.values(), default=0))
        skipped = {path: why for path, why in snapshot.skipped.items() if path not in mended}
        rows.replace_skipped(mnemo.db, skipped)
        meta.put(mnemo.db, meta.RESTORED, "")
        update_remote(mnemo, branch=tip.branch, seen=commit, synced_at=mnemo.now(), problem=None)


def _changes(mnemo: Mnemo, snapshot: Snapshot) -> dict[str, str]:
    """The paths changed since the last sync. If git cannot tell, everything is compared."""
    seen, commit = configured(mnemo).seen, snapshot.tip.commit
    if seen and seen == commit:
        return {}
    if seen and commit and (found := snapshot.clone.changes(seen, commit, layout.ROOT)) is not None:
        return found
    with mnemo.db.write():
        rows.queue_everything(mnemo.db)
    return dict.fromkeys(snapshot.paths(), _MODIFIED if seen else _ADDED)


def _takes_text_away(changes: dict[str, str]) -> bool:
    """Tell whether the changes may have removed any text from the remote.

    A marker counts too: a sync that was cut off may have fetched a file that came and went.
    """
    names = filter(None, map(layout.parse_path, changes))
    return any(how != _ADDED for how in changes.values()) or any(
        name.role is not layout.Role.CONTENT for name in names
    )


def _by_kind(snapshot: Snapshot, items: Iterable[Item]) -> tuple[list[Item], list[Item]]:
    distinct = list(dict.fromkeys(items))
    snapshot.load(distinct)
    return (
        [item for item in distinct if item.kind is ItemKind.MEMORY],
        [item for item in distinct if item.kind is ItemKind.CHECKPOINT],
    )


def _writes(mnemo: Mnemo, snapshot: Snapshot, items: Iterable[Item], progress: Progress) -> Writes:
    memories, checkpoints = _by_kind(snapshot, items)
    projects = ProjectIds(mnemo)
    writes: Writes = {}
    for done, item in enumerate(memories):
        progress("send", done, len(memories))
        writes |= send.of_memory(mnemo, snapshot, projects, item)
    if any(name.role is layout.Role.WITHDRAWN for name in writes):
        # Any checkpoint that was sent may quote what has become private.
        _, checkpoints = _by_kind(snapshot, [*checkpoints, *rows.checkpoint_items(mnemo.db)])
    return writes | CheckpointExchange(mnemo, snapshot, checkpoints).outgoing()


def _push(mnemo: Mnemo, snapshot: Snapshot, writes: Writes) -> str:
    """Commit and push the writes, and return the remote's commit afterwards."""
    files = {name.path: data for name, data in writes.items()}
    if not snapshot.has_version:
        files[layout.VERSION_PATH] = layout.version_file()
    if snapshot.tip.commit and not files:
        return snapshot.tip.commit
    message = f"Sync {counted(len({name.item for name in writes}), 'change')}"
    commit = snapshot.clone.commit(snapshot.tip.commit, files, message, mnemo.now())
    snapshot.clone.push(commit, over=snapshot.tip)
    return commit
