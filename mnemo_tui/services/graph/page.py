"""Choosing what the graph page shows. Nothing private or ephemeral gets into it."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, pairwise
from pathlib import Path

from mnemo_tui.core.errors import InvalidError
from mnemo_tui.core.model.choices import Privacy, Status
from mnemo_tui.core.model.graph import Entity, Relation
from mnemo_tui.core.model.memory import Memory
from mnemo_tui.core.model.project import ALL_SCOPES
from mnemo_tui.core.model.selection import Order, Selection
from mnemo_tui.files.atomic import write_private
from mnemo_tui.files.paths import make_private_folder
from mnemo_tui.formats.graph_page import Dot, Link, LinkKind, Picture, render
from mnemo_tui.services import access, embeddings
from mnemo_tui.services.context import Mnemo
from mnemo_tui.store import graph, mentions, selections

DEFAULT_LIMIT = 200
MAX_LIMIT = 2000

_FILE_NAME = "graph.html"
_SAME_TOPIC = 0.5
_NEAREST = 2
_SUCCESSIONS = {Status.SUPERSEDED: LinkKind.SUPERSEDE, Status.CONSOLIDATED: LinkKind.CONSOLIDATION}


def write(
    mnemo: Mnemo, path: Path | None = None, *, scope: str | None = None, limit: int = DEFAULT_LIMIT
) -> Path:
    """Write the page, by default into the data folder and with every scope within reach."""
    page = render(picture(mnemo, scope, limit))
    target = path.absolute() if path else make_private_folder(mnemo.paths.home) / _FILE_NAME
    write_private(target, page.encode())
    return target


def discard(mnemo: Mnemo) -> None:
    """Remove the page in the data folder, which may quote a memory that is being forgotten."""
    (mnemo.paths.home / _FILE_NAME).unlink(missing_ok=True)


def picture(mnemo: Mnemo, scope: str | None = None, limit: int = DEFAULT_LIMIT) -> Picture:
    if not 1 <= limit <= MAX_LIMIT:
        raise InvalidError(f"the graph can show 1 to {MAX_LIMIT:,} memories, not {limit:,}")
    showable = Selection(
        scopes=access.scopes_to_read(mnemo, scope or ALL_SCOPES),
        statuses=(Status.ACTIVE, *_SUCCESSIONS),
        privacies=tuple(each for each in Privacy if each.may_leave),
        unexpired_at=mnemo.now(),
    )
    memories = selections.find(mnemo.db, showable, Order.IMPORTANCE, limit)
    entities, graph_links = _entities(mnemo, memories, showable.scopes, limit)
    scopes = [
        Dot(id=f"scope:{name}", kind="scope", text=name, scope=name, facts={})
        for name in dict.fromkeys(memory.scope for memory in memories)
    ]
    links = [
        *graph_links,
        *_between_memories(mnemo, memories),
        *(Link(_id(each), f"scope:{each.scope}", LinkKind.SCOPE) for each in memories),
    ]
    dots = [*map(_dot, memories), *entities, *scopes]
    return Picture(dots, links, selections.count(mnemo.db, showable), mnemo.now())


def _id(memory: Memory) -> str:
    return f"memory:{memory.id}"


def _dot(memory: Memory) -> Dot:
    return Dot(
        id=_id(memory),
        kind="memory",
        text=memory.text,
        scope=memory.scope,
        category=memory.category,
        weight=1.0 if memory.pinned else memory.importance,
        retired=memory.status is not Status.ACTIVE,
        facts={
            "id": str(memory.id),
            "scope": memory.scope,
            "status": f"{memory.status}, pinned" if memory.pinned else memory.status,
            "tags": ", ".join(memory.tags),
            "importance": f"{memory.importance:.2f}",
            "trust": f"{memory.trust:.2f}",
            "author": memory.author if memory.reviewed else f"{memory.author} (unreviewed)",
            "created": memory.created_at.date().isoformat(),
        },
    )


def _entities(
    mnemo: Mnemo, memories: Sequence[Memory], scopes: tuple[str, ...] | None, limit: int
) -> tuple[list[Dot], list[Link]]:
    """At most `limit` names: those the memories are about, then the ends of relations."""
    db = mnemo.db

    def is_live(each: Entity | Relation) -> bool:
        return not each.archived and (scopes is None or each.scope in scopes)

    observed = [
        (m, each) for m in memories for each in graph.entities_of(db, m.id) if is_live(each)
    ]
    relations = [each for each in graph.relations(db) if is_live(each)]
    ends = ((end, each.scope) for each in relations for end in (each.source, each.target))
    homes: dict[str, str] = {}
    for name, scope in chain(((each.name, each.scope) for _, each in observed), ends):
        if len(homes) < limit:
            homes.setdefault(name, scope)
    links = [
        Link(_id(memory), f"entity:{entity.name}", LinkKind.OBSERVATION)
        for memory, entity in observed
        if entity.name in homes
    ] + [
        Link(f"entity:{each.source}", f"entity:{each.target}", LinkKind.RELATION, each.kind)
        for each in relations
        if each.source in homes and each.target in homes
    ]
    return [_entity_dot(mnemo, name, scope) for name, scope in homes.items()], links


def _entity_dot(mnemo: Mnemo, name: str, scope: str) -> Dot:
    entity = graph.entity(mnemo.db, name)
    facts = {"type": entity.kind if entity else "", "scope": scope}
    return Dot(id=f"entity:{name}", kind="entity", text=name, scope=scope, facts=facts)


def _between_memories(mnemo: Mnemo, memories: Sequence[Memory]) -> Iterator[Link]:
    by_uuid = {each.uuid: each for each in memories}
    succeeded = set()
    for memory in memories:
        if memory.status in _SUCCESSIONS and (successor := by_uuid.get(memory.successor or "")):
            succeeded.add(frozenset((_id(memory), _id(successor))))
            yield Link(_id(memory), _id(successor), _SUCCESSIONS[memory.status])
    derived = [(by_uuid[m.derived_from], m) for m in memories if m.derived_from in by_uuid]
    named = _chains(
        (name.lower(), m) for m in memories for name in mentions.of_memory(mnemo.db, m.id)
    )
    alike = (frozenset(map(_id, pair)) for pair in (*derived, *named, *_similar(mnemo, memories)))
    for pair in dict.fromkeys(alike):
        if len(pair) == 2 and pair not in succeeded:
            yield Link(min(pair), max(pair), LinkKind.CLUSTER)
    if mnemo.config.recall.narrative:
        for earlier, later in _chains(((each.scope, each.event), each) for each in memories):
            yield Link(_id(earlier), _id(later), LinkKind.NARRATIVE)


def _chains(keyed: Iterable[tuple[object, Memory]]) -> Iterator[tuple[Memory, Memory]]:
    """Each memory with the next one that has the same key. All pairs would hide the picture."""
    groups = defaultdict(list)
    for key, memory in keyed:
        groups[key].append(memory)
    for group in groups.values():
        yield from pairwise(sorted(group, key=lambda each: (each.created_at, each.id)))


def _similar(mnemo: Mnemo, memories: Sequence[Memory]) -> Iterator[tuple[Memory, Memory]]:
    vectors = embeddings.vectors_of(mnemo, [each.id for each in memories]) if memories else None
    if vectors is None:
        return
    for memory, similarities in zip(memories, vectors @ vectors.T, strict=True):
        # One of the nearest is the memory itself.
        for place in similarities.argsort()[-_NEAREST - 1 :]:
            if similarities[place] >= _SAME_TOPIC:
                yield memory, memories[place]
