"""RecallNest's exports: the lines of `export-memories --json`, and the JSON of export_memory."""

from collections.abc import Iterator
from itertools import chain

from mnemo_tui.core.model.choices import GLOBAL, Category
from mnemo_tui.formats import unread
from mnemo_tui.formats.fields import Fields
from mnemo_tui.formats.memory_fields import foreign_notes_from
from mnemo_tui.formats.records import Entry, Record, numbered
from mnemo_tui.formats.source import ImportSource, parse_json

_LEGACY_CATEGORIES = {
    "fact": Category.GENERAL,
    "other": Category.GENERAL,
    "decision": Category.EVENT,
    "entity": Category.PROJECT,
}
_OF_THE_SEARCH = ("query", "summary", "evidence", "snippet", "retrievalPath")
_SESSION_PREFIXES = ("cc", "codex", "gemini", "session")


def recognises(source: ImportSource) -> bool:
    return _is_search_export(source) or any(
        # A row number is no identity: the next file would start at 1 again.
        isinstance(each.get("id"), str) and all(map(each.get, ("text", "scope", "timestamp")))
        for each in source.sample
    )


def read(source: ImportSource) -> Iterator[Entry]:
    if not _is_search_export(source):
        return unread.read_object_lines(source, _notes)
    export = source.fields(source.document)
    results = numbered(export.items("results"), "result")
    return chain(
        unread.read_objects(source, results, _notes, _OF_THE_SEARCH),
        unread.rest_of_document(export, _OF_THE_SEARCH),
    )


def _is_search_export(source: ImportSource) -> bool:
    return isinstance(source.document, dict) and source.document.get("type") == "memory-export"


def _notes(fields: Fields) -> list[Record]:
    metadata = fields.get("metadata")
    extra = Fields(parse_json(metadata) if isinstance(metadata, str) else metadata or {})
    evolution = extra.inner("evolution")
    category = fields.text("category") or extra.text("category") or ""
    ours = {
        "uuid": fields.get("id"),
        "category": _LEGACY_CATEGORIES.get(category, category),
        "tags": fields.get("tags") or extra.get("tags"),
        "privacy": extra.get("privacyTier"),
        "status": evolution.get("status"),
        "successor": evolution.get("supersededBy", "consolidatedInto"),
        "access_count": evolution.get("accessCount"),
        "expires_at": evolution.get("validUntil"),
        **_place(fields.text("scope") or GLOBAL),
    }
    return foreign_notes_from(fields.changed(ours))


def _place(scope: str) -> dict[str, str]:
    """Turn a RecallNest scope into our scope and session.

    RecallNest gives each session a scope of its own, which here would hide its memories.
    """
    prefix, _, name = scope.partition(":")
    if name and prefix in _SESSION_PREFIXES:
        return {"scope": GLOBAL, "session": scope}
    if prefix in (GLOBAL, "memory", "user"):
        return {"scope": GLOBAL}
    return {"scope": name if name and prefix == "project" else scope}
