"""A list of memories beside the detail of one, and all that can be done to them."""

from collections.abc import Callable
from functools import partial
from typing import Unpack

from textual import on

from mnemo_tui.core.display import counted
from mnemo_tui.core.model.memory import UNRETIRED, Edits, Memory
from mnemo_tui.services.context import Mnemo
from mnemo_tui.services.memories import editing, queries
from mnemo_tui.tui.actions import GROUPS
from mnemo_tui.tui.dialogs import options
from mnemo_tui.tui.dialogs.memory_form import MemoryForm
from mnemo_tui.tui.dialogs.picker import NamePicker, Picker
from mnemo_tui.tui.dialogs.revisions import Revisions
from mnemo_tui.tui.external_editor import edit_outside
from mnemo_tui.tui.flows.memories import forget_for_good, merge, partner_for
from mnemo_tui.tui.jobs import job
from mnemo_tui.tui.views.base import View
from mnemo_tui.tui.widgets import labels
from mnemo_tui.tui.widgets.detail import Detail
from mnemo_tui.tui.widgets.memory_list import MemoryList
from mnemo_tui.tui.widgets.rows import Rows

_NEED_A_MEMORY = {each.name for each in GROUPS["Memories"]} - {"add", "undo"} | {"related"}

_Service = Callable[[Mnemo, list[int]], list[Memory]]


def _applied(mnemo: Mnemo, service: _Service, ids: list[int]) -> tuple[list[Memory], bool]:
    """Also says whether anything was written: if not, undo would take back an earlier step."""
    before = {each.revision for each in queries.load(mnemo, ids)}
    after = service(mnemo, ids)
    return after, any(each.revision not in before for each in after)


class MemoriesView(View):
    """An action applies to the marked memories, or else to the one under the cursor."""

    def __init__(self) -> None:
        super().__init__()
        self.list = MemoryList()
        self.detail = Detail()

    def take_focus(self) -> None:
        self.screen.set_focus(self.list)

    @on(Rows.Moved, "MemoryList")
    def _moved(self) -> None:
        self.show_detail()
        self.screen.refresh_bindings()

    def show_detail(self) -> None:
        self.detail.present(self.list.current)

    def show_ages(self) -> None:
        self.list.refresh()
        self.show_detail()

    def can(self, action: str) -> bool:
        memory = self.list.current
        if action not in _NEED_A_MEMORY or (memory and self.list.marked):
            return True
        if memory is None:
            return False
        is_in_use = memory.status in UNRETIRED
        suitable = {"approve": not memory.reviewed, "archive": is_in_use, "restore": not is_in_use}
        return suitable.get(action, True)

    @property
    def targets(self) -> list[int]:
        return sorted(self.list.marked) or [each.id for each in [self.list.current] if each]

    async def apply(self, done: str, service: _Service, ids: list[int] | None = None) -> None:
        """`done` is the remark to make, with `{}` for the memories."""
        with self.app.working("Saving"):
            changed, is_step = await self.services.write(_applied, service, ids or self.targets)
        self.list.set_marks(set())
        subject = f"#{changed[0].id}" if len(changed) == 1 else counted(len(changed))
        self.app.say(done.replace("{}", subject, 1), undoable=is_step)

    async def _set(self, action: str, done: str, ids: list[int], **edits: Unpack[Edits]) -> None:
        await self.apply(done, partial(editing.edit_all, action=action, **edits), ids)

    def do_open(self) -> None:
        self.screen.set_focus(self.detail)
        if self.screen.has_class("-narrow") or self.screen.maximized:
            self.screen.maximize(self.detail, container=False)

    def do_back(self) -> None:
        if self.list.has_focus and not self.screen.maximized:
            self.list.set_marks(set())
        self.screen.minimize()
        self.take_focus()

    def do_edit(self) -> None:
        if self.list.current:
            self.app.push_screen(MemoryForm(self.list.current))

    def do_editor(self) -> None:
        if memory := self.list.current:
            text = edit_outside(self.app, memory.text)
            if text != memory.text.strip():
                self.app.push_screen(MemoryForm(memory, outside_text=text))

    def do_revisions(self) -> None:
        if self.list.current:
            self.app.push_screen(Revisions(self.list.current.id))

    @job
    async def do_approve(self) -> None:
        await self.apply("Approved {}", editing.approve)

    @job
    async def do_archive(self) -> None:
        await self.apply("Archived {}", editing.archive)

    @job
    async def do_restore(self) -> None:
        await self.apply("Restored {}", editing.restore)

    @job
    async def do_pin(self) -> None:
        targets = self.targets
        # Read in turn with the writes, so that a second press sees the first.
        pinned = all(each.pinned for each in await self.services.write(queries.load, targets))
        done = "Unpinned {}" if pinned else "Pinned {}"
        await self.apply(done, partial(editing.pin, pinned=not pinned), targets)

    @job
    async def do_helpful(self) -> None:
        await self.apply("Rated {} helpful", partial(editing.rate, helpful=True))

    @job
    async def do_unhelpful(self) -> None:
        await self.apply("Rated {} unhelpful", partial(editing.rate, helpful=False))

    @job
    async def do_category(self) -> None:
        targets, memory = self.targets, self.list.current
        if chosen := await self.app.ask(
            Picker("Category", options.CATEGORIES, memory.category if memory else None)
        ):
            done = f"Filed {{}} under {labels.words(chosen.value)}"
            await self._set("recategorise", done, targets, category=chosen.value)

    @job
    async def do_privacy(self) -> None:
        targets, memory = self.targets, self.list.current
        if chosen := await self.app.ask(
            Picker("Privacy", options.PRIVACIES, memory.privacy if memory else None)
        ):
            await self._set("privacy", f"Made {{}} {chosen.value}", targets, privacy=chosen.value)

    @job
    async def do_move(self) -> None:
        targets, memory = self.targets, self.list.current
        scopes = await options.scopes(self.services)
        if chosen := await self.app.ask(
            NamePicker("Move to", scopes, memory.scope if memory else None)
        ):
            await self._set("move", f"Moved {{}} to {chosen.value}", targets, scope=chosen.value)

    @job
    async def do_copy(self) -> None:
        found = await self.services.call(queries.load, self.targets)
        self.app.copy_to_clipboard("\n".join(each.text for each in found))
        self.app.say(f"Copied {counted(len(found))}")

    @job
    async def do_merge(self) -> None:
        chosen = await self.services.call(queries.load, self.targets)
        if len(chosen) == 1:
            chosen += await partner_for(self.app, chosen[0])
        if len(chosen) > 1 and await merge(self.app, chosen):
            self.list.set_marks(set())

    @job
    async def do_forget(self) -> None:
        if await forget_for_good(self.app, self.targets):
            self.list.set_marks(set())
