"""Reads engram's memory: the JSON of `engram export`, engram.db, or a chunk of `engram sync`."""

from collections.abc import Iterator, Mapping

from mnemo_tui.core.model.choices import GLOBAL, Category
from mnemo_tui.core.model.draft import Draft, Origin
from mnemo_tui.core.model.limits import tidy_tags
from mnemo_tui.formats import long_notes
from mnemo_tui.formats.fields import Fields
from mnemo_tui.formats.observation_lists import ObservationLists, OtherList
from mnemo_tui.formats.records import Entry, Note, Omission, Record
from mnemo_tui.formats.source import ImportSource

_CATEGORIES = {
    "architecture": Category.PROJECT,
    "config": Category.PROJECT,
    "decision": Category.PROJECT,
    "bugfix": Category.CASE,
    "pattern": Category.PATTERN,
    "preference": Category.PREFERENCE,
    "session_summary": Category.EVENT,
}
_OTHER_LISTS = (
    OtherList("sessions", "sessions", "the list of sessions"),
    OtherList("prompts", "user_prompts", "your prompts"),
    OtherList("mutations", "mutations", "the log of changes"),
    OtherList("relations", "relations", "the links between observations"),
)


def recognises(source: ImportSource) -> bool:
    if source.is_database:
        # mnemo's own store has the first two as well.
        return {"observations", "sessions", "user_prompts"} <= source.table_names
    document = source.document
    is_export = isinstance(document, dict) and {"observations", "sessions"} <= document.keys()
    return is_export and "summaries" not in document


def read(source: ImportSource) -> Iterator[Entry]:
    store = ObservationLists(source, "engram", _OTHER_LISTS)
    sessions = (Fields(each) for each in store.lists.items("sessions") if isinstance(each, dict))
    projects = {str(each.get("id")): each.get("project") for each in sessions}
    return store.entries(lambda fields: _observation(fields, projects))


def _observation(fields: Fields, projects: Mapping[str, object]) -> list[Record]:
    if fields.get("deleted_at"):
        fields.pass_over()
        return [Omission("it was deleted in engram")]
    kind, session = fields.text("type") or "", fields.text("session_id")
    of_session = Fields({"project": projects.get(str(session))})
    project = fields.text("project") or of_session.text("project")
    is_personal = (fields.text("scope") or "").strip().lower() in ("personal", GLOBAL)
    title, content = fields.text("title") or "", fields.get("content")
    draft = Draft(
        text=fields.required("content", "title"),
        category=_CATEGORIES.get(kind.lower()),
        scope=GLOBAL if is_personal else project or GLOBAL,
        tags=tidy_tags([kind, *fields.texts("topic_key")]),
        origin=Origin(
            uuid=fields.uuid("sync_id"),
            session=session,
            created_at=fields.time("created_at"),
            updated_at=fields.time("updated_at"),
        ),
    )
    return long_notes.titled(Note(draft), title if content else "")
