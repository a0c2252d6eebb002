"""One attempt at a sync: fetch, take in, push.

The push succeeds only if nobody pushed in between, so whoever pushes has seen and merged all that
the remote holds. The store notes the new commit last: until then, a new attempt redoes this one.
"""

from collections.abc import Iterable

from mnemo_tui.core.display import counted
from mnemo_tui.core.progress import Progress
from mnemo_tui.core.sharing import Item, Kind
from mnemo_tui.files.git_clone import Clone, Tip
from mnemo_tui.formats import remote_layout as layout
from mnemo_tui.services.context import Mnemo
from mnemo_tui.services.remote import connection, outgoing
from mnemo_tui.services.remote.checkpoint_exchange import CheckpointExchange
from mnemo_tui.services.remote.erasing import follow_markers
from mnemo_tui.services.remote.incoming import Intake
from mnemo_tui.services.remote.outgoing import Writes
from mnemo_tui.services.remote.project_ids import ProjectIds
from mnemo_tui.services.remote.results import Tally
from mnemo_tui.services.remote.snapshot import Snapshot
from mnemo_tui.store import remote as rows

_ADDED, _MODIFIED = "A", "M"


def exchange(mnemo: Mnemo, clone: Clone, tip: Tip, tally: Tally, progress: Progress) -> None:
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
    elif commit != connection.configured(mnemo).seen:
        clone.tidy()
    mended = {name.path for name in writes}
    with mnemo.db.write():
        rows.clear_outbox(mnemo.db, max(outbox.values(), default=0))
        skipped = {path: why for path, why in snapshot.skipped.items() if path not in mended}
        rows.replace_skipped(mnemo.db, skipped)
        connection.note(mnemo, branch=tip.branch, seen=commit, synced_at=mnemo.now(), problem=None)


def _changes(mnemo: Mnemo, snapshot: Snapshot) -> dict[str, str]:
    """The paths changed since the last sync. If git cannot tell, everything is compared."""
    seen, commit = connection.configured(mnemo).seen, snapshot.tip.commit
    if seen and seen == commit:
        return {}
    if seen and commit and (found := snapshot.clone.changes(seen, commit, layout.ROOT)) is not None:
        return found
    with mnemo.db.write():
        rows.queue_everything(mnemo.db)
    return dict.fromkeys(snapshot.paths(), _MODIFIED if seen else _ADDED)


def _takes_text_away(changes: dict[str, str]) -> bool:
    """A marker counts too: a sync that was cut off may have fetched a file that came and went."""
    names = filter(None, map(layout.parse_path, changes))
    return any(how != _ADDED for how in changes.values()) or any(
        name.role is not layout.Role.CONTENT for name in names
    )


def _by_kind(snapshot: Snapshot, items: Iterable[Item]) -> tuple[list[Item], list[Item]]:
    distinct = list(dict.fromkeys(items))
    snapshot.load(distinct)
    return (
        [item for item in distinct if item.kind is Kind.MEMORY],
        [item for item in distinct if item.kind is Kind.CHECKPOINT],
    )


def _writes(mnemo: Mnemo, snapshot: Snapshot, items: Iterable[Item], progress: Progress) -> Writes:
    memories, checkpoints = _by_kind(snapshot, items)
    projects = ProjectIds(mnemo)
    writes: Writes = {}
    for done, item in enumerate(memories):
        progress("send", done, len(memories))
        writes |= outgoing.of_memory(mnemo, snapshot, projects, item)
    if any(name.role is layout.Role.WITHDRAWN for name in writes):
        # Any checkpoint that was sent may quote what has become private.
        _, checkpoints = _by_kind(snapshot, [*checkpoints, *rows.checkpoint_items(mnemo.db)])
    return writes | CheckpointExchange(mnemo, snapshot, checkpoints).outgoing()


def _push(mnemo: Mnemo, snapshot: Snapshot, writes: Writes) -> str:
    """Return the remote's commit afterwards."""
    files = {name.path: data for name, data in writes.items()}
    if not snapshot.has_version:
        files[layout.VERSION_PATH] = layout.version_file()
    if snapshot.tip.commit and not files:
        return snapshot.tip.commit
    message = f"Sync {counted(len({name.item for name in writes}), 'change')}"
    commit = snapshot.clone.commit(snapshot.tip.commit, files, message, mnemo.now())
    snapshot.clone.push(commit, over=snapshot.tip)
    return commit
