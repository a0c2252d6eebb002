"""Changing the graph. Each call is saved whole or not at all, and deleting only archives.

The audit trail gets counts and no names, since it outlives the forgetting of a project.
"""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from mnemo_tui.core.display import counted
from mnemo_tui.core.errors import InvalidError, NotFoundError, RefusedError
from mnemo_tui.core.model.choices import GLOBAL, UNRETIRED, Status
from mnemo_tui.core.model.graph import Edge, Entity, Node, observation
from mnemo_tui.core.model.limits import MAX_NAME, check_text
from mnemo_tui.core.model.project import THIS_PROJECT
from mnemo_tui.core.safety import injection
from mnemo_tui.core.safety.secrets import refuse_secrets
from mnemo_tui.services import access, projects
from mnemo_tui.services.context import Mnemo
from mnemo_tui.services.memories import admission, queries
from mnemo_tui.services.memories.gate import ChangeWriter
from mnemo_tui.store import graph as rows
from mnemo_tui.store.graph import Observed

Observations = tuple[str, Sequence[str]]
"""An entity's name and some texts."""


# A call is one transaction, and other writers wait for it.
_MOST_IN_ONE_CALL = 5000


def create_entities(mnemo: Mnemo, nodes: Sequence[Node]) -> list[Node]:
    """Add entities, and return those that are new.

    One that exists still gains its new observations.
    """
    _check_size(sum(1 + len(node.observations) for node in nodes))
    created, written = [], 0
    with ChangeWriter(mnemo, "create entities") as change:
        for node in nodes:
            known = _changeable(mnemo, node.name)
            entity = known or _new_entity(mnemo, node.name, node.kind)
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
    """Add observations, and return for each entity the texts that it did not have."""
    _check_size(sum(1 + len(texts) for _, texts in additions))
    results: list[Observations] = []
    with ChangeWriter(mnemo, "add observations") as change:
        for name, texts in additions:
            entity = _changeable(mnemo, name)
            if entity is None:
                raise NotFoundError(f"Entity with name {name} not found")
            results.append((name, _observe(change, entity, texts)))
        _count_against_rate(mnemo, sum(len(added) for _, added in results))
    return results


def create_relations(mnemo: Mnemo, edges: Sequence[Edge]) -> list[Edge]:
    """Add relations, and return those that are new."""
    _check_size(len(edges))
    created = []
    with mnemo.db.write():
        for edge in edges:
            labels = {"source": edge.source, "target": edge.target, "relation type": edge.kind}
            _check_labels(labels)
            if not _is_related(mnemo, edge):
                rows.put_relation(mnemo.db, edge, _scope_of_new_relation(mnemo, edge))
                created.append(edge)
        _audit_relations(mnemo, "create relations", len(created))
    return created


def delete_entities(mnemo: Mnemo, names: Iterable[str], *, confirm: bool = False) -> None:
    with ChangeWriter(mnemo, "delete entities") as change:
        for name in names:
            if entity := _changeable(mnemo, name):
                _check_consent(entity, confirm=confirm)
                _withdraw(change, _held(mnemo, entity))
            if rows.archive_entity(mnemo.db, name, access.own_scopes(mnemo)):
                change.record()


def delete_observations(
    mnemo: Mnemo, deletions: Iterable[Observations], *, confirm: bool = False
) -> None:
    with ChangeWriter(mnemo, "delete observations") as change:
        for name, texts in deletions:
            entity, unwanted = _changeable(mnemo, name), set(texts)
            if entity is None:
                continue
            if doomed := [each for each in _held(mnemo, entity) if each.text in unwanted]:
                _check_consent(entity, confirm=confirm)
                _withdraw(change, doomed)


def delete_relations(mnemo: Mnemo, edges: Iterable[Edge]) -> None:
    with mnemo.db.write():
        doomed = [edge for edge in dict.fromkeys(edges) if _is_related(mnemo, edge)]
        for edge in doomed:
            _changeable(mnemo, edge.source)
            rows.archive_relation(mnemo.db, edge)
        _audit_relations(mnemo, "delete relations", len(doomed))


def _audit_relations(mnemo: Mnemo, action: str, count: int) -> None:
    if count:
        ChangeWriter(mnemo, action, counted(count, "relation")).record()


def _count_against_rate(mnemo: Mnemo, written: int) -> None:
    """Count a call's new memories against the rate limit.

    This comes after the call, so that one large call passes. One that adds no memory always does.
    """
    if written:
        admission.count_against_rate(mnemo, written)


def _held(mnemo: Mnemo, entity: Entity) -> list[Observed]:
    """The observations that the entity shows, and those that wait for review."""
    visible = access.recallable(mnemo, include_private=False)
    among = replace(visible, statuses=UNRETIRED)
    return rows.observed(mnemo.db, among, [entity.name])


def _observe(change: ChangeWriter, entity: Entity, texts: Iterable[str]) -> list[str]:
    """Add the observations that an entity lacks, and return them.

    Observations must come back as written, so no near-duplicate stands in for one.
    """
    mnemo = change.mnemo
    held = {each.text for each in _held(mnemo, entity)}
    added = [text for text in dict.fromkeys(texts) if text not in held]
    for text in added:
        rows.observe(mnemo.db, entity.name, change.create(observation(entity, text)).id)
    return added


def _withdraw(change: ChangeWriter, observations: list[Observed]) -> None:
    """Archive them, except that one which another entity shares only leaves this entity."""
    mnemo = change.mnemo
    for each in observations:
        owners = rows.entities_of(mnemo.db, each.memory_id)
        if any(owner.name != each.entity and not owner.archived for owner in owners):
            rows.unobserve(mnemo.db, each.entity, each.memory_id)
            change.record()
        else:
            (memory,) = queries.load(mnemo, [each.memory_id])
            change.update(memory, status=Status.ARCHIVED)


def _changeable(mnemo: Mnemo, name: str) -> Entity | None:
    """The entity of that name, if there is one. Another project's is refused."""
    entity = _live(mnemo, name)
    if entity:
        _check_entity(mnemo, entity)
    return entity


def _is_related(mnemo: Mnemo, edge: Edge) -> bool:
    """Whether the relation exists. Another project's is refused."""
    relation = rows.relation(mnemo.db, edge)
    if relation is None or relation.archived:
        return False
    _check_reach(mnemo, [relation.scope], f"the relation from {edge.source!r} to {edge.target!r}")
    return True


def _new_entity(mnemo: Mnemo, name: str, kind: str) -> Entity:
    """Check a new entity and give it its scope."""
    _check_labels({"entity name": name, "entity type": kind})
    entity = Entity(name, kind, GLOBAL)
    _check_entity(mnemo, entity)
    if entity.belongs_everywhere:
        return entity
    return Entity(name, kind, access.scope_to_write(mnemo, THIS_PROJECT))


def _scope_of_new_relation(mnemo: Mnemo, edge: Edge) -> str:
    """Choose a new relation's scope.

    A relation may lead to another project's entity, but not start from one.
    """
    ends = _changeable(mnemo, edge.source), _live(mnemo, edge.target)
    is_global = all(end and end.scope == GLOBAL for end in ends)
    return GLOBAL if is_global else access.scope_to_write(mnemo, THIS_PROJECT)


def _check_labels(labels: dict[str, str]) -> None:
    for what, label in labels.items():
        check_text(label, what, MAX_NAME)
        refuse_secrets(label)
        injection.refuse_steering(f"the {what}", label)


def _check_size(items: int) -> None:
    if items > _MOST_IN_ONE_CALL:
        raise InvalidError(
            f"one call can take {_MOST_IN_ONE_CALL:,} items and this has {items:,}; "
            "split it, or use `mnemo import`"
        )


def _check_consent(entity: Entity, *, confirm: bool) -> None:
    if entity.is_public and not confirm:
        raise RefusedError(
            f"nothing was deleted: every project shares {entity.name!r}; "
            "ask the user, then call again with confirm set to true"
        )


def _live(mnemo: Mnemo, name: str) -> Entity | None:
    entity = rows.entity(mnemo.db, name)
    return entity if entity and not entity.archived else None


def _check_entity(mnemo: Mnemo, entity: Entity) -> None:
    # An imported graph is all global, so there only its name ties an entity to a project.
    namesakes = (each.name for each in projects.all_projects(mnemo) if entity.stands_for(each.name))
    owners = [entity.scope] if entity.scope != GLOBAL else list(namesakes)
    _check_reach(mnemo, owners, f"the entity {entity.name!r}")


def _check_reach(mnemo: Mnemo, owners: list[str], what: str) -> None:
    if owners and not any(access.can_reach(mnemo, owner) for owner in owners):
        raise RefusedError(
            f"nothing was changed: {what} belongs to another project; "
            "leave it alone, or use another name"
        )
