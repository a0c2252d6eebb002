"""The categories, or the timeline of periods and events, with their counts."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from textual.content import Content

from mnemo_tui.core.model.choices import Category
from mnemo_tui.services.context import Mnemo
from mnemo_tui.services.memories import queries
from mnemo_tui.services.overview import facets
from mnemo_tui.tui.jobs import coalesced
from mnemo_tui.tui.text import line, muted, spread
from mnemo_tui.tui.views.browse.query import Facet, Query, across_facets
from mnemo_tui.tui.widgets import labels
from mnemo_tui.tui.widgets.rows import Rows


class _Entry(NamedTuple):
    facet: Facet
    label: Content
    size: int | None


class Sidebar(Rows[_Entry]):
    def __init__(self) -> None:
        super().__init__(_draw, key=lambda entry: entry.facet, id="sidebar")
        self._query: Query | None = None
        self._is_timeline = False

    def on_mount(self) -> None:
        self.set_titles("Categories")
        self.show(list(_categories(None)))

    def switch(self) -> None:
        """Switch between the categories and the timeline."""
        self._is_timeline = not self._is_timeline
        self.set_class(self._is_timeline, "-timeline")
        self.set_titles("Timeline" if self._is_timeline else "Categories")
        self.show([_everything(None)])
        self._recount()

    def count_for(self, query: Query) -> None:
        self._query = query
        self._recount()

    @coalesced
    async def _recount(self) -> None:
        query, is_timeline = self._query, self._is_timeline
        if query is None:
            return
        entries = await self.services.call(_entries, query, is_timeline)
        if (query, is_timeline) == (self._query, self._is_timeline):
            # An event that the filters have emptied must not vanish from under the cursor.
            if self.current and all(each.facet != self.current.facet for each in entries):
                entries.append(self.current._replace(size=0))
            self.show(entries)


def _entries(mnemo: Mnemo, query: Query, is_timeline: bool) -> list[_Entry]:
    selection = across_facets(mnemo, query)
    if is_timeline:
        return list(_timeline(facets.timeline(mnemo, selection)))
    return list(_categories(queries.count_by(mnemo, selection, "category")))


def _everything(size: int | None) -> _Entry:
    return _Entry(Facet(), line("All", "bold"), size)


def _categories(counts: Mapping[str, int] | None) -> Iterator[_Entry]:
    yield _everything(None if counts is None else sum(counts.values()))
    for each in Category:
        facet = Facet(category=each, title=labels.words(each).capitalize())
        yield _Entry(facet, labels.category(each), None if counts is None else counts.get(each, 0))


def _timeline(periods: Mapping[str, Sequence[facets.Event]]) -> Iterator[_Entry]:
    yield _everything(sum(event.size for events in periods.values() for event in events))
    for period, events in periods.items():
        size = sum(event.size for event in events)
        yield _Entry(Facet(period=period, title=period), line(period, "bold $primary"), size)
        for event in events:
            day = f"{event.began_at:%b %d}"
            name = event.name.removeprefix(event.began_at.date().isoformat()).strip()
            branch = Content.styled("└ " if event is events[-1] else "├ ", "$faint")
            facet = Facet(period=period, event=event.name, title=f"{period} · {name or day}")
            yield _Entry(facet, branch + f"{day} " + line(name, "$muted"), event.size)


def _draw(entry: _Entry, width: int) -> Content:
    if entry.size == 0:
        return spread(muted(entry.label.plain), Content.styled("0", "$faint"), width)
    return spread(entry.label, muted("" if entry.size is None else f"{entry.size:,}"), width)
