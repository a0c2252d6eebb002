"""Keeping an agent from getting a thing twice: for the user, for a project and by the plugin.

In each function, `parts` are all that are installed or about to be.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from mnemo_tui.agents import catalog, instructions, plugin
from mnemo_tui.agents.base import Agent
from mnemo_tui.core.model.install_plan import InstallAction, Part, PartKind, Step
from mnemo_tui.services.context import Mnemo
from mnemo_tui.services.filesync import block_protocol, skills


def mending_steps(mnemo: Mnemo, recorded: Sequence[Part], parts: Sequence[Part]) -> Iterator[Step]:
    """List the changes to recorded parts after which no agent gets anything twice."""
    for part in recorded:
        if part.project and not part.project.is_dir():
            continue
        if part.kind is PartKind.SKILL:
            yield from _moving_skill(part, parts)
        elif repeats_hooks(part, parts):
            yield part.step(InstallAction.REMOVE)
        elif part.project and part.kind is PartKind.BLOCK:
            wanted = needs_protocol(mnemo, part, parts)
            if block_protocol.would_change(mnemo, part.path, wanted):
                yield part.step(InstallAction.UPDATE)


def repeats_hooks(part: Part, parts: Sequence[Part]) -> bool:
    """Tell whether the part is a project's hooks, which its agent would run beside the user's."""
    return (
        bool(part.project)
        and catalog.named(part.agent).repeats_hooks
        and any(
            each.agent == part.agent and each.kind is part.kind is PartKind.HOOKS
            for each in parts
            if not each.project
        )
    )


def needs_protocol(mnemo: Mnemo, block: Part, parts: Sequence[Part]) -> bool:
    """Tell whether a project's block serves an agent whose user-level file has no protocol text."""
    blocks = [each for each in parts if each.kind is PartKind.BLOCK]
    users_files = [each.path for each in blocks if not each.project]
    readers = {each.agent for each in blocks if each.path.resolve() == block.path.resolve()}
    own_files = (instructions.user_target(catalog.named(name), users_files) for name in readers)
    return not all(
        path and (path in users_files or block_protocol.is_carried(mnemo, path))
        for path in own_files
    )


def skills_folder(agent: Agent, root: Path | None, parts: Sequence[Part]) -> Path | None:
    """Choose where an agent's skills go, or None if it has them already.

    They stay out of a shared folder in which another agent would find them a second time.
    """
    if _has_skills(agent, root, parts):
        return None
    places, installed = agent.places(root), {each.agent for each in parts}
    would_double = any(
        other.places(root).skills == places.skills and _has_skills(other, root, parts)
        for other in catalog.AGENTS
        if other.name in installed or other.is_present
    )
    return places.unshared_skills if would_double else places.skills


def _has_skills(agent: Agent, root: Path | None, parts: Sequence[Part]) -> bool:
    """Tell whether the agent would list copies for `root` beside those that it has."""
    if not agent.prefers_own_skills and plugin.is_enabled(agent):
        return True
    folders = (agent.user.skills, agent.user.unshared_skills)
    has_users = any(each.path.parent.parent in folders for each in parts if not each.project)
    return bool(root) and has_users and not agent.has_one_skill_of_a_name


def _moving_skill(part: Part, parts: Sequence[Part]) -> Iterator[Step]:
    agent, folder = catalog.named(part.agent), part.path.parent.parent
    places, wanted = agent.places(part.project), skills_folder(agent, part.project, parts)
    # Any other folder is that of another profile of the agent.
    if folder != wanted and folder in (places.skills, places.unshared_skills):
        yield part.step(InstallAction.REMOVE)
        if wanted:
            path = skills.copy_path(part.path.parent.name, wanted)
            yield replace(part, path=path).step(InstallAction.ADD)
