"""What an actor may read and where it may write. The person at the terminal can do anything."""

from dataclasses import replace
from pathlib import Path

from mnemo_tui.core.errors import RefusedError
from mnemo_tui.core.model.choices import GLOBAL, Privacy, Status
from mnemo_tui.core.model.memory import Memory
from mnemo_tui.core.model.project import ALL_SCOPES, THIS_PROJECT, Project, check_name
from mnemo_tui.core.model.selection import Selection
from mnemo_tui.services import projects
from mnemo_tui.services.context import Mnemo
from mnemo_tui.store import projects as project_rows

TRUST_FLOOR = 0.3


def own_scopes(mnemo: Mnemo) -> tuple[str, ...]:
    """The current project if there is one, any that has it as a submodule, then global."""
    return (*projects.enclosing(mnemo), GLOBAL)


def in_sight_of(mnemo: Mnemo, scope: str) -> Selection:
    """The memories that are read together with one in this scope."""
    scopes = own_scopes(mnemo) if scope == GLOBAL else (scope, GLOBAL)
    return Selection(scopes=scopes, unexpired_at=mnemo.now())


def scopes_to_read(mnemo: Mnemo, requested: str | None = None) -> tuple[str, ...] | None:
    """Resolve `global`, `project`, `all`, a project's name or nothing. None means every scope."""
    keyword = (requested or "").lower()
    if keyword == ALL_SCOPES and not mnemo.actor.is_agent:
        return None
    own = own_scopes(mnemo)
    if not requested or keyword == ALL_SCOPES:
        return own
    scope = {GLOBAL: GLOBAL, THIS_PROJECT: own[0]}.get(keyword, requested)
    if scope not in own:
        check_reach(mnemo, scope)
        projects.require(mnemo, scope)
    return (scope,)


def scope_to_write(mnemo: Mnemo, requested: str) -> str:
    """Resolve a scope inside a write transaction, creating the project if it is new."""
    if requested.lower() == GLOBAL:
        return GLOBAL
    if requested.lower() == THIS_PROJECT:
        return projects.register(mnemo) or GLOBAL
    check_reach(mnemo, requested)
    if not project_rows.scope_exists(mnemo.db, requested):
        check_name(requested)
        if requested == projects.current(mnemo):
            projects.register(mnemo)
        else:
            project_rows.save(mnemo.db, Project(requested))
    return requested


def can_reach(mnemo: Mnemo, scope: str) -> bool:
    return not mnemo.actor.is_agent or scope == GLOBAL or scope in own_scopes(mnemo)


def check_reach(mnemo: Mnemo, scope: str) -> None:
    if not can_reach(mnemo, scope):
        own = ", ".join(own_scopes(mnemo))
        raise RefusedError(f"{scope[:60]!r} is not this project; an agent here can use: {own}")


def recallable(
    mnemo: Mnemo, scope: str | None = None, *, include_private: bool = True
) -> Selection:
    """The memories that may reach an agent. Private ones do so only when it asks."""
    selection = Selection(
        scopes=scopes_to_read(mnemo, scope), min_trust=TRUST_FLOOR, unexpired_at=mnemo.now()
    )
    if include_private:
        return selection
    privacies = tuple(set(Privacy) - {Privacy.PRIVATE})
    return replace(selection, privacies=privacies, folders=_folders_here(mnemo))


def _folders_here(mnemo: Mnemo) -> tuple[str, ...]:
    """The working folder and those above it, short of the home folder, which holds everything."""
    here, home = mnemo.cwd.resolve(), Path.home().resolve()
    return (str(here), *(str(each) for each in here.parents if not home.is_relative_to(each)))


def check_visible(mnemo: Mnemo, memory: Memory) -> None:
    """Refuse a memory that an agent asks for by id but may not see."""
    if not mnemo.actor.is_agent:
        return
    if not can_reach(mnemo, memory.scope):
        raise RefusedError(
            f"memory {memory.id} belongs to another project; ask the user to change it"
        )
    if memory.status is Status.PENDING_REVIEW:
        raise RefusedError(f"memory {memory.id} is waiting for the user's review (`mnemo review`)")
