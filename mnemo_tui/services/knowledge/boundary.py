"""What an agent may do to the graph: the limits of its project, and what a name may hold."""

from mnemo_tui.core import injection
from mnemo_tui.core.errors import InvalidError, RefusedError
from mnemo_tui.core.graph import Edge, Entity
from mnemo_tui.core.limits import MAX_NAME, check_text
from mnemo_tui.core.memory import GLOBAL
from mnemo_tui.core.project import THIS_PROJECT
from mnemo_tui.core.secrets import refuse_secrets
from mnemo_tui.services import access, projects
from mnemo_tui.services.context import Mnemo
from mnemo_tui.store import graph as rows

# A call is one transaction, and other writers wait for it.
_MOST_IN_ONE_CALL = 5000


def changeable(mnemo: Mnemo, name: str) -> Entity | None:
    """The entity of that name, if there is one. Another project's is refused."""
    entity = _live(mnemo, name)
    if entity:
        _check_entity(mnemo, entity)
    return entity


def is_related(mnemo: Mnemo, edge: Edge) -> bool:
    """Whether the relation exists. Another project's is refused."""
    relation = rows.relation(mnemo.db, edge)
    if relation is None or relation.archived:
        return False
    _check_reach(mnemo, [relation.scope], f"the relation from {edge.source!r} to {edge.target!r}")
    return True


def new_entity(mnemo: Mnemo, name: str, kind: str) -> Entity:
    """Check a new entity and give it its scope."""
    check_labels({"entity name": name, "entity type": kind})
    entity = Entity(name, kind, GLOBAL)
    _check_entity(mnemo, entity)
    if entity.belongs_everywhere:
        return entity
    return Entity(name, kind, access.scope_to_write(mnemo, THIS_PROJECT))


def scope_of_new_relation(mnemo: Mnemo, edge: Edge) -> str:
    """A relation may lead to another project's entity, but not start from one."""
    ends = changeable(mnemo, edge.source), _live(mnemo, edge.target)
    is_global = all(end and end.scope == GLOBAL for end in ends)
    return GLOBAL if is_global else access.scope_to_write(mnemo, THIS_PROJECT)


def check_labels(labels: dict[str, str]) -> None:
    """Names and types reach other agents with no review between, so they cannot wait for one."""
    for what, label in labels.items():
        check_text(label, what, MAX_NAME)
        refuse_secrets(label)
        if reason := injection.suspicion(label):
            raise RefusedError(f"the {what} was refused: {reason}")


def check_size(items: int) -> None:
    if items > _MOST_IN_ONE_CALL:
        raise InvalidError(
            f"one call can take {_MOST_IN_ONE_CALL:,} items and this has {items:,}; "
            "split it, or use `mnemo import`"
        )


def check_consent(entity: Entity, *, confirm: bool) -> None:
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
