"""The whole store as text."""

from collections.abc import Generator, Iterator

from mnemo_tui.core.model.selection import Selection
from mnemo_tui.core.serialize import compact_json
from mnemo_tui.formats import native, readable
from mnemo_tui.services.context import Mnemo
from mnemo_tui.store import checkpoints, graph, projects, reminders, revisions, selections
from mnemo_tui.store.database import Database


def lines(mnemo: Mnemo, format: str = "jsonl") -> Generator[str, None, None]:
    """Give the lines of one moment, without their ends. `md` shows only the active memories."""
    with mnemo.db.read():
        if format == "md":
            yield from readable.lines(selections.stream(mnemo.db, Selection()))
        else:
            yield from map(compact_json, _everything(mnemo.db))


def _everything(db: Database) -> Iterator[native.Json]:
    """Give the lines of a full export. Whatever a line refers to comes before it."""
    yield from map(native.typed_line, projects.all_projects(db))
    uuids = {}
    for memory in selections.stream(db, Selection(statuses=None)):
        uuids[memory.id] = memory.uuid
        yield native.memory_line(memory, revisions.of_memory(db, memory.id))
    observations = graph.observations(db)
    for entity in graph.entities(db):
        yield native.entity_line(
            entity, [uuids[each] for each in observations.get(entity.name, [])]
        )
    yield from map(native.typed_line, graph.relations(db))
    yield from map(native.typed_line, checkpoints.all_checkpoints(db))
    yield from map(native.typed_line, reminders.portable(db))
