"""What changed, who changed it, and taking it back."""

from dataclasses import dataclass
from itertools import compress
from typing import cast

from mnemo_tui.core.errors import NotFoundError, RefusedError
from mnemo_tui.core.model.choices import Status
from mnemo_tui.core.model.memory import Edits, Memory, State
from mnemo_tui.core.model.revision import UNDO, Change, Revision, differences
from mnemo_tui.core.progress import Progress, unreported
from mnemo_tui.services.context import Mnemo
from mnemo_tui.services.memories import queries
from mnemo_tui.services.memories.gate import ChangeWriter
from mnemo_tui.store import lint as lint_rows
from mnemo_tui.store import memories as memory_rows
from mnemo_tui.store import revisions


@dataclass(frozen=True)
class Undone:
    change: Change
    memory_ids: tuple[int, ...]
    """Those that went back. A field that was changed again since is left as it is."""


@dataclass(frozen=True)
class Effect:
    memory_id: int
    before: State | None
    """None if the change created the memory."""
    after: State


def of_memory(mnemo: Mnemo, memory_id: int) -> list[Revision]:
    """List a memory's revisions, oldest first. They are numbered from 1 in this order."""
    return revisions.of_memory(mnemo.db, queries.get(mnemo, memory_id).id)


def activity(mnemo: Mnemo, limit: int = 100, author: str | None = None) -> list[Change]:
    """The audit trail, newest first."""
    return revisions.activity(mnemo.db, limit=limit, author=author)


def effects(mnemo: Mnemo, change: Change, limit: int) -> list[Effect]:
    """What a change did to its first `limit` memories."""
    return [
        Effect(each, *states)
        for each in change.memory_ids[:limit]
        if (states := revisions.around_change(mnemo.db, change.id, each))
    ]


def revert(mnemo: Mnemo, memory_id: int, number: int) -> Memory:
    """Bring back an earlier revision, as a new one."""
    with ChangeWriter(mnemo, "revert", typed=True) as change:
        history = of_memory(mnemo, memory_id)
        if not 1 <= number <= len(history):
            raise NotFoundError(
                f"memory {memory_id} has revisions 1 to {len(history)}, not {number}"
            )
        memory = queries.get(mnemo, memory_id)
        return change.update(memory, **differences(memory, history[number - 1].state))


def undo(
    mnemo: Mnemo,
    change_id: int | None = None,
    *,
    author: str | None = None,
    progress: Progress = unreported,
) -> Undone:
    """Take back one change: by default the latest that stands, so repeating walks further back.

    What the change created is archived, since only forgetting erases.
    """
    target = _undoable(mnemo, change_id, author)
    change = ChangeWriter(mnemo, UNDO, f"change {target.id} ({target.action})", typed=True)
    reverted = change.for_each(
        target.memory_ids, lambda each: _take_back(change, target.id, each), progress
    )
    with change:
        change.record()
        for key in target.dismissed_keys:
            lint_rows.reopen(mnemo.db, key)
        revisions.mark_undone(mnemo.db, target.id)
    return Undone(target, tuple(compress(target.memory_ids, reverted)))


def _undoable(mnemo: Mnemo, change_id: int | None, author: str | None) -> Change:
    if change_id is None:
        target = revisions.last_standing_change(mnemo.db, author)
    else:
        target = revisions.change(mnemo.db, change_id)
    if target is None:
        raise NotFoundError(f"there is no change {change_id}" if change_id else "nothing to undo")
    if not target.is_reversible:
        raise RefusedError(
            f"change {target.id} ({target.action}) cannot be undone; "
            "`mnemo audit` lists the others, and `mnemo undo CHANGE` takes one back"
        )
    if target.undone:
        raise RefusedError(f"change {target.id} has already been undone")
    return target


def _take_back(change: ChangeWriter, change_id: int, memory_id: int) -> bool:
    db = change.mnemo.db
    states = revisions.around_change(db, change_id, memory_id)
    memory = memory_rows.get(db, memory_id)
    if states is None or memory is None:
        return False
    edits = _reversal(*states, memory)
    edits.setdefault("reviewed", memory.reviewed)
    return change.update(memory, **edits).revision != memory.revision


def _reversal(before: State | None, after: State, now: State) -> Edits:
    if before is None:
        return {"status": Status.ARCHIVED}
    changed_since = differences(after, now)
    back = differences(after, before)
    if "text" in changed_since:
        back.pop("reviewed", None)
    return cast(Edits, {name: value for name, value in back.items() if name not in changed_since})
