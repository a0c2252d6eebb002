"""Which memories a block is to show: those that fit, still hold, and are news in their file."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from mnemo_tui.core.filesync import block_budget
from mnemo_tui.core.filesync.bullets import Version
from mnemo_tui.core.filesync.document import Document
from mnemo_tui.core.filesync.handwritten import Handwritten
from mnemo_tui.core.filesync.link import MOST_COUNTED, Link
from mnemo_tui.core.model.memory import Memory
from mnemo_tui.files.linked import real_path
from mnemo_tui.services import projects
from mnemo_tui.services.context import Mnemo
from mnemo_tui.services.filesync.merge_base import audience
from mnemo_tui.services.freshness.outdated import Freshness
from mnemo_tui.store import block_candidates, contradictions, memories


@dataclass(frozen=True, kw_only=True)
class Chosen:
    bullets: Mapping[int, Version] = field(default_factory=dict)
    candidates: list[block_budget.Candidate] = field(default_factory=list)
    outdated: Collection[int] = ()
    without_room: int = 0


def choose(mnemo: Mnemo, link: Link, document: Document, protocol: str) -> Chosen:
    if link.skill:
        return Chosen()
    room, readers = mnemo.config.sync.block_chars, audience(mnemo, link)
    with mnemo.db.read():
        candidates = block_candidates.candidates(
            mnemo.db, readers, block_budget.most_that_fit(room)
        )
        total = block_candidates.count(mnemo.db, readers, MOST_COUNTED + len(candidates))
    # A block from before the guards keeps its bullets until it has to be written anyway.
    room = block_budget.less_comments(room) if document.opening else room
    file = _File(mnemo.at(link.path.parent), link, document)
    rest = [each for each in candidates if not file.says(each)]
    ids, checked, outdated = {each.memory_id for each in rest}, set[int](), set[int]()
    # Only what would be shown is looked for in the work tree.
    while (bullets := block_budget.choose(rest, room, protocol)).keys() - checked:
        news = memories.get_many(mnemo.db, bullets.keys() - checked)
        checked |= bullets.keys()
        if not (found := {each.id for each in news if file.is_outdated(each, ids)}):
            break
        outdated |= found
        rest = [each for each in rest if each.memory_id not in outdated]
    passed_over = len(candidates) - len(rest)
    return Chosen(
        bullets=bullets,
        candidates=candidates,
        outdated=sorted(outdated),
        without_room=min(total - passed_over - len(bullets), MOST_COUNTED),
    )


class _File:
    def __init__(self, there: Mnemo, link: Link, document: Document) -> None:
        self._there, self._link = there, link
        self._handwritten = Handwritten(document.handwritten)
        self._freshness = Freshness(there)

    def says(self, candidate: block_budget.Candidate) -> bool:
        """Whether the memory was imported from the user's own part of the file, or stands there."""
        imported_from = candidate.imported_from
        if imported_from and imported_from in self._names:
            return True
        return self._handwritten.says(candidate.text)

    def is_outdated(self, memory: Memory, candidates: Collection[int]) -> bool:
        """Tell whether a memory lost an anchor here, or a newer candidate contradicts it.

        What this branch never had is no reason, or each switch would rewrite the file.
        """
        if any(each.departure.was_here for each in self._freshness.losses(memory)):
            return True
        return any(
            each in candidates for each in contradictions.newer_than(self._there.db, memory.id)
        )

    @cached_property
    def _names(self) -> set[str]:
        """The names that an import may have given this file.

        An import names a file of a project from its root, and any other in full.
        """
        link = self._link
        root = None if link.is_user_level else projects.folder_of(self._there, link.scope)
        paths = {link.path, real_path(link.path)}
        inside = (each.relative_to(root) for each in paths if root and each.is_relative_to(root))
        return {*map(str, paths), *map(Path.as_posix, inside)}
