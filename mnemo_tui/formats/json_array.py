"""A JSON array of strings or objects, bare or inside an object such as {"memories": [...]}."""

from collections.abc import Iterable, Iterator
from typing import Any

from mnemo_tui.core.errors import InvalidError
from mnemo_tui.core.model.draft import Draft
from mnemo_tui.formats import long_notes, native, unread
from mnemo_tui.formats.fields import Fields
from mnemo_tui.formats.memory_fields import TEXT_NAMES, foreign_notes_from
from mnemo_tui.formats.records import Entry, Note, Record, numbered, read_each
from mnemo_tui.formats.source import ImportSource, parse_json

_WRAPPERS = ("memories", "facts", "notes", "items", "results", "records", "entries", "data")


def recognises(source: ImportSource) -> bool:
    if source.document is None:
        # Broken, and this reader says where. Broken JSON Lines can still be read in part.
        opening = source.first_lines[0].strip() if source.first_lines else ""
        is_document = opening == "{" or opening.startswith("[") or not source.sample
        return source.looks_like_json and is_document and source.suffix not in native.SUFFIXES
    if not isinstance(source.document, dict):
        return isinstance(source.document, list)
    fields = Fields(source.document)
    if fields.get(*TEXT_NAMES) is None:
        return bool(_lists(fields))
    # One record on one line is JSON Lines, unless it has lists of further memories.
    is_spread = len(source.first_lines) > 1
    return is_spread or (bool(_lists(fields)) and source.suffix not in native.SUFFIXES)


def read(source: ImportSource) -> Iterator[Entry]:
    def records(item: object) -> Iterable[Record]:
        if isinstance(item, str):
            return long_notes.split(Note(Draft(text=item)))
        return unread.read_object(source.fields(item), _records)

    document = source.document or parse_json(source.text)
    if isinstance(document, list):
        yield from read_each(numbered(document), records)
        return
    fields = source.fields(document if isinstance(document, dict) else {})
    lists = _lists(fields)
    if fields.get(*TEXT_NAMES) is not None:
        yield from read_each([("item 1", fields)], _records)
    elif not lists:
        raise InvalidError('expected an array of memories, such as [{"text": "..."}]')
    for name, items in lists.items():
        word = f"{name}, item" if len(lists) > 1 else "item"
        yield from read_each(numbered(items, word), records)
    yield from unread.rest_of_document(fields)


def _lists(document: Fields) -> dict[str, list[Any]]:
    return {name: document.items(name) for name in _WRAPPERS if document.has(name, list)}


def _records(fields: Fields) -> list[Record]:
    is_typed = fields.get(*TEXT_NAMES) is None and fields.get("type") is not None
    if is_typed or (fields.get("uuid") and fields.has("history", list)):
        return native.records_from(fields)
    return foreign_notes_from(fields)
