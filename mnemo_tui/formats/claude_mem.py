"""Reads claude-mem's observations: claude-mem.db, or the JSON of its export-memories script."""

from collections.abc import Iterator

from mnemo_tui.core.errors import InvalidError
from mnemo_tui.core.model.choices import GLOBAL, Category, Privacy
from mnemo_tui.core.model.draft import Draft, Origin
from mnemo_tui.core.model.limits import tidy_tags
from mnemo_tui.formats import long_notes
from mnemo_tui.formats.fields import Fields, storable
from mnemo_tui.formats.observation_lists import ObservationLists, OtherList
from mnemo_tui.formats.records import Entry, Note, Record
from mnemo_tui.formats.source import ImportSource, parse_json

_CATEGORIES = {
    "bugfix": Category.CASE,
    "decision": Category.PROJECT,
    "discovery": Category.PROJECT,
    "change": Category.EVENT,
    "feature": Category.EVENT,
    "refactor": Category.EVENT,
}
_OTHER_LISTS = (
    OtherList("sessions", "sdk_sessions", "the list of sessions"),
    OtherList("summaries", "session_summaries", "the summaries of sessions"),
    OtherList("prompts", "user_prompts", "your prompts"),
)
_NOT_KEPT = ("query", "files_read", "files_modified", "metadata")
_SAVED_BY_HAND = "Manual memory"


def recognises(source: ImportSource) -> bool:
    if source.is_database:
        return {"observations", "sdk_sessions"} <= source.table_names
    document = source.document
    if isinstance(document, list):
        return any(each.get("narrative") and each.get("created_at_epoch") for each in source.sample)
    keys = set(document) if isinstance(document, dict) else set()
    marks = {"summaries", "totalObservations", "exportedAtEpoch"}
    return "observations" in keys and bool(keys & marks)


def read(source: ImportSource) -> Iterator[Entry]:
    return ObservationLists(source, "claude-mem", _OTHER_LISTS).entries(_observation, _NOT_KEPT)


def _observation(fields: Fields) -> list[Record]:
    kind, title = fields.text("type") or "", fields.text("title") or ""
    names = ("subtitle", "narrative", "text")
    prose = (
        fields.required(each) for each in names if fields.get(each) not in (None, _SAVED_BY_HAND)
    )
    facts = (f"- {each}" for each in _listed(fields, "facts"))
    body = "\n".join([*dict.fromkeys(prose), *facts])
    # What was saved by hand has its own first words for a title.
    repeats = fields.get("subtitle") == _SAVED_BY_HAND and body.startswith(
        title.removesuffix("...")
    )
    # Older versions let the model explain a concept after a colon.
    concepts = (each.partition(":")[0] for each in _listed(fields, "concepts"))
    # Work in a worktree is filed under `repository/worktree`.
    project = (fields.text("merged_into_project", "project") or GLOBAL).partition("/")[0]
    draft = Draft(
        text=body or fields.required("title"),
        category=_CATEGORIES.get(kind),
        scope=project or GLOBAL,
        privacy=Privacy.PRIVATE if kind == "sensitive" else Draft.privacy,
        tags=tidy_tags([kind, *concepts]),
        origin=Origin(
            session=fields.text("memory_session_id", "sdk_session_id"),
            created_at=fields.time("created_at", "created_at_epoch"),
        ),
    )
    return long_notes.titled(Note(draft), title if body and not repeats else "")


def _listed(fields: Fields, name: str) -> list[str]:
    """Read a list, which claude-mem keeps as a string of JSON."""
    items = fields.items(name)
    if len(items) == 1 and isinstance(items[0], str) and items[0].startswith("["):
        try:
            items = parse_json(items[0])
        except InvalidError as error:
            raise InvalidError(f"the {name} are {error}") from None
    return [storable(each, name) for each in items]
