"""The store at a glance. Each figure comes with the selection that lists its memories."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime, time, timedelta
from itertools import pairwise

from mnemo_tui.core.model.checkpoint import Checkpoint
from mnemo_tui.core.model.choices import GLOBAL, Category, Status
from mnemo_tui.core.model.memory import Memory
from mnemo_tui.core.model.selection import Order, Selection
from mnemo_tui.core.times import stamp
from mnemo_tui.services import access, projects
from mnemo_tui.services.context import Mnemo
from mnemo_tui.services.memories import checkpoints, queries

DORMANT_DAYS = 90

_WEEKS = 52
_MONTHS = 12
_MOST_RECALLED = 20


@dataclass(frozen=True)
class Figure:
    count: int
    selection: Selection


@dataclass(frozen=True)
class Growth(Figure):
    """The active memories that were created in one week or month."""

    start: datetime


@dataclass(frozen=True)
class Overview:
    total: Figure
    unreviewed: Figure
    pinned: Figure
    dormant: Figure
    archived: Figure
    categories: dict[Category, Figure]
    weeks: list[Growth]
    months: list[Growth]
    """Both oldest first, ending with the present one."""
    most_recalled: list[Memory]
    checkpoint: Checkpoint | None


def overview(mnemo: Mnemo, scope: str | None) -> Overview:
    now, active = mnemo.now(), Selection(scopes=access.scopes_to_read(mnemo, scope))

    def figure(selection: Selection) -> Figure:
        return Figure(queries.count(mnemo, selection), selection)

    by_category = queries.count_by(mnemo, active, "category")
    by_day = queries.count_by(mnemo, active, "day")
    most_used = queries.find(mnemo, active, Order.USE, _MOST_RECALLED)
    return Overview(
        total=Figure(sum(by_category.values()), active),
        unreviewed=figure(queries.inbox(active.scopes)),
        pinned=figure(replace(active, pinned=True)),
        dormant=figure(replace(active, unused_since=now - timedelta(days=DORMANT_DAYS))),
        archived=figure(replace(active, statuses=(Status.ARCHIVED,))),
        categories={
            each: Figure(by_category.get(each, 0), replace(active, categories=(each,)))
            for each in Category
        },
        weeks=_growth(active, by_day, _week_starts(now)),
        months=_growth(active, by_day, _month_starts(now)),
        most_recalled=[each for each in most_used if each.access_count],
        checkpoint=_last_checkpoint(mnemo, active.scopes),
    )


def _last_checkpoint(mnemo: Mnemo, scopes: tuple[str, ...] | None) -> Checkpoint | None:
    names = scopes or (GLOBAL, *(each.name for each in projects.all_projects(mnemo)))
    latest = (found for name in names if (found := checkpoints.latest(mnemo, name)))
    return max(latest, key=lambda each: each.created_at, default=None)


def _growth(
    active: Selection, by_day: Mapping[str, int], starts: Sequence[datetime]
) -> list[Growth]:
    def between(start: datetime, end: datetime) -> Growth:
        first, after = stamp(start)[:10], stamp(end)[:10]
        count = sum(count for day, count in by_day.items() if first <= day < after)
        return Growth(count, replace(active, created_from=start, created_before=end), start)

    return [between(start, end) for start, end in pairwise(starts)]


def _week_starts(now: datetime) -> list[datetime]:
    monday = datetime.combine(now.date() - timedelta(days=now.weekday()), time(), UTC)
    return [monday + timedelta(weeks=offset) for offset in range(1 - _WEEKS, 2)]


def _month_starts(now: datetime) -> list[datetime]:
    present = now.year * 12 + now.month - 1
    months = (divmod(present + offset, 12) for offset in range(1 - _MONTHS, 2))
    return [datetime(year, month + 1, 1, tzinfo=UTC) for year, month in months]
