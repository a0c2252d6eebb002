"""Conflicts between machines. They are read from history, so every machine sees the same ones."""

from dataclasses import replace
from uuid import uuid4

from mnemo_tui.core.errors import NotFoundError
from mnemo_tui.core.model.draft import Origin
from mnemo_tui.core.model.memory import Memory
from mnemo_tui.core.model.revision import Revision
from mnemo_tui.core.remote.revision_merge import RESOLVE, overruled
from mnemo_tui.services.context import Mnemo
from mnemo_tui.services.memories import queries
from mnemo_tui.services.memories.gate import ChangeWriter
from mnemo_tui.services.remote.results import Conflict
from mnemo_tui.store import memories as memory_rows
from mnemo_tui.store import remote as rows
from mnemo_tui.store import revisions


def open_conflicts(mnemo: Mnemo) -> list[Conflict]:
    with mnemo.db.read():
        return [
            Conflict(memory, other.state.text, other.author, other.at)
            for memory in memory_rows.get_many(mnemo.db, rows.ever_in_conflict(mnemo.db))
            for other in overruled(revisions.of_memory(mnemo.db, memory.id))
        ]


def conflicts_of(mnemo: Mnemo, memory_id: int) -> list[Conflict]:
    found = [each for each in open_conflicts(mnemo) if each.memory.id == memory_id]
    if not found:
        raise NotFoundError(
            f"memory {memory_id} has no conflict; `mnemo remote conflicts` lists them"
        )
    return found


def resolve(mnemo: Mnemo, memory_id: int, text: str) -> Memory:
    """Settle a memory's conflicts with this text: one of the rivals, or a new one."""
    with ChangeWriter(mnemo, RESOLVE, typed=True) as change:
        memory = queries.get(mnemo, memory_id)
        conflicts_of(mnemo, memory.id)
        history = revisions.of_memory(mnemo.db, memory.id)
        summary = {each.state.text: each.state.summary for each in history}.get(text)
        # `update` writes nothing when the text stays, and other machines must learn of the choice.
        choice = Revision(
            uuid=str(uuid4()),
            parent=memory.revision,
            action=RESOLVE,
            author=str(mnemo.actor),
            at=mnemo.now(),
            state=replace(memory.state, text=text, summary=summary, reviewed=True),
        )
        return change.replay([choice], Origin(uuid=memory.uuid))
