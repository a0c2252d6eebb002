"""Erasing here what another machine has forgotten or made private."""

from collections.abc import Sequence
from dataclasses import replace
from uuid import NAMESPACE_OID, uuid5

from mnemo_tui.core.display import counted
from mnemo_tui.core.model.memory import Memory, Origin, Privacy
from mnemo_tui.core.remote.privacy import Item, SharedHistory
from mnemo_tui.formats.remote_layout import Role
from mnemo_tui.services import forget
from mnemo_tui.services.context import Mnemo
from mnemo_tui.services.memories.gate import ChangeWriter
from mnemo_tui.services.remote.results import Tally
from mnemo_tui.services.remote.snapshot import Snapshot
from mnemo_tui.store import memories, revisions, tombstones


def follow_markers(mnemo: Mnemo, snapshot: Snapshot, items: Sequence[Item], tally: Tally) -> None:
    held = {item: memory for item in items if (memory := _marked_memory(mnemo, snapshot, item))}
    # Forgetting reaches as far as it would have here: this machine may have built on a memory.
    forgotten = forget.reach(mnemo, [held[item].id for item in filter(snapshot.is_forgotten, held)])
    withdrawn = [
        memory
        for item, memory in held.items()
        if _withdraw(mnemo, memory, snapshot.revisions(item, Role.WITHDRAWN))
    ]
    doomed = list(dict.fromkeys(forgotten + withdrawn))
    never_held = [item for item in filter(snapshot.is_forgotten, items) if item not in held]
    if never_held:
        with mnemo.db.write():
            for item in never_held:
                tombstones.add(mnemo.db, item.uuid, None, mnemo.now())

    def record() -> None:
        with ChangeWriter(mnemo, "remote erase", counted(len(doomed))) as change:
            change.record()
            for memory in forgotten:
                tombstones.add(mnemo.db, memory.uuid, memory.id, mnemo.now())

    if doomed:
        tally.notes += forget.erase_memories(mnemo, doomed, record=record)
        tally.erased += len(doomed)


def _marked_memory(mnemo: Mnemo, snapshot: Snapshot, item: Item) -> Memory | None:
    marked = any(name.role is not Role.CONTENT for name in snapshot.names(item))
    return memories.by_uuid(mnemo.db, item.uuid) if marked else None


def _withdraw(mnemo: Mnemo, memory: Memory, markers: set[str]) -> bool:
    """Whether the memory must go. Wording that the other machine never saw stays, as private."""
    shared = SharedHistory.of(revisions.of_memory(mnemo.db, memory.id)).shared
    texts = {each.state.text for each in shared if each.uuid in markers}
    if texts and memory.text not in texts:
        # Derived, so that a sync that was killed just after this makes no second copy.
        uuid = str(uuid5(NAMESPACE_OID, f"private {memory.revision}"))
        private = replace(memory.state, privacy=Privacy.PRIVATE)
        copy = replace(shared[-1], uuid=uuid, parent=None, merged=None, state=private)
        with ChangeWriter(mnemo, "keep private") as change:
            if not (revisions.exists(mnemo.db, uuid) or tombstones.exists(mnemo.db, uuid)):
                change.replay([copy], Origin(uuid=uuid))
    return bool(texts)
