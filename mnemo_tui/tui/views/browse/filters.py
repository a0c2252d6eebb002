"""Picking a status, tag or author from those that the memories have."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from textual.content import Content

from mnemo_tui.core.model.choices import Status
from mnemo_tui.core.model.selection import Selection
from mnemo_tui.services.context import Mnemo
from mnemo_tui.services.memories import queries
from mnemo_tui.services.overview import facets
from mnemo_tui.tui.dialogs.picker import Option, Picker
from mnemo_tui.tui.shell import Shell
from mnemo_tui.tui.text import line, muted
from mnemo_tui.tui.views.browse.query import Query, selection_of
from mnemo_tui.tui.widgets import labels

_Counted = list[tuple[Any, Content, int]]
"""A value for the field, its label, and how many memories have it."""


@dataclass(frozen=True)
class FilterChoices:
    noun: str
    field: str
    """Of `Selection`."""
    count: Callable[[Mnemo, Selection], _Counted]


def _statuses(mnemo: Mnemo, selection: Selection) -> _Counted:
    counts = queries.count_by(mnemo, selection, "status")
    return [((each,), line(labels.words(each)), counts.get(each, 0)) for each in Status]


def _tags(mnemo: Mnemo, selection: Selection) -> _Counted:
    return [(tag, line(tag), count) for tag, count in facets.tags(mnemo, selection).items()]


def _authors(mnemo: Mnemo, selection: Selection) -> _Counted:
    counts = queries.count_by(mnemo, selection, "author")
    return [
        (name, labels.author(name), counts[name])
        for name in sorted(counts, key=lambda name: -counts[name])
    ]


STATUS = FilterChoices("status", "statuses", _statuses)
TAG = FilterChoices("tag", "tag", _tags)
AUTHOR = FilterChoices("author", "author", _authors)


async def pick_filter(app: Shell, query: Query, choices: FilterChoices) -> Selection | None:
    """The query's filters with the user's choice in place."""

    def setting(value: object) -> Selection:
        changes: dict[str, Any] = {choices.field: value}
        return replace(query.filters, **changes)

    unfiltered = await app.services.call(selection_of, replace(query, filters=setting(None)))
    found = await app.services.call(choices.count, unfiltered)
    options = [
        Option(setting(None), muted(f"any {choices.noun}")),
        *(Option(setting(value), label, muted(f"{count:,}")) for value, label, count in found),
    ]
    chosen = await app.ask(Picker(f"Filter by {choices.noun}", options, query.filters))
    return chosen.value if chosen else None
