"""The list of findings, and applying their fixes."""

from collections.abc import Iterator
from functools import partialmethod
from typing import ClassVar

from textual.app import ComposeResult
from textual.containers import Container
from textual.content import Content
from textual.widgets import Label

from mnemo_tui.core.display import counted
from mnemo_tui.core.health.findings import Check, Finding, Fix, Passage
from mnemo_tui.core.model.memory import Memory
from mnemo_tui.services.health import fixes
from mnemo_tui.services.memories import queries
from mnemo_tui.tui.actions import ACTIONS
from mnemo_tui.tui.dialogs.forms import TextForm
from mnemo_tui.tui.dialogs.memory_form import MemoryForm
from mnemo_tui.tui.dialogs.picker import Option, Picker
from mnemo_tui.tui.flows.instructions import edit_line
from mnemo_tui.tui.flows.memories import forget_for_good, pick_memory, quotes
from mnemo_tui.tui.jobs import job, latest
from mnemo_tui.tui.shell import MemoriesWanted
from mnemo_tui.tui.text import key_hint, line, lookalikes, muted
from mnemo_tui.tui.views.lint import rows, tidying
from mnemo_tui.tui.views.lint_report import ScanningView
from mnemo_tui.tui.widgets import labels
from mnemo_tui.tui.widgets.bars import Bar
from mnemo_tui.tui.widgets.page import BLANK, Block, Page
from mnemo_tui.tui.widgets.rows import MarkableRows

_TEXTS_AROUND = 100
_FIXES = {
    "take_left": Fix.KEEP,
    "take_right": Fix.KEEP,
    "merge": Fix.MERGE,
    "supersede": Fix.SUPERSEDE,
    "archive": Fix.ARCHIVE,
    "follow": Fix.FOLLOW,
    "move": Fix.MOVE,
    "verify": Fix.VERIFY,
    "detach": Fix.DETACH,
    "ignore": Fix.DISMISS,
    "reopen": Fix.REOPEN,
}


class _ScoreLine(Label, Bar):
    """A label with a part to click."""


class Lint(ScanningView):
    HINTS: ClassVar = dict.fromkeys(_FIXES, "")  # they are named above the finding

    def __init__(self) -> None:
        super().__init__()
        self._texts: dict[int, str] = {}
        self._score = _ScoreLine(id="score")
        self._lookalikes: dict[str, str] = {}
        self._rows: MarkableRows[Finding, str] = MarkableRows(self._draw, key=lambda each: each.key)
        self._detail = Page(id="detail")
        self._by_category = False

    def compose(self) -> ComposeResult:
        self._rows.when_empty = muted("Checking…")
        self._rows.set_titles("Findings")
        yield self._score
        yield Container(self._rows, self._detail, classes="split")

    def _draw(self, finding: Finding, width: int) -> Content:
        text = rows.subject(finding, self._texts)
        return rows.row(finding, width, text, self._lookalikes.get(text, ""), self.app.mnemo.cwd)

    def show_report(self) -> None:
        if (report := self.report) is None:
            return
        self._score.update(rows.score_line(report))
        self._rows.when_empty = line("✓ Nothing to mend.", "$success") + muted(
            f"\n\nNo contradiction, duplicate or stale fact in {counted(report.scanned)}."
        )
        self._rows.set_titles(f"Findings by {'category' if self._by_category else 'kind'}")
        self._rows.show(list(rows.grouped(report.findings, self._by_category)))
        self._rows.set_marks(self._rows.marked & {each.key for each in report.findings})
        self.on_rows_moved()

    @latest
    async def on_rows_moved(self) -> None:
        self.screen.refresh_bindings()
        finding = self._rows.current
        nearby = self._rows.window[max(0, self._rows.cursor - _TEXTS_AROUND) :][: 2 * _TEXTS_AROUND]
        ids = {each for row in nearby if isinstance(row, Finding) for each in row.memory_ids}
        loaded = {each.id: each for each in await self.services.call(queries.load, ids)}
        self._texts.update({each.id: each.text for each in loaded.values()})
        self._lookalikes = lookalikes(
            rows.subject(each, self._texts) for each in nearby if isinstance(each, Finding)
        )
        self._rows.refresh()
        self._detail.set_titles(labels.words(finding.check).capitalize() if finding else "")
        self._detail.show(self._described(finding, loaded) if finding else ())

    def _described(self, finding: Finding, loaded: dict[int, Memory]) -> Iterator[Block]:
        found = [loaded[each] for each in finding.memory_ids if each in loaded]
        hints = {"edit": "edit the line"} if finding.passages else {}
        hints |= {name: ACTIONS[name].hint for name, fix in _FIXES.items() if fix in finding.fixes}
        if finding.belongs_in and "move" in hints:
            hints["move"] = f"move to {finding.belongs_in}"
        yield Content("  ").join(
            key_hint(self.app.keymap.label(name), hint) for name, hint in hints.items()
        )
        yield BLANK
        yield from rows.detail(finding, found, self.app.mnemo.now(), self.app.mnemo.cwd)

    @property
    def _targets(self) -> list[Finding]:
        """The marked findings, or else the one under the cursor."""
        listed = self.report.findings if self.report and self._rows.marked else []
        marked = [each for each in listed if each.key in self._rows.marked]
        return marked or [each for each in [self._rows.current] if each]

    def can(self, action: str) -> bool:
        finding = self._rows.current
        if action in ("take_left", "take_right") and self._rows.marked:
            return False
        if action in _FIXES:
            return any(_FIXES[action] in each.fixes for each in self._targets)
        if action in ("edit", "editor"):
            return finding is not None and (action == "edit" or bool(finding.passages))
        if action == "clear":
            return bool(self._rows.marked)
        if action in ("show", "forget"):
            return finding is not None and bool(finding.memory_ids)
        if action == "fix_safe":
            return self.report is not None and any(each.safe for each in self.report.findings)
        return True

    async def _settle(
        self, finding: Finding, fix: Fix, keep: int | None = None, text: str | None = None
    ) -> None:
        gone = await self.services.write(fixes.apply, finding, fix, keep=keep, text=text)
        self._remove([finding], gone)
        kind = labels.words(finding.check)
        if fix is Fix.DISMISS:
            self.app.say(
                f"Dismissed: {kind} · {self.app.keymap.label('show_dismissed')} shows it again"
            )
        elif fix is Fix.REOPEN:
            self.app.say(f"Reopened: {kind}")
            self.do_recheck()
        else:
            self.app.say(f"Mended: {kind}", undoable=True)

    def _remove(self, settled: list[Finding], gone: list[int]) -> None:
        if self.report:
            self.report = self.report.without(settled, gone)
            self.show_report()

    @job
    async def _fix(self, fix: Fix, side: int | None = None) -> None:
        if self._rows.marked:
            await self._settle_marked(fix)
        elif finding := self._rows.current:
            await self._settle(finding, fix, None if side is None else finding.memory_ids[side])

    do_take_left = partialmethod(_fix, Fix.KEEP, 0)
    do_take_right = partialmethod(_fix, Fix.KEEP, -1)
    do_supersede = partialmethod(_fix, Fix.SUPERSEDE)
    do_archive = partialmethod(_fix, Fix.ARCHIVE)
    do_follow = partialmethod(_fix, Fix.FOLLOW)
    do_move = partialmethod(_fix, Fix.MOVE)
    do_verify = partialmethod(_fix, Fix.VERIFY)
    do_detach = partialmethod(_fix, Fix.DETACH)
    do_ignore = partialmethod(_fix, Fix.DISMISS)
    do_reopen = partialmethod(_fix, Fix.REOPEN)

    async def _settle_marked(self, fix: Fix) -> None:
        marked = self._targets
        with self.app.working("Fixing") as work:
            settled = await self.services.write(fixes.apply_to_all, marked, fix, work.report)
        self._remove(settled, [])
        self.do_recheck()
        verb = {Fix.DISMISS: "Dismissed", Fix.REOPEN: "Reopened"}.get(fix, "Mended")
        rest = f"; {left:,} did not take this fix" if (left := len(marked) - len(settled)) else ""
        is_step = bool(settled) and fix is not Fix.REOPEN
        self.app.say(f"{verb} {counted(len(settled), 'finding')}{rest}", undoable=is_step)

    def do_mark_all(self) -> None:
        """Mark the findings of the cursor's kind, and on a second press all."""
        listed, current = self.report.findings if self.report else [], self._rows.current
        alike = {each.key for each in listed if current and each.check is current.check}
        steps = (alike, {each.key for each in listed})
        self._rows.set_marks(next((each for each in steps if not each <= self._rows.marked), set()))

    def do_clear(self) -> None:
        self._rows.set_marks(set())

    def do_show_dismissed(self) -> None:
        self.with_dismissed = not self.with_dismissed
        self.do_recheck()

    @job
    async def do_merge(self) -> None:
        finding = self._rows.current
        if self._rows.marked or finding is None or finding.check is not Check.CONTRADICTION:
            self._fix(Fix.MERGE)
        elif found := await self.services.call(queries.load, finding.memory_ids):

            async def save(text: str) -> None:
                await self._settle(finding, Fix.MERGE, text=text)

            above = [*quotes(found), BLANK, muted("The text that settles it:")]
            await self.app.ask(TextForm("Merge", found[-1].text, save, above))

    async def _one_memory(self, title: str) -> Memory | None:
        ids = self._rows.current.memory_ids if self._rows.current else ()
        found = await self.services.call(queries.load, ids)
        if len(found) > 1:
            return await pick_memory(self.app, title, {"": found})
        return next(iter(found), None)

    @job
    async def do_edit(self, *, outside: bool = False) -> None:
        """Edit the finding's memory or, for a finding in a file, its line.

        `enter` leads from such a finding to its memory.
        """
        passages = self._rows.current.passages if self._rows.current else ()
        if passages:
            passage = await self._one_passage(passages)
            if passage and await edit_line(self.app, passage.path, passage.line, outside=outside):
                self.do_recheck()
        elif memory := await self._one_memory("Edit"):
            await self.app.ask(MemoryForm(memory))

    def do_editor(self) -> None:
        self.do_edit(outside=True)

    async def _one_passage(self, passages: tuple[Passage, ...]) -> Passage | None:
        if len(passages) == 1:
            return passages[0]
        options = [
            Option(each, line(each.text), muted(rows.place(each, self.app.mnemo.cwd)))
            for each in passages
        ]
        chosen = await self.app.ask(Picker("Edit", options))
        return chosen.value if chosen else None

    @job
    async def do_forget(self) -> None:
        memory = await self._one_memory("Forget")
        if memory and await forget_for_good(self.app, [memory.id]):
            self._remove([], [memory.id])

    def do_show(self) -> None:
        if finding := self._rows.current:
            title = labels.words(finding.check)
            self.post_message(MemoriesWanted.by_id(title, *finding.memory_ids))

    def do_regroup(self) -> None:
        self._by_category = not self._by_category
        self.show_report()

    @job
    async def do_fix_safe(self) -> None:
        if self.report:
            with self.app.working("Fixing") as work:
                settled = await self.services.write(fixes.fix_safe, self.report, work.report)
            self._remove(settled, [])
            self.app.say(f"Mended {counted(len(settled), 'finding')}", undoable=bool(settled))

    @job
    async def do_dream(self) -> None:
        await tidying.run_dream(self.app)

    @job
    async def do_calibrate(self) -> None:
        await tidying.run_calibration(self.app)
