"""Storing the entries of an import, each in its scope, unless it is here already."""

from dataclasses import replace
from enum import StrEnum
from typing import TypeVar

from mnemo_tui.core.errors import InvalidError, RefusedError
from mnemo_tui.core.model.checkpoint import Checkpoint
from mnemo_tui.core.model.choices import Status
from mnemo_tui.core.model.graph import Entity, Relation
from mnemo_tui.core.model.memory import Memory, State
from mnemo_tui.core.model.project import Project
from mnemo_tui.core.reminders.reminder import Reminder
from mnemo_tui.core.safety import injection
from mnemo_tui.formats.records import Entry, Note, Omission, Problem, Subject, Unread
from mnemo_tui.services import access
from mnemo_tui.services.memories import checkpoints
from mnemo_tui.services.memories.gate import ChangeWriter, complete
from mnemo_tui.services.transfer.places import Places
from mnemo_tui.services.transfer.report import ImportReport, Remark
from mnemo_tui.store import graph, memories, reminders, revisions, tombstones

Scoped = TypeVar("Scoped", Entity, Relation, Checkpoint, Reminder)

IMPORT = "import"
FOLLOW = "follow file"
FROM_FILES = (IMPORT, FOLLOW)
"""The actions by which a file's words reach a memory."""


class ImportOutcome(StrEnum):
    """What became of an imported record. Each value but the first two is a reason for skipping."""

    ADDED = "added"
    UPDATED = "updated"
    SAME_TEXT = "the same text is already in that scope"
    SAME_UUID = "already here"
    DIVERGED = "differs from the memory with its UUID, which was kept as it is here"
    CHANGED = "its memory was edited or archived here, and stays so"
    FORGOTTEN = "forgotten here, so not brought back"


class Writer:
    """Stores entries as one change, and notes in the report what became of each."""

    def __init__(self, change: ChangeWriter, places: Places, report: ImportReport) -> None:
        self.change = change
        self._db = change.mnemo.db
        self.places = places
        self.report = report

    def write(self, entry: Entry) -> None:
        """Store one entry, or report why not. A failure of the store itself is raised."""
        try:
            self._write(entry)
        except (InvalidError, RefusedError) as error:
            self.refuse(entry.place, error)

    def refuse(self, place: str, error: Exception) -> None:
        self.report.problems.append(Remark(place, str(error)))

    def skip(self, place: str, cause: str) -> None:
        self.report.skipped.append(Remark(place, cause))

    def _write(self, entry: Entry) -> None:
        place, record = entry
        match record:
            case Problem():
                raise InvalidError(record.cause)
            case Omission():
                self.skip(place, record.cause)
            case Unread():
                self.report.name_unread(record.name)
            case Note():
                self.note(place, record)
            case Subject():
                self._count(place, "entity", self._subject(record))
            case Project():
                self._count(place, "project", self.places.adopt(record))
            case Relation():
                self._count(place, "relation", graph.add_relation(self._db, self._placed(record)))
            case Checkpoint():
                is_new = checkpoints.adopt(self.change.mnemo, self._placed(record))
                self._count(place, "checkpoint", is_new)
            case Reminder():
                injection.refuse_steering("the reminder", record.trigger, record.action)
                self._count(place, "reminder", reminders.insert(self._db, self._placed(record)))

    def note(self, place: str, note: Note) -> Memory | None:
        """Store a note, and give its memory, whether that is new or was here."""
        outcome, memory = _store_note(self.change, note, self.places)
        if memory and outcome is ImportOutcome.ADDED:
            self.report.count_memory(memory.scope, pending=memory.status is Status.PENDING_REVIEW)
            self._revive(note.entities)
        elif outcome is ImportOutcome.UPDATED:
            self.report.count_update(pending=False)
        else:
            self.skip(place, outcome)
        if memory:
            for name in note.entities:
                graph.observe(self._db, name, memory.id)
        return memory

    def _revive(self, names: tuple[str, ...]) -> None:
        """Bring back the archived entities of these names.

        A new observation of a deleted entity would be hidden from the graph tools.
        """
        for name in names:
            if (entity := graph.entity(self._db, name)) and entity.archived:
                graph.put_entity(self._db, replace(entity, archived=False))

    def _subject(self, subject: Subject) -> bool:
        is_new = graph.entity(self._db, subject.entity.name) is None
        if is_new:
            graph.add_entity(self._db, self._placed(subject.entity))
        for uuid in subject.observations:
            if memory := memories.by_uuid(self._db, uuid):
                graph.observe(self._db, subject.entity.name, memory.id)
        return is_new

    def _placed(self, record: Scoped) -> Scoped:
        scope = access.scope_to_write(self.change.mnemo, self.places.named(record.scope))
        return replace(record, scope=scope)

    def _count(self, place: str, kind: str, is_new: bool) -> None:
        if is_new:
            self.report.count_other(kind)
        else:
            self.skip(place, f"the {kind} is already here")


def _store_note(
    change: ChangeWriter, note: Note, places: Places
) -> tuple[ImportOutcome, Memory | None]:
    db, uuid = change.mnemo.db, note.draft.origin.uuid
    if uuid and tombstones.exists(db, uuid):
        return ImportOutcome.FORGOTTEN, None
    known = memories.by_uuid(db, uuid) if uuid else None
    if note.history:
        return _restore(change, note, known, places)
    if known and known.status is Status.ARCHIVED and note.draft.status is not Status.ARCHIVED:
        return ImportOutcome.CHANGED, known
    if known:
        is_same = known.text == note.draft.text
        return ImportOutcome.SAME_UUID if is_same else ImportOutcome.DIVERGED, known
    draft = places.placed(note)
    state = complete(change.mnemo, draft)
    if twin := _twin(change, note, state):
        return ImportOutcome.SAME_TEXT, twin
    return ImportOutcome.ADDED, change.create(replace(draft, category=state.category))


def _twin(change: ChangeWriter, note: Note, state: State) -> Memory | None:
    """Find the memory that has a note's text already. A note with a UUID is known by that."""
    db, wording = change.mnemo.db, note.wording
    if not note.draft.origin.uuid:
        # What arrives archived or waiting for review must not pile up on a second run either.
        for status in dict.fromkeys((Status.ACTIVE, change.held_if_suspicious(state).status)):
            if same := memories.with_text(db, state.text, state.scope, status):
                return same[0]
    # Format 1 imported a line without its headings, and recorded no source.
    for bare in memories.with_text(db, wording, state.scope) if wording else ():
        if bare.source.file is None and revisions.of_memory(db, bare.id)[0].action == IMPORT:
            return bare
    return None


def _restore(
    change: ChangeWriter, note: Note, known: Memory | None, places: Places
) -> tuple[ImportOutcome, Memory]:
    """Bring back an exported memory as it was, or carry one that is here forward to that state."""
    unknown = [each for each in note.history if not revisions.exists(change.mnemo.db, each.uuid)]
    if known is None and len(unknown) < len(note.history):
        raise InvalidError("its history belongs to another memory; remove the `history` field")
    if known and note.history[-1] not in unknown:
        edited = known.revision == note.history[-1].uuid and known.text != note.draft.text
        return ImportOutcome.DIVERGED if edited else ImportOutcome.SAME_UUID, known
    if known and all(each.uuid != known.revision for each in note.history):
        return ImportOutcome.DIVERGED, known
    placed = [
        replace(each, state=replace(each.state, scope=places.named(each.state.scope)))
        for each in unknown
    ]
    memory = change.replay(placed, note.draft.origin)
    return ImportOutcome.UPDATED if known else ImportOutcome.ADDED, memory
