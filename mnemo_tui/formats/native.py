"""mnemo's own JSON Lines. A line without a `type` is a memory; only its `text` is required."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import Any

from mnemo_tui.core.errors import InvalidError
from mnemo_tui.core.model.checkpoint import LISTS, Checkpoint
from mnemo_tui.core.model.choices import GLOBAL
from mnemo_tui.core.model.graph import Entity, Relation
from mnemo_tui.core.model.limits import check_text
from mnemo_tui.core.model.memory import STATE_FIELDS, Memory, State
from mnemo_tui.core.model.project import Project
from mnemo_tui.core.model.revision import Revision
from mnemo_tui.core.reminders.reminder import (
    MAX_ACTION,
    MAX_TRIGGER,
    Reminder,
    ReminderSource,
    ReminderStatus,
)
from mnemo_tui.core.serialize import plain
from mnemo_tui.formats import long_notes, unread
from mnemo_tui.formats.fields import Fields, as_uuid, present, quoted
from mnemo_tui.formats.memory_fields import attributes_from, draft_from, with_whole_text
from mnemo_tui.formats.records import Entry, Note, Record, Subject
from mnemo_tui.formats.source import ImportSource

Json = dict[str, Any]

SUFFIXES = (".jsonl", ".ndjson")

_LOCAL_NUMBERS = ("id", "memory_id")
_MADE_AGAIN = ("id", "revision", "anchors")


def recognises(source: ImportSource) -> bool:
    return bool(source.sample) or source.suffix in SUFFIXES


def read(source: ImportSource) -> Iterator[Entry]:
    return unread.read_object_lines(source, records_from)


def records_from(fields: Fields) -> list[Record]:
    """Read one line. A long memory is split, unless it comes with its history."""
    kind = (fields.text("type") or "memory").strip().lower()
    if kind not in READERS:
        raise InvalidError(f"unknown type {quoted(kind)}; use one of: {', '.join(READERS)}")
    record = READERS[kind](fields)
    return long_notes.split(record) if isinstance(record, Note) and not record.history else [record]


def memory_line(memory: Memory, history: Sequence[Revision]) -> Json:
    """Give a memory and its history as one line of an export.

    Each revision spells out only the fields in which it differs from the memory now.
    """
    line: Json = plain(memory)
    steps = [
        {
            name: value
            for name, value in revision_to_json(revision).items()
            if name not in STATE_FIELDS or value != line[name]
        }
        for revision in history
    ]
    return line | {"history": steps}


def entity_line(entity: Entity, observations: Sequence[str]) -> Json:
    return typed_line(entity) | {"observations": list(observations)}


def typed_line(value: Project | Entity | Relation | Checkpoint | Reminder) -> Json:
    portable = {name: item for name, item in plain(value).items() if name not in _LOCAL_NUMBERS}
    return {"type": type(value).__name__.lower(), **portable}


def revision_to_json(revision: Revision) -> Json:
    flat: Json = plain(revision)
    state: Json = flat.pop("state")
    return flat | state


def revision_from_json(value: object) -> Revision:
    fields = Fields(value)
    return _revision(fields, fields)


def project_from_json(value: object) -> Project:
    return _project(Fields(value))


def checkpoint_from_json(value: object) -> Checkpoint:
    return _checkpoint(Fields(value))


def _note(fields: Fields) -> Note:
    fields = with_whole_text(fields)
    draft = draft_from(fields)
    steps = fields.items("history") if draft.origin.uuid else []
    fields.pass_over(*_MADE_AGAIN)
    if not steps:
        return Note(draft)
    history = tuple(_revision(Fields(step), fields.changed(step)) for step in steps)
    if len({revision.uuid for revision in history}) < len(history):
        raise InvalidError("the history lists a revision twice")
    # What the line itself says is the current state, even if the file was edited by hand.
    current = replace(history[-1], state=_state(fields))
    origin = replace(draft.origin, id=fields.count("id"))
    return Note(replace(draft, origin=origin), (*history[:-1], current))


def _revision(own: Fields, state: Fields) -> Revision:
    return Revision(
        uuid=present(own.uuid("uuid"), "revision's uuid"),
        parent=own.uuid("parent"),
        merged=own.uuid("merged"),
        action=present(own.text("action"), "revision's action"),
        author=present(own.text("author"), "revision's author"),
        at=present(own.time("at"), "revision's time"),
        state=_state(state),
    )


def _state(fields: Fields) -> State:
    draft = attributes_from(fields)
    for name in ("category", "scope", "reviewed"):
        present(getattr(draft, name), name)
    return State(**{name: getattr(draft, name) for name in STATE_FIELDS})


def _project(fields: Fields) -> Project:
    keys = map(fields.texts, ("remotes", "root_commits", "paths"))
    return Project(present(fields.text("name"), "name"), *keys)


def _subject(fields: Fields) -> Subject:
    name, kind = fields.exact("name"), fields.exact("kind")
    entity = Entity(name, kind, _scope(fields), bool(fields.flag("archived")))
    return Subject(entity, tuple(map(as_uuid, fields.texts("observations"))))


def _relation(fields: Fields) -> Relation:
    source, target, kind = (fields.exact(name) for name in ("source", "target", "kind"))
    return Relation(source, target, kind, _scope(fields), bool(fields.flag("archived")))


def _checkpoint(fields: Fields) -> Checkpoint:
    return Checkpoint(
        uuid=present(fields.uuid("uuid"), "uuid"),
        scope=_scope(fields),
        author=present(fields.text("author"), "author"),
        session=fields.text("session"),
        branch=fields.text("branch"),
        created_at=present(fields.time("created_at"), "created_at"),
        summary=fields.required("summary"),
        **{name: fields.texts(name) for name in LISTS},
    )


def _reminder(fields: Fields) -> Reminder:
    check_text(fields.required("trigger"), "trigger", MAX_TRIGGER)
    check_text(fields.required("action"), "action", MAX_ACTION)
    return Reminder(
        uuid=present(fields.uuid("uuid"), "uuid"),
        trigger=present(fields.text("trigger"), "trigger"),
        action=present(fields.text("action"), "action"),
        scope=_scope(fields),
        status=fields.choice(ReminderStatus, "status") or Reminder.status,
        source=fields.choice(ReminderSource, "source") or Reminder.source,
        subject=fields.text("subject"),
        confidence=fields.number("confidence", default=Reminder.confidence),
        evidence=fields.text("evidence") or "",
        occurrences=fields.count("occurrences"),
        author=fields.text("author") or Reminder.author,
        created_at=present(fields.time("created_at"), "created_at"),
        expires_at=fields.time("expires_at"),
        suggested_at=fields.time("suggested_at"),
        accepted_at=fields.time("accepted_at"),
        fired_at=fields.time("fired_at"),
    )


def _scope(fields: Fields) -> str:
    return fields.text("scope") or GLOBAL


READERS: dict[str, Callable[[Fields], Record]] = {
    "memory": _note,
    "project": _project,
    "entity": _subject,
    "relation": _relation,
    "checkpoint": _checkpoint,
    "reminder": _reminder,
}
