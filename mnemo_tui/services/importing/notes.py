"""Storing one imported memory, unless it is here already."""

from dataclasses import replace
from enum import StrEnum

from mnemo_tui.core import injection
from mnemo_tui.core.errors import InvalidError
from mnemo_tui.core.memory import Memory, Status
from mnemo_tui.formats.records import Note
from mnemo_tui.services.gate import Change, complete
from mnemo_tui.services.importing.placing import Places
from mnemo_tui.store import memories, revisions, tombstones


class Outcome(StrEnum):
    """Each value but the first two is a reason for skipping."""

    ADDED = "added"
    UPDATED = "updated"
    SAME_TEXT = "the same text is already in that scope"
    SAME_UUID = "already here"
    DIVERGED = "differs from the memory with its UUID, which was kept as it is here"
    FORGOTTEN = "forgotten here, so not brought back"


def store(change: Change, note: Note, places: Places) -> tuple[Outcome, Memory | None]:
    db, uuid = change.mnemo.db, note.draft.origin.uuid
    if uuid and tombstones.exists(db, uuid):
        return Outcome.FORGOTTEN, None
    known = memories.by_uuid(db, uuid) if uuid else None
    if note.history:
        return _restore(change, note, known, places)
    if known:
        return Outcome.SAME_UUID if known.text == note.draft.text else Outcome.DIVERGED, known
    state = complete(change.mnemo, note.draft)
    draft = note.draft
    if draft.status is Status.ACTIVE and any(map(injection.suspicion, state.texts)):
        draft = replace(draft, status=Status.PENDING_REVIEW, reviewed=False)
    by_folder = note.folder and not draft.scope and places.of_folder(note.folder)
    scope = by_folder or places.named(state.scope)
    # What arrives archived or waiting for review must not pile up on a second run either.
    for status in () if uuid else dict.fromkeys((Status.ACTIVE, draft.status)):
        if same := memories.with_text(db, draft.text, scope, status):
            return Outcome.SAME_TEXT, same[0]
    return Outcome.ADDED, change.create(replace(draft, category=state.category, scope=scope))


def _restore(
    change: Change, note: Note, known: Memory | None, places: Places
) -> tuple[Outcome, Memory]:
    """Bring back an exported memory as it was, or carry one that is here forward to that state."""
    unknown = [each for each in note.history if not revisions.exists(change.mnemo.db, each.uuid)]
    if known is None and len(unknown) < len(note.history):
        raise InvalidError("its history belongs to another memory; remove the `history` field")
    if known and note.history[-1] not in unknown:
        edited = known.revision == note.history[-1].uuid and known.text != note.draft.text
        return Outcome.DIVERGED if edited else Outcome.SAME_UUID, known
    if known and all(each.uuid != known.revision for each in note.history):
        return Outcome.DIVERGED, known
    placed = [
        replace(each, state=replace(each.state, scope=places.named(each.state.scope)))
        for each in unknown
    ]
    return Outcome.UPDATED if known else Outcome.ADDED, change.replay(placed, note.draft.origin)
