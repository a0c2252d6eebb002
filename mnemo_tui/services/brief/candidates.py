"""The order in which memories compete for a place in the brief."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from mnemo_tui.core.memory import Category, Memory
from mnemo_tui.core.selection import Order, Selection
from mnemo_tui.services import browse
from mnemo_tui.services.brief.sections import STANDING, Section
from mnemo_tui.services.context import Mnemo

_LATEST = 5
_FIRST_PAGE = 100
_LOADED_AT_ONCE = 10


def totals(mnemo: Mnemo, selection: Selection) -> dict[Section, int]:
    """Of the sections that have any memories."""
    return {
        section: count
        for section in STANDING
        if (count := browse.count(mnemo, replace(selection, categories=section.categories)))
    }


def pinned(mnemo: Mnemo, selection: Selection) -> Iterator[Memory]:
    # Naming the categories lets SQLite go straight to the pins in its index.
    pins = replace(selection, categories=tuple(Category), pinned=True)
    return _best_first(mnemo, pins, Order.IMPORTANCE)


def standing(mnemo: Mnemo, selection: Selection) -> dict[Section, Iterator[Memory]]:
    """The best first, but the latest corrections and changes cannot be crowded out by them."""
    corrections = browse.ids(mnemo, replace(selection, corrects=True), Order.UPDATED, _LATEST)
    news = browse.load(mnemo, corrections + browse.ids(mnemo, selection, Order.UPDATED, _LATEST))

    def offers(section: Section) -> Iterator[Memory]:
        own = replace(selection, categories=section.categories, pinned=False)
        best = _best_first(mnemo, own, Order.UPDATED if section.newest_first else Order.IMPORTANCE)
        for memory in news:
            if memory.category in section.categories and not memory.pinned:
                yield memory
                yield from islice(best, 1)
        yield from best

    return {section: offers(section) for section in STANDING}


def _best_first(mnemo: Mnemo, selection: Selection, order: Order) -> Iterator[Memory]:
    """Read only as far as the brief gets, which is rarely beyond the first page."""
    done, limit = 0, _FIRST_PAGE
    while ids := browse.ids(mnemo, selection, order, limit)[done:]:
        for start in range(0, len(ids), _LOADED_AT_ONCE):
            yield from browse.load(mnemo, ids[start : start + _LOADED_AT_ONCE])
        done, limit = limit, limit * 4
