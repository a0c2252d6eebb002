"""The memory.jsonl of `@modelcontextprotocol/server-memory`, or a saved reply of read_graph."""

from collections.abc import Iterator
from itertools import chain

from mnemo_tui.core.errors import InvalidError
from mnemo_tui.core.model.choices import GLOBAL
from mnemo_tui.core.model.graph import Entity, Relation, observation
from mnemo_tui.formats import long_notes, unread
from mnemo_tui.formats.fields import Fields
from mnemo_tui.formats.records import Entry, Note, Omission, Problem, Record, Subject, numbered
from mnemo_tui.formats.source import ImportSource


def recognises(source: ImportSource) -> bool:
    typed = (each.get("type") and each.get("entityType", "relationType") for each in source.sample)
    return any(typed) or _whole_graph(source) is not None


def read(source: ImportSource) -> Iterator[Entry]:
    if graph := _whole_graph(source):
        return chain(
            unread.read_objects(source, numbered(graph.items("entities"), "entity"), _entity),
            unread.read_objects(source, numbered(graph.items("relations"), "relation"), _relation),
            unread.rest_of_document(graph),
        )
    return unread.read_object_lines(source, _line)


def _whole_graph(source: ImportSource) -> Fields | None:
    is_graph = isinstance(source.document, dict) and {"entities", "relations"} <= {*source.document}
    return Fields(source.document) if is_graph else None


def _line(fields: Fields) -> Iterator[Record]:
    match (fields.text("type") or "").strip().lower():
        case "entity":
            return _entity(fields)
        case "relation":
            return _relation(fields)
    raise InvalidError('the type must be "entity" or "relation"')


def _entity(fields: Fields) -> Iterator[Record]:
    entity = Entity(fields.exact("name"), fields.text("entityType") or "", GLOBAL)
    yield Subject(entity)
    for number, text in enumerate(fields.items("observations"), 1):
        if not isinstance(text, str):
            yield Problem(f"observation {number} must be a string")
        elif text.strip():
            note = Note(observation(entity, text), entities=(entity.name,))
            yield from long_notes.split(note, entity.name)
        else:
            yield Omission("an observation is empty")


def _relation(fields: Fields) -> Iterator[Record]:
    yield Relation(fields.exact("from"), fields.exact("to"), fields.exact("relationType"), GLOBAL)
