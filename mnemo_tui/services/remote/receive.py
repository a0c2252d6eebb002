"""Taking other machines' revisions into the store."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import replace

from mnemo_tui.core.errors import InvalidError, RefusedError
from mnemo_tui.core.model.memory import Memory
from mnemo_tui.core.model.revision import Revision
from mnemo_tui.core.progress import Progress
from mnemo_tui.core.remote.privacy import Item, SharedHistory, with_origin
from mnemo_tui.core.remote.revision_merge import converge, parents_first
from mnemo_tui.formats import remote_layout as layout
from mnemo_tui.formats.remote_layout import Name, RevisionFile, Role
from mnemo_tui.services.context import Mnemo
from mnemo_tui.services.memories.gate import ChangeWriter
from mnemo_tui.services.remote.echoes import Echoes
from mnemo_tui.services.remote.project_ids import ProjectIds
from mnemo_tui.services.remote.snapshot import Snapshot
from mnemo_tui.services.remote.twins import Twins
from mnemo_tui.store import memories, revisions, tombstones
from mnemo_tui.store import remote as rows

_BATCH = 500


class Intake:
    """Takes the remote's memories into the store.

    Every step can be repeated, so a sync that was cut off simply starts again.
    """

    def __init__(self, mnemo: Mnemo, snapshot: Snapshot, items: Sequence[Item]) -> None:
        self._db = mnemo.db
        self._snapshot = snapshot
        self._items = [
            item
            for item in items
            if snapshot.names(item) and not tombstones.exists(mnemo.db, item.uuid)
        ]
        self._change = ChangeWriter(mnemo, "remote sync")
        self._projects = ProjectIds(mnemo)
        self._twins = Twins(self._change, snapshot, items)
        self._echoes = Echoes(self._change)

    def run(self, changed: Collection[str], progress: Progress) -> int:
        """Take in the items, and return the number of memories that changed."""
        received = 0
        for start in range(0, len(self._items), _BATCH):
            progress("receive", start, len(self._items))
            arrivals = self._read(self._items[start : start + _BATCH], changed)
            received += sum(self._change.for_each(arrivals, self._take_or_skip))
        return received

    def _read(
        self, items: Sequence[Item], changed: Collection[str]
    ) -> list[dict[Name, RevisionFile]]:
        # A changed file is read even if its revision is known: if it is damaged, we can mend it.
        wanted = [
            name
            for item in items
            for name in self._snapshot.names(item)
            if name.role is Role.CONTENT
            and (name.path in changed or not revisions.exists(self._db, name.revision))
        ]
        by_item: dict[Item, dict[Name, RevisionFile]] = defaultdict(dict)
        for name, file in self._snapshot.read(wanted, layout.read_revision).items():
            by_item[name.item][name] = self._placed(file)
        return sorted(by_item.values(), key=_age)

    def _placed(self, file: RevisionFile) -> RevisionFile:
        state = replace(file.revision.state, scope=self._projects.scope_of(file.project))
        return replace(file, revision=replace(file.revision, state=state))

    def _take_or_skip(self, files: dict[Name, RevisionFile]) -> bool:
        name = next(iter(files))
        try:
            with self._change:
                return self._take(name.item, list(files.values()))
        except (InvalidError, RefusedError) as error:
            self._snapshot.skip(name, str(error))
            return False

    def _take(self, item: Item, files: list[RevisionFile]) -> bool:
        arriving = [each.revision for each in files]
        memory = memories.by_uuid(self._db, item.uuid)
        if memory is None and (whole := list(parents_first(arriving, ()))):
            memory = self._twins.claim(item.uuid, whole)
            if not memory and self._echoes.forget(whole, files[0].origin):
                return False
        history = revisions.of_memory(self._db, memory.id) if memory else []
        known = SharedHistory.of(history).to_build_on(self._snapshot.revisions(item, Role.CONTENT))
        if known is None:
            return False
        passed = {each.uuid for each in history} | self._snapshot.revisions(item, Role.WITHDRAWN)
        new = self._usable(item, [each for each in arriving if each.uuid not in passed], known)
        clean = self._echoes.cleaned(history, new) if memory else new
        if not (additions := converge(known, clean) if clean else []):
            return False
        if rows.owner_of(self._db, [each.uuid for each in additions]):
            raise RefusedError("its revision belongs to another memory here")
        after = self._change.replay(additions, files[0].origin)
        self._agree_on_origin(after, files)
        self._change.hold_unless_reviewed(after)
        if memory is None:
            self._echoes.withdraw(after, additions, files[0].origin)
        elif clean != new:
            self._echoes.share_afresh(after)
        return True

    def _usable(self, item: Item, new: list[Revision], known: Sequence[Revision]) -> list[Revision]:
        usable = list(parents_first(new, {each.uuid for each in known}))
        for uuid in {each.uuid for each in new} - {each.uuid for each in usable}:
            reason = "it waits for an earlier revision that is missing or was skipped"
            self._snapshot.skip(Name(item, Role.CONTENT, uuid), reason)
        return usable

    def _agree_on_origin(self, memory: Memory, files: list[RevisionFile]) -> None:
        """Take over the remote's account of a memory's origin, if it is the better one.

        Whoever sent the newest revision had seen all before it. Of twins, the older counts.
        """
        newest = [each for each in files if each.revision.uuid == memory.revision]
        told = with_origin(memory, (newest or files)[0].origin)
        if told != memory and (newest or told.created_at < memory.created_at):
            self._change.correct_origin(memory, told)


def _age(files: dict[Name, RevisionFile]) -> float:
    """Give the time of a memory's first revision.

    Memories that arrive together get their ids in the order they were made.
    """
    return min(file.revision.at.timestamp() for file in files.values())
