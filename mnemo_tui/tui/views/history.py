"""History: what every writer did, newest first, with the diffs."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from typing import ClassVar

from textual.app import ComposeResult
from textual.containers import Container
from textual.content import Content

from mnemo_tui.core.display import counted, one_line
from mnemo_tui.core.model.revision import Change
from mnemo_tui.core.times import local
from mnemo_tui.services.context import Mnemo
from mnemo_tui.services.memories import history, queries
from mnemo_tui.tui.dialogs.picker import Option, Picker
from mnemo_tui.tui.dialogs.revisions import Revisions
from mnemo_tui.tui.flows.memories import undo
from mnemo_tui.tui.jobs import coalesced, job, latest
from mnemo_tui.tui.shell import MemoriesWanted
from mnemo_tui.tui.text import dotted, fit, line, muted, spread
from mnemo_tui.tui.views.base import View
from mnemo_tui.tui.widgets import labels
from mnemo_tui.tui.widgets.diffs import diff
from mnemo_tui.tui.widgets.page import BLANK, Block, Page, Section
from mnemo_tui.tui.widgets.rows import Heading, Rows, heading

_BATCH = 200
_MOST_DIFFS = 30
_WRITERS = {
    None: "all writers",
    "user": "you",
    "agent": "agents",
    "file": "files",
    "remote": "other machines",
}


@dataclass(frozen=True)
class _Entry:
    change: Change
    subject: str


def _feed(mnemo: Mnemo, limit: int, author: str | None) -> list[_Entry]:
    changes = history.activity(mnemo, limit, author)
    alone = (each.memory_ids[0] for each in changes if len(each.memory_ids) == 1)
    texts: dict[tuple[int, ...], str] = {
        (each.id,): one_line(each.text, 200) for each in queries.load(mnemo, alone)
    }

    def subject(change: Change) -> str:
        if change.dismissed_keys[1:]:
            return counted(len(change.dismissed_keys), "finding")
        if not change.memory_ids:
            return change.note or "(forgotten)"
        return texts.get(change.memory_ids) or counted(len(change.memory_ids))

    return [_Entry(each, subject(each)) for each in changes]


class History(View):
    HINTS: ClassVar = {"scope": ""}

    def __init__(self) -> None:
        super().__init__()
        self._rows: Rows[_Entry] = Rows(
            _draw, key=lambda entry: entry.change.id, classes="pane main"
        )
        self._detail = Page(id="detail")
        self._limit = _BATCH
        self._author: str | None = None

    def compose(self) -> ComposeResult:
        self._rows.when_empty = muted(
            "Nothing has happened yet. Every write by anyone is listed here."
        )
        yield Container(self._rows, self._detail, classes="split")

    @coalesced
    async def reload(self) -> None:
        entries = await self.services.call(_feed, self._limit, self._author)
        self._rows.set_titles(f"Activity · {_WRITERS[self._author]}")
        self._rows.show(list(_by_day(entries)))

    @latest
    async def on_rows_moved(self) -> None:
        self.screen.refresh_bindings()
        if (entry := self._rows.current) is None:
            self._detail.show([])
            return
        if self._rows.cursor >= self._limit - _BATCH // 4:
            self._limit += _BATCH
            self.reload()
        change = entry.change
        effects = await self.services.call(history.effects, change, _MOST_DIFFS)
        undone = line("undone", "$warning") if change.undone else None
        blocks: list[Block] = [
            dotted(line(change.action, "bold"), labels.author(change.author), change.note, undone),
            labels.when(change.at, self.app.mnemo.now()),
        ]
        for each in effects:
            blocks += [Section(f"#{each.memory_id}"), *diff(each.before, each.after)]
        if (rest := len(change.memory_ids) - len(effects)) > 0:
            blocks += [BLANK, muted(f"and {rest:,} more")]
        self._detail.set_titles(f"Change {change.id}")
        self._detail.show(blocks)

    @property
    def _change(self) -> Change | None:
        return self._rows.current.change if self._rows.current else None

    def can(self, action: str) -> bool:
        count = len(self._change.memory_ids) if self._change else 0
        stands = bool(self._change and self._change.is_reversible and not self._change.undone)
        return {"show": count > 0, "revisions": count == 1, "take_back": stands}.get(action, True)

    def do_show(self) -> None:
        if change := self._change:
            self.post_message(MemoriesWanted.by_id(f"change {change.id}", *change.memory_ids))

    def do_revisions(self) -> None:
        if self._change:
            self.app.push_screen(Revisions(self._change.memory_ids[0]))

    @job
    async def do_take_back(self) -> None:
        if self._change:
            await undo(self.app, self._change.id)

    @job
    async def do_author(self) -> None:
        options = [Option(kind, line(title)) for kind, title in _WRITERS.items()]
        if chosen := await self.app.ask(Picker("Written by", options, self._author)):
            self._author = chosen.value
            self.reload()


def _by_day(entries: list[_Entry]) -> Iterator[_Entry | Heading]:
    for day, group in groupby(entries, lambda entry: local(entry.change.at).date()):
        yield heading(f"{day:%A %d %B %Y}")
        yield from group


def _draw(entry: _Entry, width: int) -> Content:
    change = entry.change
    left = Content(" ").join(
        [
            muted(f"{local(change.at):%H:%M}"),
            fit(labels.author(change.author), 13),
            fit(line(change.action, "$accent"), 9 if width < 90 else 14),
            line(entry.subject, "strike $muted" if change.undone else ""),
        ]
    )
    return spread(left, muted("undone" if change.undone else ""), width)
