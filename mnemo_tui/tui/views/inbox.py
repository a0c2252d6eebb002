"""The Inbox: what agents wrote or capture proposed, and nobody has reviewed."""

from dataclasses import replace

from textual import on
from textual.app import ComposeResult
from textual.containers import Container

from mnemo_tui.core.model.selection import Selection
from mnemo_tui.services import access, projects
from mnemo_tui.services.memories import editing, queries
from mnemo_tui.tui.jobs import job, latest
from mnemo_tui.tui.text import line, muted
from mnemo_tui.tui.views.memories import MemoriesView
from mnemo_tui.tui.widgets.memory_list import MemoryList


class Inbox(MemoriesView):
    def __init__(self) -> None:
        super().__init__()
        self._selection: Selection | None = None

    def compose(self) -> ComposeResult:
        self.list.caption(line("To review"))
        self.list.when_empty = line("✓ Nothing to review.", "$success") + muted(
            "\n\nWhat an agent stores or capture proposes waits here until you approve, "
            "edit, merge or discard it."
        )
        yield Container(self.list, self.detail, classes="split")

    @latest
    async def enter(self) -> None:
        selection = queries.inbox(await self.services.call(access.scopes_to_read, self.app.scope))
        selection = replace(selection, first_scope=await self.services.call(projects.current))
        if selection == self._selection:
            self.reload()
        else:
            self.list.marked = set()
            await self.list.start_over(selection)
            self._selection = selection

    def reload(self) -> None:
        self.list.reload()

    @on(MemoryList.Changed)
    def _list_changed(self) -> None:
        self.show_detail()

    def can(self, action: str) -> bool:
        return action not in ("archive", "restore") and super().can(action)

    @job
    async def do_bulk_edit(self) -> None:
        if self._selection:
            await self.edit_together(replace(self._selection, ids=tuple(self.list.marked) or None))

    @job
    async def do_discard(self) -> None:
        await self.apply("Discarded {}", editing.archive)
