"""A memory's revisions as diffs, any of which can be restored."""

from typing import NamedTuple

from textual.app import ComposeResult
from textual.content import Content

from mnemo_tui.core.model.memory import State
from mnemo_tui.core.model.revision import Revision
from mnemo_tui.core.times import age
from mnemo_tui.services.memories import history
from mnemo_tui.tui.dialogs.base import Dialog
from mnemo_tui.tui.jobs import job
from mnemo_tui.tui.text import fit, line, muted, spread
from mnemo_tui.tui.widgets import labels
from mnemo_tui.tui.widgets.diffs import diff
from mnemo_tui.tui.widgets.page import BLANK, Page
from mnemo_tui.tui.widgets.rows import Rows


class _Entry(NamedTuple):
    number: int
    revision: Revision
    before: State | None


class Revisions(Dialog[None]):
    def __init__(self, memory_id: int) -> None:
        super().__init__(f"Revisions of #{memory_id}")
        self._memory_id = memory_id
        self._rows: Rows[_Entry] = Rows(self._draw, key=lambda entry: entry.number, classes="body")
        self._diff = Page(id="diff")

    def compose_body(self) -> ComposeResult:
        yield self._rows
        yield self._diff

    @job
    async def on_mount(self) -> None:
        revisions = await self.services.call(history.of_memory, self._memory_id)
        before = [None, *(each.state for each in revisions)]
        entries = [_Entry(place + 1, each, before[place]) for place, each in enumerate(revisions)]
        self._rows.show(entries[::-1])

    def _draw(self, entry: _Entry, width: int) -> Content:
        revision, is_last = entry.revision, entry.number == self._rows.total
        left = (
            muted(f"{entry.number:>2}  ")
            + fit(line(revision.action), 12)
            + labels.author(revision.author)
        )
        note = line("current  " if is_last else "", "$success")
        return spread(left, note + muted(age(revision.at, self.app.mnemo.now())), width)

    def on_rows_moved(self) -> None:
        if entry := self._rows.current:
            moment = labels.when(entry.revision.at, self.app.mnemo.now())
            self._diff.show([moment, BLANK, *diff(entry.before, entry.revision.state)])
        self.refresh_bindings()

    def can(self, action: str) -> bool:
        return action != "revert" or self._rows.cursor > 0

    @job
    async def do_revert(self) -> None:
        if entry := self._rows.current:
            await self.services.write(history.revert, self._memory_id, entry.number)
            self.app.say(f"Restored revision {entry.number} of #{self._memory_id}", undoable=True)
            self.do_close()

    def do_close(self) -> None:
        if self.is_active:
            self.dismiss()
