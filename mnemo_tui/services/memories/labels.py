"""What accompanies a memory wherever an agent gets it, and the order that this gives memories."""

from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING

from mnemo_tui.core.model.memory import Memory
from mnemo_tui.core.model.source import Label
from mnemo_tui.services import access, projects
from mnemo_tui.services.context import Mnemo
from mnemo_tui.store import contradictions, selections

if TYPE_CHECKING:
    from mnemo_tui.services.freshness.outdated import Freshness


class Labels:
    """Works out the labels of memories. It serves one request, and remembers its answers."""

    def __init__(self, mnemo: Mnemo) -> None:
        self._mnemo = mnemo
        self._known: dict[int, Label] = {}
        self._rivals: dict[int, Memory | None] = {}

    def of(self, memory: Memory) -> Label:
        if memory.id not in self._known:
            newer = self.newer_rival(memory)
            overruled = f"the newer #{newer.id} says otherwise" if newer else None
            self._known[memory.id] = Label(
                outdated=self._lost(memory) or overruled,
                package=memory.package,
            )
        return self._known[memory.id]

    def newer_rival(self, memory: Memory) -> Memory | None:
        """Find the newest memory in use that is known to contradict this one."""
        if memory.id not in self._rivals:
            self._rivals[memory.id] = self._newest_rival(memory)
        return self._rivals[memory.id]

    def _newest_rival(self, memory: Memory) -> Memory | None:
        ids = contradictions.newer_than(self._mnemo.db, memory.id)
        if not ids:
            return None
        in_use = access.recallable(self._mnemo, memory.scope, include_private=False)
        rivals = selections.find(self._mnemo.db, replace(in_use, ids=tuple(ids)))
        return max(rivals, key=lambda each: (each.updated_at, each.id), default=None)

    def distance(self, memory: Memory) -> int:
        """0 for this package's memory, 1 for one of no package, 2 for another package's."""
        if memory.package is None:
            return 1
        here = self._package_here
        return 1 if here is None else 0 if f"{here}/".startswith(f"{memory.package}/") else 2

    def _lost(self, memory: Memory) -> str | None:
        return self._freshness.reason(memory) if memory.anchors else None

    @cached_property
    def _freshness(self) -> "Freshness":
        from mnemo_tui.services.freshness.outdated import Freshness

        return Freshness(self._mnemo)

    @cached_property
    def _package_here(self) -> str | None:
        return projects.current_package(self._mnemo)
