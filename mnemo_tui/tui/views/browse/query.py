"""What the user has asked Browse to list."""

from dataclasses import dataclass, field, replace

from mnemo_tui.core.model.choices import Category, Status
from mnemo_tui.core.model.selection import Order, Selection
from mnemo_tui.core.search import ranking
from mnemo_tui.services import access, projects
from mnemo_tui.services.context import Mnemo
from mnemo_tui.services.memories import queries
from mnemo_tui.services.search import explicit
from mnemo_tui.tui.widgets import labels

ORDERS = {
    Order.NEWEST: "newest first",
    Order.OLDEST: "oldest first",
    Order.UPDATED: "last reworded",
    Order.TRUST: "most trusted",
    Order.IMPORTANCE: "most important",
    Order.USE: "most recalled",
}

_RANKED_HITS = 50


@dataclass(frozen=True)
class Facet:
    """A row of the sidebar."""

    category: Category | None = None
    period: str | None = None
    event: str | None = None
    title: str = field(default="All", compare=False)


@dataclass(frozen=True, kw_only=True)
class Query:
    scope: str | None
    filters: Selection = field(default_factory=Selection)
    origin: str = ""
    """Names the figure or link that set the filters, if one did."""
    facet: Facet = Facet()
    typed: str = ""
    is_ranked: bool = False
    order: Order = Order.NEWEST

    @property
    def is_filtered(self) -> bool:
        return bool(self.typed or self.origin) or self.filters != Selection()

    @property
    def is_searching(self) -> bool:
        return self.is_ranked and bool(self.typed.strip())

    def chips(self) -> list[str]:
        """The filters in force, in words."""
        filters, statuses = self.filters, self.filters.statuses
        status = "any status" if statuses is None else " or ".join(map(labels.words, statuses))
        chips = [
            self.origin or ("" if statuses == (Status.ACTIVE,) else status),
            f"#{filters.tag}" if filters.tag else "",
            f"by {labels.author(filters.author)}" if filters.author else "",
        ]
        return [chip for chip in chips if chip]


def across_facets(mnemo: Mnemo, query: Query) -> Selection:
    """What the sidebar counts. Memories asked for by id show whatever the scope."""
    scopes = None if query.filters.ids else access.scopes_to_read(mnemo, query.scope)
    return replace(query.filters, scopes=scopes, words=None if query.is_ranked else query.typed)


def selection_of(mnemo: Mnemo, query: Query) -> Selection:
    selection, facet = across_facets(mnemo, query), query.facet
    categories = (facet.category,) if facet.category else selection.categories
    return replace(
        selection,
        first_scope=projects.current(mnemo),
        categories=categories,
        period=facet.period,
        event=facet.event,
    )


def ranked(mnemo: Mnemo, query: Query) -> list[ranking.Hit]:
    """What an agent would get, less what the other filters rule out. It counts as no use."""
    hits = explicit.search(
        mnemo,
        query.typed,
        limit=_RANKED_HITS,
        category=query.facet.category,
        scope=query.scope,
        count_use=False,
    )
    among = replace(selection_of(mnemo, query), ids=tuple(hit.memory.id for hit in hits))
    allowed = set(queries.ids(mnemo, among))
    return [hit for hit in hits if hit.memory.id in allowed]
