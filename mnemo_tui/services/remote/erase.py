"""Erasing here what another machine has forgotten or made private."""

from collections.abc import Sequence
from dataclasses import replace
from uuid import NAMESPACE_OID, uuid5

from mnemo_tui.core.display import counted
from mnemo_tui.core.model.choices import Privacy
from mnemo_tui.core.model.draft import Origin
from mnemo_tui.core.model.memory import Memory
from mnemo_tui.core.remote.privacy import Item, SharedHistory
from mnemo_tui.formats.remote_layout import Role
from mnemo_tui.services import forget
from mnemo_tui.services.context import Mnemo
from mnemo_tui.services.memories.gate import ChangeWriter
from mnemo_tui.services.remote.results import Tally
from mnemo_tui.services.remote.snapshot import Snapshot
from mnemo_tui.store import erased_wordings, erasure, memories, meta, revisions, tombstones


def follow_markers(mnemo: Mnemo, snapshot: Snapshot, items: Sequence[Item], tally: Tally) -> None:
    """Erase those of the items that the remote marks as forgotten or withdrawn."""
    held = {item: memory for item in items if (memory := _marked_memory(mnemo, snapshot, item))}
    # Forgetting reaches as far as it would have here: this machine may have built on a memory.
    forgotten = forget.reach(mnemo, [held[item].id for item in filter(snapshot.is_forgotten, held)])
    withdrawn = [
        memory
        for item, memory in held.items()
        if memory not in forgotten and _withdraw(mnemo, memory, snapshot, item)
    ]
    not_held = [item.uuid for item in filter(snapshot.is_forgotten, items) if item not in held]
    tally.notes += _forget_absent(mnemo, not_held)
    tally.notes += _erase(mnemo, forgotten, withdrawn=False)
    tally.notes += _erase(mnemo, withdrawn, withdrawn=True)
    tally.erased += len(forgotten) + len(withdrawn)


def _erase(mnemo: Mnemo, doomed: Sequence[Memory], *, withdrawn: bool) -> list[str]:
    if not doomed:
        return []

    def record() -> None:
        with ChangeWriter(mnemo, "remote erase", counted(len(doomed))) as change:
            change.record()
            for memory in () if withdrawn else doomed:
                tombstones.add(mnemo.db, memory.uuid, memory.id, mnemo.now())

    return forget.erase_memories(mnemo, doomed, record=record, withdrawn=withdrawn)


def _forget_absent(mnemo: Mnemo, uuids: Sequence[str]) -> list[str]:
    """Forget memories that this store does not hold.

    One that was withdrawn from this store is still in its backups.
    """
    news = [each for each in uuids if not tombstones.exists(mnemo.db, each)]
    if not news:
        return []
    with mnemo.db.write():
        for uuid in news:
            tombstones.add(mnemo.db, uuid, None, mnemo.now())
        once_held = erased_wordings.uuids(mnemo.db).intersection(news)
        erasure.begin(mnemo.db, once_held)
    return forget.finish(mnemo) if once_held else []


def _marked_memory(mnemo: Mnemo, snapshot: Snapshot, item: Item) -> Memory | None:
    marked = any(name.role is not Role.CONTENT for name in snapshot.names(item))
    return memories.by_uuid(mnemo.db, item.uuid) if marked else None


def _withdraw(mnemo: Mnemo, memory: Memory, snapshot: Snapshot, item: Item) -> bool:
    """Whether the memory must go. Wording that the other machine never saw stays, as private."""
    shared = SharedHistory.of(revisions.of_memory(mnemo.db, memory.id)).shared
    markers = snapshot.revisions(item, Role.WITHDRAWN)
    texts = {each.state.text for each in shared if each.uuid in markers}
    is_shared_again = snapshot.revisions(item, Role.CONTENT)
    if texts and not is_shared_again and meta.get(mnemo.db, meta.RESTORED):
        # This very store may have withdrawn it since the backup, and then has the only copy.
        with ChangeWriter(mnemo, "keep private") as change:
            change.update(memory, privacy=Privacy.PRIVATE)
        return False
    if texts and memory.text not in texts:
        # Derived, so that a sync that was killed just after this makes no second copy.
        uuid = str(uuid5(NAMESPACE_OID, f"private {memory.revision}"))
        private = replace(memory.state, privacy=Privacy.PRIVATE)
        copy = replace(shared[-1], uuid=uuid, parent=None, merged=None, state=private)
        with ChangeWriter(mnemo, "keep private") as change:
            if not (revisions.exists(mnemo.db, uuid) or tombstones.exists(mnemo.db, uuid)):
                change.replay([copy], Origin(uuid=uuid))
    return bool(texts)
