"""What lies next to a memory: in the story of the work, in the graph, and through shared names."""

from collections import Counter
from dataclasses import dataclass, replace

from mnemo_tui.core.model.graph import Entity, Relation
from mnemo_tui.core.model.memory import Memory
from mnemo_tui.core.model.selection import Selection
from mnemo_tui.services import access
from mnemo_tui.services.context import Mnemo
from mnemo_tui.store import graph, mentions, selections


@dataclass(frozen=True)
class Related:
    siblings: tuple[Memory, ...]
    """From the same narrative event, nearest first."""
    names: tuple[str, ...]
    """The names that the text mentions."""
    entities: tuple[Entity, ...]
    """The entities that the memory is an observation of."""
    relations: tuple[Relation, ...]
    neighbours: tuple[Memory, ...]
    """About the same names or entities, or about one that a relation leads to."""


def of_memory(mnemo: Mnemo, memory: Memory, limit: int = 8) -> Related:
    """Find what a memory is connected to.

    It gives only what could be recalled, and to an agent nothing private.
    """
    db, visible = mnemo.db, _visible_from(mnemo, memory)
    names = mentions.of_memory(db, memory.id)
    entities = [each for each in graph.entities_of(db, memory.id) if not each.archived]
    subjects = list(dict.fromkeys([*(each.name for each in entities), *names]))
    shared: Counter[int] = Counter()
    for name in [*subjects, *mentions.related_names(db, subjects, visible.scopes)]:
        shared.update(mentions.memories_about(db, name))
    del shared[memory.id]
    return Related(
        siblings=siblings(mnemo, memory, limit),
        names=tuple(names),
        entities=tuple(entities),
        relations=tuple(mentions.relations_of(db, subjects, visible.scopes)),
        neighbours=_first_visible(
            mnemo, [each for each, _ in shared.most_common()], visible, limit
        ),
    )


def siblings(mnemo: Mnemo, memory: Memory, limit: int) -> tuple[Memory, ...]:
    if not mnemo.config.recall.narrative:
        return ()
    ids = selections.ids(mnemo.db, Selection(statuses=None, event=memory.event))
    nearest = sorted(set(ids) - {memory.id}, key=lambda each: (abs(each - memory.id), each))
    visible = _visible_from(mnemo, memory)
    # Without a session an event is a whole day, which only holds together within one scope.
    within = visible if memory.session else replace(visible, scopes=(memory.scope,))
    return _first_visible(mnemo, nearest, within, limit)


def _visible_from(mnemo: Mnemo, memory: Memory) -> Selection:
    visible = access.recallable(mnemo, include_private=not mnemo.actor.is_agent)
    if mnemo.actor.is_agent:
        return visible
    return replace(visible, scopes=(*access.own_scopes(mnemo), memory.scope))


def _first_visible(
    mnemo: Mnemo, ids: list[int], visible: Selection, limit: int
) -> tuple[Memory, ...]:
    ids = ids[: 10 * limit]
    found = selections.find(mnemo.db, replace(visible, ids=tuple(ids)))
    return tuple(sorted(found, key=lambda each: ids.index(each.id))[:limit])
