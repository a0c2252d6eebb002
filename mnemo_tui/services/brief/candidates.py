"""The order in which memories compete for a place in the brief."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from itertools import islice, zip_longest

from mnemo_tui.core.memory import Category, Memory
from mnemo_tui.core.selection import Order, Selection
from mnemo_tui.services import browse
from mnemo_tui.services.brief.sections import Section, section_of
from mnemo_tui.services.context import Mnemo

BY_WORTH = Order.IMPORTANCE

_LATEST = 3
_PAGE = 40
# More than a brief and the instruction files beside it can hold.
_MOST = 600


def totals(mnemo: Mnemo, selection: Selection) -> dict[Section, int]:
    counts: Counter[Section] = Counter()
    for category, count in browse.count_by(mnemo, selection, "category").items():
        counts[section_of(Category(category))] += count
    return counts


def in_turn(mnemo: Mnemo, selection: Selection, newest_first: bool) -> Iterator[Memory]:
    """The best first, but the latest corrections and additions cannot be crowded out by them."""
    first = partial(browse.ids, mnemo)
    if newest_first:
        orders = [first(selection, Order.UPDATED, _MOST)]
    else:
        orders = [first(selection, BY_WORTH, _MOST), first(selection, Order.UPDATED, _LATEST)]
    corrections = first(replace(selection, corrects=True), Order.UPDATED, _LATEST)
    turns = zip_longest(corrections, *orders)
    return loading(mnemo, dict.fromkeys(each for turn in turns for each in turn if each))


def loading(mnemo: Mnemo, ids: Iterable[int]) -> Iterator[Memory]:
    """Read memories only as far as the brief gets."""
    remaining = iter(ids)
    while page := list(islice(remaining, _PAGE)):
        yield from browse.load(mnemo, page)
