"""Checkpoints, both ways.

A checkpoint changes only by having forgotten or private text taken out, so the copy with more
taken out wins. The machine that holds a private memory keeps its own copy whole.
"""

from collections.abc import Sequence
from dataclasses import replace

from mnemo_tui.core.model.checkpoint import Checkpoint
from mnemo_tui.core.remote.privacy import Item, without_folders
from mnemo_tui.core.safety import injection
from mnemo_tui.formats import remote_layout as layout
from mnemo_tui.formats.remote_layout import CheckpointFile, Name, Role
from mnemo_tui.services import private_quotes
from mnemo_tui.services.context import Mnemo
from mnemo_tui.services.memories import checkpoints
from mnemo_tui.services.remote.project_ids import ProjectIds
from mnemo_tui.services.remote.send import Writes, forgetting
from mnemo_tui.services.remote.snapshot import Snapshot
from mnemo_tui.store import checkpoints as rows
from mnemo_tui.store import remote as remote_rows
from mnemo_tui.store.erasure import ERASED


class CheckpointExchange:
    """Exchanges checkpoints with the remote.

    It compares the copies as they are when it is made, so it serves one direction once.
    """

    def __init__(self, mnemo: Mnemo, snapshot: Snapshot, items: Sequence[Item]) -> None:
        self._mnemo = mnemo
        self._snapshot = snapshot
        self._items = items
        self._projects = ProjectIds(mnemo)
        self._changed_here = remote_rows.outbox(mnemo.db)
        held = list(filter(None, (rows.by_uuid(mnemo.db, item.uuid) for item in items)))
        self._ours = {each.uuid: each for each in private_quotes.hidden_in(mnemo, held)}
        names = (Name(item, Role.CONTENT) for item in items if not snapshot.is_forgotten(item))
        files = snapshot.read(filter(snapshot.holds, names), _read)
        self._published = {name.item: file for name, file in files.items()}

    def receive(self) -> int:
        """Take in the remote's checkpoints, and return the number that arrived or changed."""
        for item in filter(self._snapshot.is_forgotten, self._items):
            with self._mnemo.db.write():
                rows.delete(self._mnemo.db, item.uuid)
        by_age = sorted(self._published.items(), key=lambda each: each[1].checkpoint.created_at)
        return sum(self._take(item, file) for item, file in by_age)

    def outgoing(self) -> Writes:
        writes: Writes = {}
        for item in self._items:
            ours, theirs = self._ours.get(item.uuid), self._published.get(item)
            if self._snapshot.is_forgotten(item) or (ours is None and item in self._changed_here):
                writes |= forgetting(self._snapshot, item)
            elif ours and (theirs is None or _gaps(ours) > _gaps(theirs.checkpoint)):
                sent = replace(ours, author=without_folders(ours.author))
                file = CheckpointFile(sent, self._projects.describe(ours.scope))
                writes[Name(item, Role.CONTENT)] = layout.write_checkpoint(file)
        return writes

    def _take(self, item: Item, theirs: CheckpointFile) -> bool:
        ours = self._ours.get(item.uuid)
        is_wanted = (
            _gaps(theirs.checkpoint) > _gaps(ours) if ours else item not in self._changed_here
        )
        if is_wanted:
            scope = ours.scope if ours else self._projects.scope_of(theirs.project)
            with self._mnemo.db.write():
                rows.delete(self._mnemo.db, item.uuid)
                checkpoints.adopt(self._mnemo, replace(theirs.checkpoint, scope=scope))
        return is_wanted


def _read(name: Name, data: bytes) -> CheckpointFile:
    file = layout.read_checkpoint(name, data)
    injection.refuse_steering("the checkpoint", *file.checkpoint.texts)
    return file


def _gaps(checkpoint: Checkpoint) -> int:
    """Count the places where forgotten or private text was taken out."""
    return sum(text.count(ERASED) + text.count(private_quotes.HIDDEN) for text in checkpoint.texts)
