"""The periods, events and tags by which a list of memories can be narrowed."""

from collections import Counter, defaultdict

from mnemo_tui.core.model.limits import tidy_tags
from mnemo_tui.core.model.selection import Selection
from mnemo_tui.services.context import Mnemo
from mnemo_tui.services.memories import queries
from mnemo_tui.store import timeline as timeline_rows
from mnemo_tui.store.timeline import Event as Event


def timeline(mnemo: Mnemo, selection: Selection) -> dict[str, list[Event]]:
    """The events of each period, newest first."""
    periods = defaultdict(list)
    for event in timeline_rows.events(mnemo.db, selection):
        periods[event.period].append(event)
    return dict(periods)


def tags(mnemo: Mnemo, selection: Selection) -> dict[str, int]:
    """How many memories carry each tag, commonest first."""
    counts: Counter[str] = Counter()
    for joined, count in queries.count_by(mnemo, selection, "tags").items():
        counts.update(dict.fromkeys(tidy_tags([joined]), count))
    return dict(counts.most_common())
