"""The files to write and delete so that the remote agrees with the store."""

from mnemo_tui.core.remote.privacy import Item, SharedHistory, origin_of
from mnemo_tui.formats import remote_layout as layout
from mnemo_tui.formats.remote_layout import Name, RevisionFile, Role
from mnemo_tui.services.context import Mnemo
from mnemo_tui.services.remote.project_ids import ProjectIds
from mnemo_tui.services.remote.snapshot import Snapshot
from mnemo_tui.store import memories, revisions, tombstones

Writes = dict[Name, bytes | None]
"""None deletes a file."""


def of_memory(mnemo: Mnemo, snapshot: Snapshot, projects: ProjectIds, item: Item) -> Writes:
    if tombstones.exists(mnemo.db, item.uuid):
        return forgetting(snapshot, item)
    memory = memories.by_uuid(mnemo.db, item.uuid)
    if memory is None:
        return {}
    split = SharedHistory.of(revisions.of_memory(mnemo.db, memory.id))
    writes = _withdrawal(snapshot, item, split)
    if snapshot.revisions(item, Role.WITHDRAWN).isdisjoint(each.uuid for each in split.shared):
        for revision in split.outgoing():
            name = Name(item, Role.CONTENT, revision.uuid)
            if not snapshot.holds(name) or name.path in snapshot.skipped:
                project = projects.describe(revision.state.scope)
                writes[name] = layout.write_revision(
                    RevisionFile(revision, origin_of(memory), project)
                )
    return writes


def forgetting(snapshot: Snapshot, item: Item) -> Writes:
    """Leave nothing of the item but its marker."""
    marker = Name(item, Role.FORGOTTEN)
    writes: Writes = {name: None for name in snapshot.names(item) if name != marker}
    return writes if snapshot.holds(marker) else writes | {marker: b""}


def _withdrawal(snapshot: Snapshot, item: Item, split: SharedHistory) -> Writes:
    published = snapshot.revisions(item, Role.CONTENT)
    if not split.must_withdraw(published):
        return {}
    going = published - {each.uuid for each in split.shared}
    unmarked = set(split.withdrawn) - snapshot.revisions(item, Role.WITHDRAWN)
    return {
        **{Name(item, Role.CONTENT, uuid): None for uuid in going},
        **{Name(item, Role.WITHDRAWN, uuid): b"" for uuid in unmarked},
    }
