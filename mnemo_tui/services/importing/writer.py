"""Storing the entries of an import, one at a time, and keeping the score."""

from dataclasses import replace
from typing import TypeVar

from mnemo_tui.core import injection
from mnemo_tui.core.checkpoint import Checkpoint
from mnemo_tui.core.errors import InvalidError, RefusedError
from mnemo_tui.core.graph import Entity, Relation
from mnemo_tui.core.memory import Status
from mnemo_tui.core.project import Project
from mnemo_tui.core.reminder import Reminder
from mnemo_tui.formats.records import Entry, Note, Omission, Problem, Subject
from mnemo_tui.services import access, checkpoints
from mnemo_tui.services.gate import Change
from mnemo_tui.services.importing import notes
from mnemo_tui.services.importing.notes import Outcome
from mnemo_tui.services.importing.placing import Places
from mnemo_tui.services.importing.report import ImportReport, Remark
from mnemo_tui.store import graph, memories, reminders

Scoped = TypeVar("Scoped", Entity, Relation, Checkpoint, Reminder)


class Writer:
    def __init__(self, change: Change, places: Places, report: ImportReport) -> None:
        self._change = change
        self._db = change.mnemo.db
        self._places = places
        self._report = report

    def write(self, entry: Entry) -> None:
        """An entry that is refused is reported. A failure of the store itself is raised."""
        try:
            self._write(entry)
        except (InvalidError, RefusedError) as error:
            self._report.problems.append(Remark(entry.place, str(error)))

    def _write(self, entry: Entry) -> None:
        place, record = entry
        match record:
            case Problem():
                raise InvalidError(record.cause)
            case Omission():
                self._report.skipped.append(Remark(place, record.cause))
            case Note():
                self._note(place, record)
            case Subject():
                self._count(place, "entity", self._subject(record))
            case Project():
                self._count(place, "project", self._places.adopt(record))
            case Relation():
                self._count(place, "relation", graph.add_relation(self._db, self._placed(record)))
            case Checkpoint():
                _refuse_steering(*record.texts)
                is_new = checkpoints.adopt(self._change.mnemo, self._placed(record))
                self._count(place, "checkpoint", is_new)
            case Reminder():
                _refuse_steering(record.trigger, record.action)
                self._count(place, "reminder", reminders.insert(self._db, self._placed(record)))

    def _note(self, place: str, note: Note) -> None:
        outcome, memory = notes.store(self._change, note, self._places)
        if memory and outcome is Outcome.ADDED:
            self._report.count_memory(memory.scope, pending=memory.status is Status.PENDING_REVIEW)
            self._revive(note.entities)
        elif outcome is Outcome.UPDATED:
            self._report.updated += 1
        else:
            self._report.skipped.append(Remark(place, outcome))
        if memory:
            for name in note.entities:
                graph.observe(self._db, name, memory.id)

    def _revive(self, names: tuple[str, ...]) -> None:
        """A new observation of a deleted entity would be hidden from the graph tools."""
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
        scope = access.scope_to_write(self._change.mnemo, self._places.named(record.scope))
        return replace(record, scope=scope)

    def _count(self, place: str, kind: str, is_new: bool) -> None:
        if is_new:
            self._report.count_other(kind)
        else:
            self._report.skipped.append(Remark(place, f"the {kind} is already here"))


def _refuse_steering(*texts: str) -> None:
    """Checkpoints and reminders reach an agent with no review between, so they cannot wait."""
    if reason := next(filter(None, map(injection.suspicion, texts)), None):
        raise RefusedError(f"not stored: {reason}")
