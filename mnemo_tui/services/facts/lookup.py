"""Finding facts by trust and by the things that they name."""

from collections.abc import Iterable
from dataclasses import replace

from mnemo_tui.core.model.choices import Category
from mnemo_tui.core.model.memory import Memory
from mnemo_tui.core.model.selection import Order
from mnemo_tui.services import access
from mnemo_tui.services.context import Mnemo
from mnemo_tui.services.memories import queries, usage
from mnemo_tui.store import graph, mentions

_MOST_FOLLOWED = 200


def most_trusted(
    mnemo: Mnemo,
    limit: int = -1,
    *,
    category: Category | None = None,
    scope: str | None = None,
    min_trust: float = access.TRUST_FLOOR,
) -> list[Memory]:
    selection = replace(
        access.recallable(mnemo, scope, include_private=False),
        categories=(category,) if category else None,
        min_trust=min_trust,
    )
    return queries.find(mnemo, selection, Order.TRUST, limit)


def about(mnemo: Mnemo, names: list[str], limit: int) -> list[Memory]:
    """The facts that are linked to every one of the names."""
    return _recalled(mnemo, set.intersection(*(_linked(mnemo, name) for name in names)), limit)


def around(mnemo: Mnemo, name: str, limit: int) -> list[Memory]:
    """The facts about whatever occurs together with the name, without those about the name."""
    own = _linked(mnemo, name)
    followed = _visible(mnemo, own, _MOST_FOLLOWED)
    others = {other for memory in followed for other in names_of(mnemo, memory)}
    others.update(mentions.related_names(mnemo.db, [name], access.own_scopes(mnemo)))
    return _recalled(
        mnemo, {each for other in others for each in _linked(mnemo, other)} - own, limit
    )


def names_of(mnemo: Mnemo, memory: Memory) -> set[str]:
    """What its text mentions, and the entities that it is an observation of."""
    entities = (each.name for each in graph.entities_of(mnemo.db, memory.id) if not each.archived)
    return {*entities, *mentions.of_memory(mnemo.db, memory.id)}


def _linked(mnemo: Mnemo, name: str) -> set[int]:
    name = name.strip()
    return {*mentions.memories_naming(mnemo.db, name), *graph.memories_of(mnemo.db, name)}


def _visible(mnemo: Mnemo, ids: Iterable[int], limit: int) -> list[Memory]:
    selection = replace(access.recallable(mnemo, include_private=False), ids=tuple(ids))
    return queries.find(mnemo, selection, Order.TRUST, limit)


def _recalled(mnemo: Mnemo, ids: Iterable[int], limit: int) -> list[Memory]:
    found = _visible(mnemo, ids, limit)
    usage.note_use(mnemo, found)
    return found
