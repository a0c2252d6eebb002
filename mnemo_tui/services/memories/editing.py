"""Changing memories, one by one or several as one undoable step."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Unpack

from mnemo_tui.core.errors import StaleError
from mnemo_tui.core.model.choices import Status
from mnemo_tui.core.model.memory import Edits, Memory
from mnemo_tui.core.model.revision import clashes, differences
from mnemo_tui.core.progress import Progress, unreported
from mnemo_tui.services.context import Mnemo
from mnemo_tui.services.freshness import anchoring
from mnemo_tui.services.freshness.outdated import Freshness
from mnemo_tui.services.memories import queries
from mnemo_tui.services.memories.gate import ChangeWriter
from mnemo_tui.store import anchors
from mnemo_tui.store import memories as rows

_HELPFUL_STEP = 0.05
_UNHELPFUL_STEP = -0.10


def edit(
    mnemo: Mnemo, memory_id: int, *, opened: Memory | None = None, **edits: Unpack[Edits]
) -> Memory:
    """Change the given fields.

    With `opened`, the memory as an editor first showed it, only what the editor changed is saved,
    and not over someone else's change to the same field.
    """
    with ChangeWriter(mnemo, "edit", typed=True) as change:
        memory = queries.get(mnemo, memory_id)
        if opened:
            edits = _own_edits(opened, memory, edits)
        if edits and not mnemo.actor.is_agent:
            edits.setdefault("reviewed", True)
        edited = change.update(memory, **edits)
    return anchoring.anchored(mnemo, edited)


def edit_all(
    mnemo: Mnemo,
    ids: Iterable[int],
    action: str,
    progress: Progress = unreported,
    **edits: Unpack[Edits],
) -> list[Memory]:
    return _change_each(mnemo, ids, action, lambda _: edits, progress)


def archive(mnemo: Mnemo, ids: Iterable[int], progress: Progress = unreported) -> list[Memory]:
    return edit_all(mnemo, ids, "archive", progress, status=Status.ARCHIVED)


def restore(mnemo: Mnemo, ids: Iterable[int], progress: Progress = unreported) -> list[Memory]:
    """Make memories active again. One that had expired starts a new term."""
    return edit_all(
        mnemo, ids, "restore", progress, status=Status.ACTIVE, successor=None, expires_at=None
    )


def pin(
    mnemo: Mnemo, ids: Iterable[int], pinned: bool = True, progress: Progress = unreported
) -> list[Memory]:
    return edit_all(mnemo, ids, "pin" if pinned else "unpin", progress, pinned=pinned)


def approve(mnemo: Mnemo, ids: Iterable[int], progress: Progress = unreported) -> list[Memory]:
    def approval(memory: Memory) -> Edits:
        status = Status.ACTIVE if memory.status is Status.PENDING_REVIEW else memory.status
        return Edits(status=status, reviewed=True)

    return _change_each(mnemo, ids, "approve", approval, progress)


def verify(change: ChangeWriter, memory: Memory) -> Memory:
    """Record that the memory still holds, although some of what it names may be gone."""
    mnemo, now = change.mnemo, change.mnemo.now()
    lost = [each.anchor.value for each in Freshness(mnemo).losses(memory)]
    with change:
        anchors.waive(mnemo.db, memory.id, lost, now)
        return change.update(memory, verified_at=now)


def rate(
    mnemo: Mnemo, ids: Iterable[int], *, helpful: bool, progress: Progress = unreported
) -> list[Memory]:
    step = _HELPFUL_STEP if helpful else _UNHELPFUL_STEP

    def rating(memory: Memory) -> Edits:
        if helpful:
            rows.count_helpful(mnemo.db, memory.id)
        return Edits(trust=min(1.0, max(0.0, memory.trust + step)))

    return _change_each(mnemo, ids, "helpful" if helpful else "unhelpful", rating, progress)


def _change_each(
    mnemo: Mnemo,
    ids: Iterable[int],
    action: str,
    edits_for: Callable[[Memory], Edits],
    progress: Progress,
) -> list[Memory]:
    """Edit each memory, as one undoable step.

    Its transactions are short, so that a large step keeps no writer waiting. A bad id refuses the
    whole step, and a memory that is forgotten on the way is left out.
    """
    wanted = list(ids)
    for memory_id in wanted:
        progress(action, 0, len(wanted))
        queries.get(mnemo, memory_id)
    change = ChangeWriter(mnemo, action, typed=True)

    def write(memory_id: int) -> Memory | None:
        memory = rows.get(mnemo.db, memory_id)
        return change.update(memory, **edits_for(memory)) if memory else None

    return list(filter(None, change.for_each(wanted, write, progress)))


def _own_edits(opened: Memory, current: Memory, edits: Edits) -> Edits:
    own = differences(opened, replace(opened.state, **edits))
    if names := clashes(opened, current, own):
        raise StaleError(
            f"the {' and '.join(names)} of memory {current.id} changed while you were editing it"
        )
    return own
