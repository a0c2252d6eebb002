"""A JSON array of strings or objects, bare or inside an object such as {"memories": [...]}."""

from collections.abc import Iterator
from typing import Any

from mnemo_tui.core.errors import InvalidError
from mnemo_tui.core.model.memory import Draft
from mnemo_tui.formats import native
from mnemo_tui.formats.fields import Fields
from mnemo_tui.formats.memory_fields import TEXT_NAMES, foreign_draft_from
from mnemo_tui.formats.records import Entry, Note, Record, numbered, read_each
from mnemo_tui.formats.source import ImportSource, parse_json

_WRAPPERS = ("memories", "facts", "notes", "items", "results", "records", "entries", "data")


def recognises(source: ImportSource) -> bool:
    if source.document is None:
        # Broken, and this reader says where. Broken JSON Lines can still be read in part.
        opening = source.first_lines[0].strip() if source.first_lines else ""
        is_document = opening == "{" or opening.startswith("[") or not source.sample
        return source.looks_like_json and is_document and source.suffix not in native.SUFFIXES
    is_one_line_of_ours = isinstance(source.document, dict) and len(source.first_lines) == 1
    items = _items(source.document)
    return items is not None and not (is_one_line_of_ours and items == [source.document])


def read(source: ImportSource) -> Iterator[Entry]:
    items = _items(source.document or parse_json(source.text))
    if items is None:
        raise InvalidError('expected an array of memories, such as [{"text": "..."}]')
    return read_each(numbered(items), lambda item: [_record(item, source)])


def _items(document: Any) -> list[Any] | None:
    if not isinstance(document, dict):
        return document if isinstance(document, list) else None
    fields = Fields(document)
    if fields.get(*TEXT_NAMES):
        return [document]
    return next((each for each in map(fields.get, _WRAPPERS) if isinstance(each, list)), None)


def _record(item: object, source: ImportSource) -> Record:
    if isinstance(item, str):
        return Note(Draft(text=item))
    fields = source.fields(item)
    is_typed = fields.get(*TEXT_NAMES) is None and fields.get("type") is not None
    if is_typed or (fields.get("uuid") and fields.get("history")):
        return native.record_from(fields)
    return Note(foreign_draft_from(fields))
