"""The facts.db of the npm package `@morningljn/mnemo`."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import datetime
from typing import Any

from mnemo_tui.core.errors import InvalidError
from mnemo_tui.core.model.choices import GLOBAL
from mnemo_tui.core.model.graph import Entity
from mnemo_tui.formats import long_notes
from mnemo_tui.formats.fields import Fields
from mnemo_tui.formats.memory_fields import foreign_draft_from
from mnemo_tui.formats.records import Entry, Note, Omission, Record, Subject, read_each
from mnemo_tui.formats.source import ImportSource

_TIMES = ("created_at", "updated_at", "last_retrieved_at")
_BIGRAM = re.compile("[\u3400-\u9fff]{2}")

Row = dict[str, Any]


def recognises(source: ImportSource) -> bool:
    return source.is_database


def read(source: ImportSource) -> Iterator[Entry]:
    tables = source.tables("facts", "entities", "fact_entities")
    if "facts" not in tables:
        raise InvalidError(
            "this database has no `facts` table, so it is not npm mnemo's; "
            "one of mnemo's own backups comes back with `mnemo backup restore`"
        )
    entities = {row.get("entity_id"): row for row in tables.get("entities", [])}
    names = defaultdict(list)
    for link in tables.get("fact_entities", []):
        if entity := entities.get(link.get("entity_id")):
            names[link.get("fact_id")].append(str(entity.get("name")))
    yield from read_each(((f"entity {key}", row) for key, row in entities.items()), _entity)
    facts = ((f"fact {row.get('fact_id')}", row) for row in tables["facts"])
    yield from read_each(facts, lambda row: _fact(row, names[row.get("fact_id")]))


def _entity(row: Row) -> list[Record]:
    fields = Fields(row)
    return [Subject(Entity(fields.exact("name"), fields.text("entity_type") or "unknown", GLOBAL))]


def _fact(row: Row, entities: Sequence[str]) -> Sequence[Record]:
    if not str(row.get("content") or "").strip():
        return [Omission("it is empty")]
    fields = Fields(row | {name: _with_local_zone(row.get(name)) for name in _TIMES})
    tags = _own_tags(str(row.get("tags") or "").split(","), fields.required("content"))
    draft = foreign_draft_from(fields.changed({"tags": tags, "scope": GLOBAL}))
    origin = replace(draft.origin, id=fields.count("fact_id"))
    return long_notes.split(Note(replace(draft, origin=origin), entities=tuple(entities)))


def _with_local_zone(value: object) -> object:
    try:
        return datetime.fromisoformat(str(value)).astimezone().isoformat()
    except (ValueError, OverflowError, OSError):
        return value


def _own_tags(tags: list[str], content: str) -> list[str]:
    """Drop the search terms after the user's tags: the content's Chinese bigrams, in order."""
    position = len(content)
    while tags and _BIGRAM.fullmatch(tags[-1]):
        position = content.rfind(tags[-1], 0, position + 1)
        if position < 0:
            break
        tags.pop()
    return tags
