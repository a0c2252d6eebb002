"""Which memories are outdated in their project's work tree, and why.

An anchor that is where it was seen costs a look at one file. Only for one that is not is git's
history asked, and its answer is kept until the work tree changes.
"""

import os
from pathlib import Path

from mnemo_tui.core.freshness.anchor import (
    Departure,
    Evidence,
    Loss,
    StoredAnchor,
    loss_of,
    reason_of,
)
from mnemo_tui.core.model.memory import Memory
from mnemo_tui.core.model.source import AnchorKind
from mnemo_tui.files.git.history import History
from mnemo_tui.files.git.work_tree import WorkTree, holds_symbol
from mnemo_tui.services import projects
from mnemo_tui.services.context import Mnemo
from mnemo_tui.store import anchors as rows

_QUICK_SECONDS = 0.5
_THOROUGH_SECONDS = 120


class Freshness:
    """Tells which memories are outdated, for one request.

    With `thorough`, as for lint, it may search the whole tree.
    """

    def __init__(self, mnemo: Mnemo, *, thorough: bool = False) -> None:
        self._mnemo = mnemo
        self._thorough = thorough
        self._trees: dict[str, tuple[Path, History] | None] = {}

    def losses(self, memory: Memory) -> list[Loss]:
        """Find the memory's anchors that no longer hold. It is outdated if there are any."""
        tree = self._tree_of(memory.home) if memory.anchors and memory.home else None
        if tree is None:
            return []
        anchors = (
            each for each in rows.of_memory(self._mnemo.db, memory.id) if each.is_checked(memory)
        )
        return list(filter(None, (self._loss(memory, each, *tree) for each in anchors)))

    def reason(self, memory: Memory) -> str | None:
        """Say why the memory is outdated, if it is."""
        return reason_of(self.losses(memory)) or None

    def _tree_of(self, project: str) -> tuple[Path, History] | None:
        if project not in self._trees:
            root = projects.folder_of(self._mnemo, project)
            seconds = _THOROUGH_SECONDS if self._thorough else _QUICK_SECONDS
            self._trees[project] = (root, History(root, seconds)) if root else None
        return self._trees[project]

    def _loss(
        self, memory: Memory, anchor: StoredAnchor, root: Path, history: History
    ) -> Loss | None:
        if anchor.evidence is Evidence.VERSION:
            return _version_loss(memory, anchor, root)
        if _is_in(root, anchor):
            return None
        departure = self._departure(memory, anchor, root, history)
        # A text that names a file without its folder is still right after the file changed folders.
        is_named_alike = f"/{departure.now_at}".endswith(f"/{anchor.spelling.rstrip('/')}")
        if departure.now_at and (anchor.kind is AnchorKind.SYMBOL or is_named_alike):
            return None
        if not departure.was_here and any(
            _is_in(each, anchor) for each in history.other_work_trees
        ):
            return None
        from mnemo_tui.core.freshness.unwanted import is_unwanted

        # "Never edit db/migrations" must follow a move, but is only borne out by a removal.
        is_meant = not departure.now_at and is_unwanted(memory.text, anchor.spelling)
        return None if is_meant else loss_of(anchor, departure)

    def _departure(
        self, memory: Memory, anchor: StoredAnchor, root: Path, history: History
    ) -> Departure:
        db, key = self._mnemo.db, (memory.id, str(root), anchor.value)
        stamp = history.stamp(anchor.witnesses)
        known = rows.departure(db, *key)
        if (
            known
            and not self._thorough
            and _still_stands(anchor, root, known[1], is_current=known[0] == stamp)
        ):
            return known[1]
        had_all_the_time = not history.was_asked
        departure = self._ask_history(anchor, root, history)
        if history.is_out_of_time:
            # The next request may do better. If none can, this holds until the work tree changes.
            if not had_all_the_time:
                return departure
            departure = departure._replace(commit=None)
        # Any write makes an open app run lint again, so an answer that is known is not written.
        if known != (stamp, departure):
            db.write_if_free(lambda: rows.put_departure(db, *key, stamp, departure))
        return departure

    def _ask_history(self, anchor: StoredAnchor, root: Path, history: History) -> Departure:
        if anchor.kind is AnchorKind.PATH:
            found = history.of_path(anchor.witnesses[0], anchor.seen_at)
            return found if len(anchor.witnesses) == 1 else found._replace(now_at=None)
        found = history.of_symbol(anchor)
        if self._thorough and not found.now_at:
            for mention in WorkTree(root).find_symbols([anchor.value]).get(anchor.value, ()):
                if holds_symbol(root / mention.file, anchor):
                    return Departure(mention.file)
        return found


def _is_in(root: Path, anchor: StoredAnchor) -> bool:
    if anchor.kind is AnchorKind.PATH:
        return any(os.path.lexists(root / path) for path in anchor.witnesses)
    return any(holds_symbol(root / path, anchor) for path in anchor.witnesses)


def _still_stands(anchor: StoredAnchor, root: Path, known: Departure, *, is_current: bool) -> bool:
    """Tell whether what was last found about a lost anchor still holds.

    A commit that removed a path stays true. A symbol may come back in any file.
    """
    if known.now_at:
        return _is_in(root, anchor._replace(witnesses=(known.now_at,)))
    return is_current or (anchor.kind is AnchorKind.PATH and known.commit is not None)


def _version_loss(memory: Memory, anchor: StoredAnchor, root: Path) -> Loss | None:
    # Slow to load, and few memories give a version.
    from mnemo_tui.core.health.calibration import claimed_versions
    from mnemo_tui.services.freshness.lookup import versions_in

    file, name = anchor.witnesses[0], anchor.value
    versions = versions_in(root / file)
    if versions is None:
        return None
    if name not in versions:
        return loss_of(anchor, Departure())
    is_allowed = claimed_versions(memory.text, versions).get(name, True)
    return None if is_allowed else Loss(anchor, f"{file} has {name} {versions[name]}")
