"""Reads mem0's memories: a saved reply of `get_all`, its plugin's export, or history.db."""

import re
from collections.abc import Iterator
from typing import Any

from mnemo_tui.core.errors import InvalidError
from mnemo_tui.core.model.choices import GLOBAL
from mnemo_tui.core.model.draft import Draft, Origin
from mnemo_tui.core.model.graph import Entity, Relation
from mnemo_tui.core.model.limits import tidy_tags
from mnemo_tui.formats import long_notes, unread
from mnemo_tui.formats.fields import Fields, present
from mnemo_tui.formats.records import Entry, Note, Omission, Problem, Record, Subject, numbered
from mnemo_tui.formats.source import ImportSource, parse_json

_LISTS = ("results", "memories", "data")
_MARKS = ("user_id", "agent_id", "run_id", "app_id", "hash", "categories")
_NOT_KEPT = ("metadata", "structured_attributes", "old_memory", "next", "previous")
_TAGS = ("categories", "category", "type")
_BLOCK = re.compile(r"^---\n(id: .*\n(?:\w+:.*\n)+)---\n", re.MULTILINE)
_EXPORT_NAME = re.compile(r"mem0-export-(.+)-\d{4}-\d\d-\d\d")


def recognises(source: ImportSource) -> bool:
    if source.is_database:
        return "history" in source.table_names and "facts" not in source.table_names
    if source.suffix == ".md":
        first = _BLOCK.search(source.text[:2000])
        return first is not None and "\nconfidence:" in first[1] and "\ncategories:" in first[1]
    document = source.document
    listed = Fields(document).items(*_LISTS)[:1] if isinstance(document, dict) else []
    sample = [Fields(each) for each in listed if isinstance(each, dict)] or source.sample
    return any(each.get("memory") and each.get("id") and each.get(*_MARKS) for each in sample)


def read(source: ImportSource) -> Iterator[Entry]:
    if source.is_database:
        yield from unread.read_objects(source, _latest_rows(source), _memory, _NOT_KEPT)
    elif not source.looks_like_json:
        yield from _markdown(source)
    elif isinstance(source.document, dict) and "memory" not in source.document:
        yield from _reply(source)
    elif source.document is None and not source.sample:
        parse_json(source.text)  # It is broken, and this says where.
    else:
        yield from unread.read_object_lines(source, _memory, _NOT_KEPT)


def _reply(source: ImportSource) -> Iterator[Entry]:
    reply = source.fields(source.document)
    if reply.get(*_LISTS) is None:
        raise InvalidError('expected the reply of get_all, such as {"results": [...]}')
    yield from unread.read_objects(source, numbered(reply.items(*_LISTS)), _memory, _NOT_KEPT)
    yield from unread.read_objects(
        source, numbered(reply.items("relations"), "relation"), _relation
    )
    if reply.get("next"):
        yield Entry("next", Omission("this is one page; save and import the next one too"))
    yield from unread.rest_of_document(reply, _NOT_KEPT)


def _latest_rows(source: ImportSource) -> Iterator[tuple[str, dict[str, Any]]]:
    """Give the latest row of each memory.

    The history holds every version of each memory, oldest first.
    """
    rows = source.tables("history").get("history")
    if rows is None or (rows and "memory_id" not in rows[0]):
        raise InvalidError("this database has no history of memories, so it is not mem0's")
    for place, row in numbered({each["memory_id"]: each for each in rows}.values(), "memory"):
        memory = {"id": row.pop("memory_id"), "memory": row.pop("new_memory", None)}
        yield place, row | memory


def _markdown(source: ImportSource) -> Iterator[Entry]:
    before, *parts = _BLOCK.split(source.text + "\n")
    if not parts:
        raise InvalidError("expected the JSON of get_all, or the Markdown of mem0's export skill")
    if before.strip():
        yield Entry("line 1", Problem("the text before the first memory was not read"))
    project = _EXPORT_NAME.match(source.path.stem)
    blocks = (
        {name: value.strip() for name, _, value in (e.partition(":") for e in head.splitlines())}
        | {"memory": body.strip(), "app_id": project and project[1]}
        for head, body in zip(parts[::2], parts[1::2], strict=True)
    )
    yield from unread.read_objects(source, numbered(blocks, "memory"), _memory, ("files",))


def _memory(fields: Fields) -> list[Record]:
    if fields.flag("is_deleted") or fields.get("event") == "DELETE":
        fields.pass_over()
        return [Omission("it was deleted in mem0")]
    metadata = fields.inner("metadata")
    draft = Draft(
        text=fields.required("memory"),
        scope=metadata.text("project") or fields.text("app_id") or GLOBAL,
        tags=tidy_tags(
            tag for each in (fields, metadata) for name in _TAGS for tag in each.texts(name)
        ),
        expires_at=fields.time("expiration_date"),
        origin=Origin(
            uuid=fields.uuid("id"),
            session=fields.text("run_id"),
            created_at=fields.time("created_at"),
            updated_at=fields.time("updated_at"),
        ),
    )
    notes = long_notes.titled(Note(draft), metadata.text("title") or "")
    return [*notes, *unread.names(metadata, within="metadata")]


def _relation(fields: Fields) -> list[Record]:
    source = fields.exact("source")
    target = present(fields.text("target", "destination"), "target")
    ends = (Subject(Entity(each, "unknown", GLOBAL)) for each in (source, target))
    return [*ends, Relation(source, target, fields.exact("relationship"), GLOBAL)]
