"""Checkpoints, both ways.

A checkpoint changes only by having forgotten text taken out, so the copy with more taken out wins.
"""

from collections.abc import Sequence
from dataclasses import replace

from mnemo_tui.core import injection
from mnemo_tui.core.checkpoint import Checkpoint
from mnemo_tui.core.errors import RefusedError
from mnemo_tui.core.sharing import Item, without_folders
from mnemo_tui.formats import remote_layout as layout
from mnemo_tui.formats.remote_layout import Name, Role, SharedProject
from mnemo_tui.services import checkpoints
from mnemo_tui.services.context import Mnemo
from mnemo_tui.services.remote.outgoing import Writes, forgetting
from mnemo_tui.services.remote.project_ids import ProjectIds
from mnemo_tui.services.remote.snapshot import Snapshot
from mnemo_tui.store import checkpoints as rows
from mnemo_tui.store import remote as remote_rows
from mnemo_tui.store.erasure import ERASED

_Published = tuple[Checkpoint, SharedProject | None]


def receive(mnemo: Mnemo, snapshot: Snapshot, items: Sequence[Item]) -> int:
    """Return the number of checkpoints that arrived or changed."""
    db, projects, received = mnemo.db, ProjectIds(mnemo), 0
    for item in filter(snapshot.is_forgotten, items):
        with db.write():
            rows.delete(db, item.uuid)
    changed_here = remote_rows.outbox(db)
    published = _published(snapshot, items)
    for item, (theirs, project) in sorted(
        published.items(), key=lambda each: each[1][0].created_at
    ):
        ours = rows.by_uuid(db, item.uuid)
        if _erasures(theirs) > _erasures(ours) if ours else item not in changed_here:
            scope = ours.scope if ours else projects.scope_of(project)
            with db.write():
                rows.delete(db, item.uuid)
                received += checkpoints.adopt(mnemo, replace(theirs, scope=scope))
    return received


def outgoing(
    mnemo: Mnemo, snapshot: Snapshot, projects: ProjectIds, items: Sequence[Item]
) -> Writes:
    changed_here = remote_rows.outbox(mnemo.db)
    published = _published(snapshot, items)
    writes: Writes = {}
    for item in items:
        ours = rows.by_uuid(mnemo.db, item.uuid)
        if snapshot.is_forgotten(item) or (ours is None and item in changed_here):
            writes |= forgetting(snapshot, item)
        elif ours and (item not in published or _erasures(ours) > _erasures(published[item][0])):
            sent = replace(ours, author=without_folders(ours.author))
            data = layout.write_checkpoint(sent, projects.describe(ours.scope))
            writes[Name(item, Role.CONTENT)] = data
    return writes


def _published(snapshot: Snapshot, items: Sequence[Item]) -> dict[Item, _Published]:
    names = (Name(item, Role.CONTENT) for item in items if not snapshot.is_forgotten(item))
    files = snapshot.read(filter(snapshot.holds, names), _read)
    return {name.item: file for name, file in files.items()}


def _read(name: Name, data: bytes) -> _Published:
    checkpoint, project = layout.read_checkpoint(name, data)
    if reason := next(filter(None, map(injection.suspicion, checkpoint.texts)), None):
        raise RefusedError(reason)
    return checkpoint, project


def _erasures(checkpoint: Checkpoint) -> int:
    return sum(text.count(ERASED) for text in checkpoint.texts)
