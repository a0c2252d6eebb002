"""The panes of the Dashboard."""

from collections.abc import Iterator, Sequence
from datetime import datetime
from typing import NamedTuple

from textual.app import ComposeResult
from textual.content import Content

from mnemo_tui.core.health.findings import Check, Report
from mnemo_tui.core.model.checkpoint import LISTS, Checkpoint
from mnemo_tui.core.model.choices import Category
from mnemo_tui.core.model.memory import Memory
from mnemo_tui.core.model.selection import Selection
from mnemo_tui.core.times import ago
from mnemo_tui.services.overview import dashboard
from mnemo_tui.services.overview.dashboard import DORMANT_DAYS, Figure, Overview
from mnemo_tui.services.sessions import log
from mnemo_tui.services.sessions.log import Costs
from mnemo_tui.tui.jobs import coalesced
from mnemo_tui.tui.shell import MemoriesWanted, ViewWanted
from mnemo_tui.tui.text import bar, dotted, fit, line, literal, lookalikes, muted, spread
from mnemo_tui.tui.theme import category_style, score_style
from mnemo_tui.tui.views.dashboard.chart import GrowthChart
from mnemo_tui.tui.views.lint_report import ScanningView
from mnemo_tui.tui.widgets import labels
from mnemo_tui.tui.widgets.page import Block, Page, Section, bullet
from mnemo_tui.tui.widgets.rows import Rows

_FIGURE_WIDTH = 7
_MOST_DELIVERED = 20
_SCANNED_UNASKED = 20_000


class _Line(NamedTuple):
    title: str
    value: Content
    target: Selection | str
    """The memories that it counts, or the view that says more."""


class _Ranked(NamedTuple):
    memory: Memory
    times: int
    lookalike: str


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
        self._costs: Costs | None = None
        self._use: Rows[_Line] = Rows(_draw_figure, key=lambda each: each.title)
        self._delivered: Rows[_Ranked] = Rows(_draw_ranked, key=lambda each: each.memory.id)
        self._recalled: Rows[_Ranked] = Rows(_draw_ranked, key=lambda each: each.memory.id)
        self._checkpoint = Page()

    def compose(self) -> ComposeResult:
        for rows in (self._figures, self._categories, self._use, self._delivered, self._recalled):
            rows.always_points = False
        self._figures.set_titles("Overview")
        self._categories.set_titles("Categories")
        self._use.set_titles("Cost and use", "last 30 days")
        self._delivered.set_titles("Most delivered", "sessions")
        self._delivered.when_empty = muted("No session has been told anything yet.")
        self._recalled.set_titles("Most recalled", "searches")
        self._recalled.when_empty = muted("No agent has recalled anything yet.")
        self._checkpoint.set_titles("Last checkpoint")
        yield from (self._figures, self._categories, self._use, self._delivered)
        yield from (self._weeks, self._months, self._recalled, self._checkpoint)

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
        self._recalled.show(_ranked([(each, each.access_count) for each in overview.most_recalled]))
        self._checkpoint.show(
            _described(overview.checkpoint, self.app.mnemo.now()), keep_place=True
        )
        self.show_report()
        scopes = overview.total.selection.scopes
        self._costs = await self.services.call(
            log.costs, scopes[0] if scopes else None, _MOST_DELIVERED
        )
        self._delivered.show(_ranked(self._costs.most_delivered))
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
        rows = [_Line(title, _count(each.count), each.selection) for title, each in figures.items()]
        self._figures.show([*rows, *_health(self.report)])
        if self._costs:
            self._use.show(list(_cost_and_use(self._costs, self.report)))

    def can(self, action: str) -> bool:
        return action != "show" or getattr(self.screen.focused, "current", None) is not None

    def do_show(self) -> None:
        match getattr(self.screen.focused, "current", None):
            case _Line(title, _, Selection() as selection):
                self.post_message(MemoriesWanted(title.strip().lower(), selection))
            case _Line(_, _, str(view)):
                self.post_message(ViewWanted(view))
            case _Share(category, figure):
                self.post_message(MemoriesWanted(labels.words(category), figure.selection))
            case _Ranked(Memory(id=memory_id)):
                self.post_message(MemoriesWanted.by_id(f"#{memory_id}", memory_id))


def _health(report: Report | None) -> Iterator[_Line]:
    if report is None:
        yield _Line("Health", muted("?"), "lint")
        return
    score = line(f"{report.health_score}", f"bold {score_style(report.health_score / 100)}")
    yield _Line("Health", score, "lint")
    for check, count in report.counts.items():
        yield _Line(f"  {labels.words(check)}", muted(f"{count:,}"), _found_by(check, report))


def _cost_and_use(costs: Costs, report: Report | None) -> Iterator[_Line]:
    never = Selection(ids=costs.never_delivered)
    yield _Line("Sessions", _count(costs.sessions), "sessions")
    yield _Line("Characters in a usual one", _count(costs.median_chars), "sessions")
    yield _Line("Characters in the largest", _count(costs.most_chars), "sessions")
    yield _Line("Never delivered", _count(len(costs.never_delivered)), never)
    if report is None:
        yield _Line("Outdated", muted("?"), "lint")
    else:
        outdated = _count(report.counts.get(Check.OUTDATED, 0))
        yield _Line("Outdated", outdated, _found_by(Check.OUTDATED, report))


def _found_by(check: Check, report: Report) -> Selection | str:
    ids = {id_ for each in report.findings if each.check is check for id_ in each.memory_ids}
    return Selection(ids=tuple(ids), statuses=None) if ids else "lint"


def _count(number: int) -> Content:
    return line(f"{number:,}", "bold")


def _draw_figure(row: _Line, width: int) -> Content:
    return row.value.right(_FIGURE_WIDTH) + "  " + line(row.title)


def _draw_share(share: _Share, width: int) -> Content:
    drawn = bar(share.of_largest, width - 21, category_style(share.category))
    return spread(
        fit(line(labels.words(share.category)), 13) + drawn, muted(f"{share.figure.count:,}"), width
    )


def _ranked(counts: Sequence[tuple[Memory, int]]) -> list[_Ranked]:
    alike = lookalikes(memory.text for memory, _ in counts)
    return [_Ranked(memory, times, alike.get(memory.text, "")) for memory, times in counts]


def _draw_ranked(row: _Ranked, width: int) -> Content:
    text = labels.dot(row.memory) + labels.summary(
        row.memory.text, width - _FIGURE_WIDTH, row.lookalike
    )
    return spread(text, muted(f"{row.times:,}×"), width)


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
