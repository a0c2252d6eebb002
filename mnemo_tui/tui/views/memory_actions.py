"""All that can be done to a memory, wherever it is listed."""

from functools import partial
from typing import Protocol, Unpack

from mnemo_tui.core.display import counted
from mnemo_tui.core.model.choices import UNRETIRED
from mnemo_tui.core.model.memory import Edits, Memory
from mnemo_tui.core.model.selection import Selection
from mnemo_tui.core.progress import Progress
from mnemo_tui.services.context import Mnemo
from mnemo_tui.services.memories import editing, history, queries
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

_NEED_NO_MEMORY = {"add", "undo", "bulk_edit"}
_NEED_A_MEMORY = {"related", *(each.name for each in GROUPS["Memories"])} - _NEED_NO_MEMORY


class _Service(Protocol):
    def __call__(self, mnemo: Mnemo, ids: list[int], /, *, progress: Progress) -> list[Memory]: ...


def _applied(
    mnemo: Mnemo, service: _Service, ids: list[int], progress: Progress
) -> tuple[list[Memory], bool]:
    """Run a service on memories, and also say whether anything was written.

    If not, undo would take back an earlier step.
    """
    before = history.activity(mnemo, 1, str(mnemo.actor))
    after = service(mnemo, ids, progress=progress)
    return after, history.activity(mnemo, 1, str(mnemo.actor)) != before


class MemoryActions(View):
    """A view with actions on memories.

    An action applies to the marked memories, or else to the one under the cursor.
    """

    @property
    def current(self) -> Memory | None:
        raise NotImplementedError

    @property
    def marked(self) -> set[int]:
        return set()

    def unmark(self) -> None:
        """Clear the marks, once an action has been applied."""

    def can(self, action: str) -> bool:
        memory = self.current
        if action not in _NEED_A_MEMORY or (memory and self.marked):
            return True
        if memory is None:
            return False
        is_in_use = memory.status in UNRETIRED
        suitable = {"approve": not memory.reviewed, "archive": is_in_use, "restore": not is_in_use}
        return suitable.get(action, True)

    @property
    def targets(self) -> list[int]:
        return sorted(self.marked) or [each.id for each in [self.current] if each]

    async def apply(self, done: str, service: _Service, ids: list[int] | None = None) -> None:
        """Run a service on the memories, and say so.

        `done` is the remark to make, with `{}` for the memories.
        """
        with self.app.working("Saving") as work:
            changed, is_step = await self.services.write(
                _applied, service, ids or self.targets, work.report
            )
        self.unmark()
        subject = f"#{changed[0].id}" if len(changed) == 1 else counted(len(changed))
        self.app.say(done.replace("{}", subject, 1), undoable=is_step)

    async def _set(self, action: str, done: str, ids: list[int], **edits: Unpack[Edits]) -> None:
        await self.apply(done, partial(editing.edit_all, action=action, **edits), ids)

    def do_edit(self) -> None:
        if self.current:
            self.app.push_screen(MemoryForm(self.current))

    def do_editor(self) -> None:
        if memory := self.current:
            text = edit_outside(self.app, memory.text)
            if text != memory.text.strip():
                self.app.push_screen(MemoryForm(memory, outside_text=text))

    async def edit_together(self, selection: Selection) -> None:
        from mnemo_tui.tui.flows import bulk_edit

        if await bulk_edit.run(self.app, selection):
            self.unmark()

    @job
    async def do_share(self) -> None:
        from mnemo_tui.tui.flows.instructions import share

        if await share(self.app, self.targets):
            self.unmark()

    def do_revisions(self) -> None:
        if self.current:
            self.app.push_screen(Revisions(self.current.id))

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
        targets, memory = self.targets, self.current
        if chosen := await self.app.ask(
            Picker("Category", options.CATEGORIES, memory.category if memory else None)
        ):
            done = f"Filed {{}} under {labels.words(chosen.value)}"
            await self._set("recategorise", done, targets, category=chosen.value)

    @job
    async def do_privacy(self) -> None:
        targets, memory = self.targets, self.current
        if chosen := await self.app.ask(
            Picker("Privacy", options.PRIVACIES, memory.privacy if memory else None)
        ):
            await self._set("privacy", f"Made {{}} {chosen.value}", targets, privacy=chosen.value)

    @job
    async def do_move(self) -> None:
        targets, memory = self.targets, self.current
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
            self.unmark()

    @job
    async def do_forget(self) -> None:
        if await forget_for_good(self.app, self.targets):
            self.unmark()
