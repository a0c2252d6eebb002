"""The panes of the Dashboard."""

from collections.abc import Iterator
from datetime import datetime
from typing import NamedTuple

from textual.app import ComposeResult
from textual.content import Content

from mnemo_tui.core.health.findings import Report
from mnemo_tui.core.model.checkpoint import LISTS, Checkpoint
from mnemo_tui.core.model.memory import Category, Memory
from mnemo_tui.core.model.selection import Selection
from mnemo_tui.core.times import ago
from mnemo_tui.services.overview import dashboard
from mnemo_tui.services.overview.dashboard import DORMANT_DAYS, Figure, Overview
from mnemo_tui.tui.jobs import coalesced
from mnemo_tui.tui.shell import MemoriesWanted, ViewWanted
from mnemo_tui.tui.text import bar, dotted, fit, line, literal, muted, spread
from mnemo_tui.tui.theme import category_style, score_style
from mnemo_tui.tui.views.dashboard.chart import GrowthChart
from mnemo_tui.tui.views.lint_report import ScanningView
from mnemo_tui.tui.widgets import labels
from mnemo_tui.tui.widgets.page import Block, Page, Section, bullet
from mnemo_tui.tui.widgets.rows import Rows

_FIGURE_WIDTH = 7
_SCANNED_UNASKED = 20_000


class _Line(NamedTuple):
    title: str
    value: Content
    selection: Selection | None
    """None leads to the Lint view."""


class _Share(NamedTuple):
    category: Category
    figure: Figure
    of_largest: float


class Dashboard(ScanningView):
    def __init__(self) -> None:
        super().__init__()
        self._may_scan = False
        self._overview: Overview | None = None
        self._figures: Rows[_Line] = Rows(_draw_figure, key=lambda each: each.title)
        self._categories: Rows[_Share] = Rows(_draw_share, key=lambda each: each.category)
        self._weeks = GrowthChart("New by week", "week of %d %b", "%d %b")
        self._months = GrowthChart("New by month", "%B %Y", "%b")
        self._recalled: Rows[Memory] = Rows(_draw_recalled, key=lambda each: each.id)
        self._checkpoint = Page()

    def compose(self) -> ComposeResult:
        for rows in (self._figures, self._categories, self._recalled):
            rows.always_points = False
        self._figures.set_titles("Overview")
        self._categories.set_titles("Categories")
        self._recalled.set_titles("Most recalled")
        self._recalled.when_empty = muted("No agent has recalled anything yet.")
        self._checkpoint.set_titles("Last checkpoint")
        yield from (self._figures, self._categories, self._weeks, self._months)
        yield from (self._recalled, self._checkpoint)

    def enter(self) -> None:
        self.report, self._may_scan = None, True
        self._load()

    def reload(self) -> None:
        self._load()
        super().reload()

    @coalesced
    async def _load(self) -> None:
        overview = self._overview = await self.services.call(dashboard.overview, self.app.scope)
        largest = max(each.count for each in overview.categories.values()) or 1
        self._categories.show(
            [_Share(name, each, each.count / largest) for name, each in overview.categories.items()]
        )
        self._weeks.show(overview.weeks)
        self._months.show(overview.months)
        self._recalled.show(overview.most_recalled)
        self._checkpoint.show(
            _described(overview.checkpoint, self.app.mnemo.now()), keep_place=True
        )
        self.show_report()
        if self._may_scan and overview.total.count <= _SCANNED_UNASKED:
            self._may_scan = False
            self.do_recheck()

    def leave(self) -> None:
        self._may_scan = False
        super().leave()

    def show_report(self) -> None:
        if (overview := self._overview) is None:
            return
        figures = {
            "Total": overview.total,
            "To review": overview.unreviewed,
            "Pinned": overview.pinned,
            f"Dormant for {DORMANT_DAYS} days": overview.dormant,
            "Archived": overview.archived,
        }
        rows = [
            _Line(title, line(f"{each.count:,}", "bold"), each.selection)
            for title, each in figures.items()
        ]
        self._figures.show([*rows, *_health(self.report)])

    def can(self, action: str) -> bool:
        return action != "show" or getattr(self.screen.focused, "current", None) is not None

    def do_show(self) -> None:
        match getattr(self.screen.focused, "current", None):
            case _Line(title, _, Selection() as selection):
                self.post_message(MemoriesWanted(title.strip().lower(), selection))
            case _Line():
                self.post_message(ViewWanted("lint"))
            case _Share(category, figure):
                self.post_message(MemoriesWanted(labels.words(category), figure.selection))
            case Memory(id=memory_id):
                self.post_message(MemoriesWanted(f"#{memory_id}", Selection(ids=(memory_id,))))


def _health(report: Report | None) -> Iterator[_Line]:
    if report is None:
        yield _Line("Health", muted("?"), None)
        return
    score = line(f"{report.health_score}", f"bold {score_style(report.health_score / 100)}")
    yield _Line("Health", score, None)
    for check, count in report.counts.items():
        ids = {id_ for each in report.findings if each.check is check for id_ in each.memory_ids}
        selection = Selection(ids=tuple(ids), statuses=None) if ids else None
        yield _Line(f"  {labels.words(check)}", muted(f"{count:,}"), selection)


def _draw_figure(row: _Line, width: int) -> Content:
    return row.value.right(_FIGURE_WIDTH) + "  " + line(row.title)


def _draw_share(share: _Share, width: int) -> Content:
    drawn = bar(share.of_largest, width - 21, category_style(share.category))
    return spread(
        fit(line(labels.words(share.category)), 13) + drawn, muted(f"{share.figure.count:,}"), width
    )


def _draw_recalled(memory: Memory, width: int) -> Content:
    dot = line("● ", category_style(memory.category))
    return spread(dot + line(memory.text), muted(f"{memory.access_count:,}×"), width)


def _described(checkpoint: Checkpoint | None, now: datetime) -> Iterator[Block]:
    if checkpoint is None:
        yield muted(
            "\nNone here yet. An agent saves one as a session ends, for the next to resume."
        )
        return
    yield literal(checkpoint.summary, "bold")
    yield dotted(
        checkpoint.scope,
        labels.author(checkpoint.author),
        muted(ago(checkpoint.created_at, now)),
    )
    for name in LISTS:
        if items := getattr(checkpoint, name):
            yield Section(labels.words(name).capitalize())
            yield from map(bullet, items)
