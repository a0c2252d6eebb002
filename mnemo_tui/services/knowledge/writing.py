"""Changing the graph. Each call is saved whole or not at all, and deleting only archives.

The audit trail gets counts and no names, since it outlives the forgetting of a project.
"""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from mnemo_tui.core.display import counted
from mnemo_tui.core.errors import NotFoundError
from mnemo_tui.core.graph import Edge, Entity, Node, observation
from mnemo_tui.core.memory import UNRETIRED, Status
from mnemo_tui.services import access, admission, browse
from mnemo_tui.services.context import Mnemo
from mnemo_tui.services.gate import Change
from mnemo_tui.services.knowledge import boundary
from mnemo_tui.store import graph as rows
from mnemo_tui.store.graph import Observed

Observations = tuple[str, Sequence[str]]
"""An entity's name and some texts."""


def create_entities(mnemo: Mnemo, nodes: Sequence[Node]) -> list[Node]:
    """Return those that are new. One that exists still gains its new observations."""
    boundary.check_size(sum(1 + len(node.observations) for node in nodes))
    created, written = [], 0
    with Change(mnemo, "create entities") as change:
        for node in nodes:
            known = boundary.changeable(mnemo, node.name)
            entity = known or boundary.new_entity(mnemo, node.name, node.kind)
            if not known:
                rows.put_entity(mnemo.db, entity)
                change.record()
            added = _observe(change, entity, node.observations)
            written += len(added)
            if not known:
                created.append(replace(node, observations=tuple(added)))
        _count_against_rate(mnemo, written)
    return created


def add_observations(mnemo: Mnemo, additions: Sequence[Observations]) -> list[Observations]:
    """Return, for each entity, the texts that it did not have."""
    boundary.check_size(sum(1 + len(texts) for _, texts in additions))
    results: list[Observations] = []
    with Change(mnemo, "add observations") as change:
        for name, texts in additions:
            entity = boundary.changeable(mnemo, name)
            if entity is None:
                raise NotFoundError(f"Entity with name {name} not found")
            results.append((name, _observe(change, entity, texts)))
        _count_against_rate(mnemo, sum(len(added) for _, added in results))
    return results


def create_relations(mnemo: Mnemo, edges: Sequence[Edge]) -> list[Edge]:
    """Return those that are new."""
    boundary.check_size(len(edges))
    created = []
    with mnemo.db.write():
        for edge in edges:
            labels = {"source": edge.source, "target": edge.target, "relation type": edge.kind}
            boundary.check_labels(labels)
            if not boundary.is_related(mnemo, edge):
                rows.put_relation(mnemo.db, edge, boundary.scope_of_new_relation(mnemo, edge))
                created.append(edge)
        _audit_relations(mnemo, "create relations", len(created))
    return created


def delete_entities(mnemo: Mnemo, names: Iterable[str], *, confirm: bool = False) -> None:
    with Change(mnemo, "delete entities") as change:
        for name in names:
            if entity := boundary.changeable(mnemo, name):
                boundary.check_consent(entity, confirm=confirm)
                _withdraw(change, _held(mnemo, entity))
            if rows.archive_entity(mnemo.db, name, access.own_scopes(mnemo)):
                change.record()


def delete_observations(
    mnemo: Mnemo, deletions: Iterable[Observations], *, confirm: bool = False
) -> None:
    with Change(mnemo, "delete observations") as change:
        for name, texts in deletions:
            entity, unwanted = boundary.changeable(mnemo, name), set(texts)
            if entity is None:
                continue
            if doomed := [each for each in _held(mnemo, entity) if each.text in unwanted]:
                boundary.check_consent(entity, confirm=confirm)
                _withdraw(change, doomed)


def delete_relations(mnemo: Mnemo, edges: Iterable[Edge]) -> None:
    with mnemo.db.write():
        doomed = [edge for edge in dict.fromkeys(edges) if boundary.is_related(mnemo, edge)]
        for edge in doomed:
            boundary.changeable(mnemo, edge.source)
            rows.archive_relation(mnemo.db, edge)
        _audit_relations(mnemo, "delete relations", len(doomed))


def _audit_relations(mnemo: Mnemo, action: str, count: int) -> None:
    if count:
        Change(mnemo, action, counted(count, "relation")).record()


def _count_against_rate(mnemo: Mnemo, written: int) -> None:
    """After the call, so that one large call passes. One that adds no memory always does."""
    if written:
        admission.count_against_rate(mnemo, written)


def _held(mnemo: Mnemo, entity: Entity) -> list[Observed]:
    """The observations that the entity shows, and those that wait for review."""
    visible = access.recallable(mnemo, unasked=True)
    among = replace(visible, statuses=UNRETIRED)
    return rows.observed(mnemo.db, among, [entity.name])


def _observe(change: Change, entity: Entity, texts: Iterable[str]) -> list[str]:
    """Observations must come back as written, so no near-duplicate stands in for one."""
    mnemo = change.mnemo
    held = {each.text for each in _held(mnemo, entity)}
    added = [text for text in dict.fromkeys(texts) if text not in held]
    for text in added:
        rows.observe(mnemo.db, entity.name, change.create(observation(entity, text)).id)
    return added


def _withdraw(change: Change, observations: list[Observed]) -> None:
    """Archive them, except that one which another entity shares only leaves this entity."""
    mnemo = change.mnemo
    for each in observations:
        owners = rows.entities_of(mnemo.db, each.memory_id)
        if any(owner.name != each.entity and not owner.archived for owner in owners):
            rows.unobserve(mnemo.db, each.entity, each.memory_id)
            change.record()
        else:
            (memory,) = browse.load(mnemo, [each.memory_id])
            change.update(memory, status=Status.ARCHIVED)
