"""Forgetting memories or a scope: how far that reaches, and the record of it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from mnemo_tui.core.display import counted, one_line
from mnemo_tui.core.errors import InvalidError, NotFoundError, RefusedError
from mnemo_tui.core.model.choices import Status
from mnemo_tui.core.model.memory import Memory
from mnemo_tui.core.model.revision import FORGET
from mnemo_tui.core.model.selection import Selection
from mnemo_tui.core.safety.secrets import find_secret
from mnemo_tui.services import access
from mnemo_tui.services.context import Mnemo
from mnemo_tui.services.forget import evidence as evidence_files
from mnemo_tui.services.forget import neighbours
from mnemo_tui.services.forget.erase import erase_memories
from mnemo_tui.services.memories import queries
from mnemo_tui.services.memories.gate import ChangeWriter
from mnemo_tui.store import erasure, tombstones
from mnemo_tui.store import memories as memory_rows

_RETIRED = (Status.SUPERSEDED, Status.CONSOLIDATED, Status.ARCHIVED)
_IDS_NAMED = 20


@dataclass(frozen=True)
class Forgotten:
    ids: tuple[int, ...]
    evidence: Path | None
    notes: tuple[str, ...]
    """Where a copy may remain, and what to do about it."""


def reach(mnemo: Mnemo, ids: Iterable[int]) -> list[Memory]:
    """The memories asked for, then those that only repeat them or were derived from them."""
    found = {each: queries.get(mnemo, each) for each in ids}
    waiting = list(found.values())
    while waiting:
        for copy in _copies_of(mnemo, waiting.pop()):
            if copy.id not in found:
                found[copy.id] = copy
                waiting.append(copy)
    return list(found.values())


def reach_of_scope(mnemo: Mnemo, scope: str) -> list[Memory]:
    return reach(
        mnemo, queries.ids(mnemo, Selection(scopes=(_one_scope(mnemo, scope),), statuses=None))
    )


def needs_confirmation(mnemo: Mnemo, doomed: Sequence[Memory]) -> bool:
    return mnemo.actor.is_agent or any(memory.privacy.may_leave for memory in doomed)


def forget(
    mnemo: Mnemo,
    ids: Iterable[int],
    *,
    confirm: bool = False,
    reason: str = "",
    evidence: bool = False,
) -> Forgotten:
    return _forget(mnemo, reach(mnemo, ids), None, confirm, reason, evidence)


def forget_scope(
    mnemo: Mnemo, scope: str, *, confirm: bool = False, reason: str = "", evidence: bool = False
) -> Forgotten:
    """Erase a scope's memories, checkpoints, reminders, entities and relations."""
    doomed = reach_of_scope(mnemo, scope)
    return _forget(mnemo, doomed, _one_scope(mnemo, scope), confirm, reason, evidence)


def _forget(
    mnemo: Mnemo,
    doomed: list[Memory],
    scope: str | None,
    confirm: bool,
    reason: str,
    evidence: bool,
) -> Forgotten:
    from mnemo_tui.services.remote_clone import after_forgetting

    if not doomed and scope is None:
        raise NotFoundError("there is nothing to forget")
    if needs_confirmation(mnemo, doomed) and not confirm:
        raise RefusedError(
            f"forgetting erases {counted(len(doomed))} for good; "
            "check with the user, then repeat with confirm set to true"
        )
    close = {} if scope else neighbours.close_to(mnemo, doomed)
    # An agent's mistake must be mendable, but what was private leaves no copy unless asked.
    witnessed = [
        each for each in doomed if evidence or (mnemo.actor.is_agent and each.privacy.may_leave)
    ]
    kept = evidence_files.write(mnemo, witnessed) if witnessed else None

    def record() -> None:
        with ChangeWriter(mnemo, FORGET, _audit_note(doomed, scope, reason)) as change:
            change.record()
            neighbours.demote(change, close)
            _release_predecessors(change, doomed)
            for memory in doomed:
                tombstones.add(mnemo.db, memory.uuid, memory.id, mnemo.now())

    notes = erase_memories(mnemo, doomed, scope=scope, record=record, spared=kept)
    notes += _repeats(mnemo, doomed)
    if warning := after_forgetting(mnemo):
        notes.append(warning)
    return Forgotten(tuple(memory.id for memory in doomed), kept, tuple(notes))


def _copies_of(mnemo: Mnemo, memory: Memory) -> list[Memory]:
    derived = queries.find(mnemo, Selection(statuses=None, derived_from=memory.uuid))
    absorbed = queries.find(
        mnemo, Selection(statuses=(Status.CONSOLIDATED,), successor=memory.uuid)
    )
    twins = [
        twin
        for status in _RETIRED
        for twin in memory_rows.with_text(mnemo.db, memory.text, memory.scope, status)
    ]
    return [each for each in derived + absorbed + twins if access.can_reach(mnemo, each.scope)]


def _repeats(mnemo: Mnemo, doomed: Sequence[Memory]) -> list[str]:
    """Say which other memories keep the same text.

    One that is in use, or in another scope, is not taken unasked.
    """
    uuids = erasure.holders(mnemo.db, {memory.text for memory in doomed})
    found = filter(None, (memory_rows.by_uuid(mnemo.db, each) for each in uuids))
    ids = [str(each.id) for each in found if access.can_reach(mnemo, each.scope)]
    if not ids:
        return []
    named = ", ".join(ids[:_IDS_NAMED]) + (", …" if ids[_IDS_NAMED:] else "")
    return [f"The same text stays in {counted(len(ids))} that you did not name: {named}."]


def _release_predecessors(change: ChangeWriter, doomed: Sequence[Memory]) -> None:
    """Archive what the forgotten memories had replaced, so that it does not point at nothing."""
    mnemo, doomed_ids = change.mnemo, {memory.id for memory in doomed}
    for memory in doomed:
        for old in queries.find(mnemo, Selection(statuses=None, successor=memory.uuid)):
            if old.id not in doomed_ids and access.can_reach(mnemo, old.scope):
                change.update(old, status=Status.ARCHIVED, successor=None)


def _one_scope(mnemo: Mnemo, requested: str) -> str:
    scopes = access.scopes_to_read(mnemo, requested)
    if scopes is None or len(scopes) > 1:
        raise InvalidError("name one scope to forget: global, or a project")
    return scopes[0]


def _audit_note(doomed: Sequence[Memory], scope: str | None, reason: str) -> str:
    if scope or len(doomed) > _IDS_NAMED:
        what = counted(len(doomed)) + (f" of {scope}" if scope else "")
    else:
        what = ", ".join(f"memory {memory.id}" for memory in doomed)
    reason = one_line(reason).encode(errors="replace").decode()
    return f"{what}: {one_line(reason, 200)}" if reason and not find_secret(reason) else what
