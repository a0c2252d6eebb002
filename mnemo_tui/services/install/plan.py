"""Working out what an install or an uninstall would change, and what it leaves to the user."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from mnemo_tui.agents import catalog, instructions, server_entry
from mnemo_tui.agents.base import Agent
from mnemo_tui.agents.config import AgentConfig
from mnemo_tui.core.errors import MnemoError, NotFoundError, RefusedError, describe
from mnemo_tui.core.filesync.link import FileState
from mnemo_tui.core.model.install_plan import InstallAction, Part, PartKind, Plan, Step
from mnemo_tui.services import filesync, projects
from mnemo_tui.services.context import Mnemo
from mnemo_tui.services.filesync import skills
from mnemo_tui.services.install import configs, overlaps
from mnemo_tui.store import installs

NO_RECORD = (
    "This store has no record of that install, so its memory blocks and skills stay; "
    "delete them by hand."
)


def plan_install(
    mnemo: Mnemo, names: Sequence[str] = (), project: bool = False, tools: str | None = None
) -> Plan:
    """Plan an install for the agents named, or else for all that are on this machine."""
    agents, root = _chosen(names), _root(mnemo) if project else None
    recorded = installed_parts(mnemo)
    wanted = _wanted(mnemo, agents, root, recorded)
    steps = {part: _step(mnemo, part, tools) for part in wanted}
    notes = tuple(_notes_for_user(agents, list(steps.values())))
    usable = [part for part, step in steps.items() if step.action is not InstallAction.SKIP]
    moved = [each for each in recorded if _has_moved(each, usable)]
    staying = [each for each in recorded if each not in moved]
    further = [each.step(InstallAction.REMOVE) for each in moved]
    further += overlaps.mending_steps(mnemo, staying, [*staying, *usable])
    steps |= {each.part: each for each in further}
    return Plan(tuple(steps.values()), notes, tools=tools)


def plan_removal(mnemo: Mnemo, names: Sequence[str] = (), project: bool = False) -> Plan:
    """Plan to remove all that was installed, unless narrowed to some agents or to this project."""
    agents = {catalog.named(name).name for name in names or catalog.NAMES}
    root = _root(mnemo) if project else None
    recorded = installed_parts(mnemo)
    unrecorded = list(_unrecorded(mnemo, recorded, root))
    found = [*recorded, *unrecorded]
    going = [each for each in found if each.agent in agents and root in (None, each.project)]
    staying = {each.path.resolve() for each in recorded if each not in going}
    steps = (
        each.step(InstallAction.KEEP if each.path.resolve() in staying else InstallAction.REMOVE)
        for each in going
    )
    left = (NO_RECORD,) if set(going) & set(unrecorded) else ()
    return Plan(tuple(steps), left, removing=True)


def skill_folders(mnemo: Mnemo, project: bool) -> list[Path]:
    """Where the agents that are connected, or else present, look for skills."""
    connected = list(dict.fromkeys(each.agent for each in installed_parts(mnemo)))
    root = _root(mnemo) if project else None
    return list(dict.fromkeys(each.places(root).skills for each in _chosen(connected)))


def installed_parts(mnemo: Mnemo) -> list[Part]:
    return installs.parts(mnemo.db) if _has_store(mnemo) else []


def _has_moved(part: Part, wanted: Sequence[Part]) -> bool:
    """Tell whether the part is a block that its agent is to get from another file instead."""
    # A user-level file that the agent does not read here is that of another of its profiles.
    is_read = part.project or part.path in catalog.named(part.agent).user_instructions
    return bool(is_read and part.kind is PartKind.BLOCK) and any(
        replace(each, path=part.path) == part and each.path.resolve() != part.path.resolve()
        for each in wanted
    )


def _unrecorded(mnemo: Mnemo, recorded: list[Part], root: Path | None) -> Iterator[Part]:
    """Entries that lead to this store though it has no record: it was wiped, or a project moved."""
    known = {each.path.resolve() for each in recorded}
    for agent in catalog.AGENTS:
        for part in _config_parts(agent, root):
            if (
                part.path.resolve() not in known
                and _step(mnemo, part, None).action is not InstallAction.SKIP
                and configs.needed(mnemo, part, upgrade=False) is InstallAction.KEEP
            ):
                yield part


def _needed(mnemo: Mnemo, part: Part, tools: str | None) -> InstallAction:
    """What installing the part would take now."""
    if part.kind.is_config:
        return configs.needed(mnemo, part, tools)
    if not (_has_store(mnemo) and filesync.is_linked(mnemo, part.path)):
        return InstallAction.ADD
    [report] = filesync.links(mnemo, [part.path])
    return InstallAction.UPDATE if report.state is FileState.HELD else InstallAction.KEEP


def _has_store(mnemo: Mnemo) -> bool:
    """Tell whether the store exists, since a dry run must not create one."""
    return mnemo.paths.database.exists()


def _chosen(names: Sequence[str]) -> list[Agent]:
    if names:
        return [catalog.named(name) for name in dict.fromkeys(map(str.lower, names))]
    if present := [each for each in catalog.AGENTS if each.is_present]:
        return present
    raise NotFoundError(
        f"no agent was found on this machine; name one or more of: {', '.join(catalog.NAMES)}"
    )


def _root(mnemo: Mnemo) -> Path:
    name = projects.current(mnemo) if not mnemo.checkout and _has_store(mnemo) else None
    enclosing = projects.folder_of(mnemo, name) if name else None
    root = mnemo.checkout.root if mnemo.checkout else enclosing or mnemo.cwd.resolve()
    if root == Path.home().resolve():
        raise RefusedError("the home folder is no project; leave out --project, or go into one")
    return root


def _block_files(agents: list[Agent], root: Path | None) -> dict[str, Path]:
    chosen: dict[str, Path] = {}
    in_order = (each for each in catalog.AGENTS if each in agents)
    for agent in sorted(in_order, key=lambda each: each.shares_block_file):
        planned = list(chosen.values())
        if root:
            target = instructions.project_target(agent, root, planned)
        else:
            target = instructions.user_target(agent, planned)
        if target:
            chosen[agent.name] = target
    return chosen


def _wanted(
    mnemo: Mnemo, agents: list[Agent], root: Path | None, recorded: list[Part]
) -> Iterator[Part]:
    blocks = _block_files(agents, root)
    for agent in agents:
        for part in _config_parts(agent, root):
            if not overlaps.repeats_hooks(part, recorded):
                yield part
        if folder := overlaps.skills_folder(agent, root, recorded):
            for name in skills.available(mnemo):
                yield Part(agent.name, root, PartKind.SKILL, skills.copy_path(name, folder))
        if agent.name in blocks:
            yield Part(agent.name, root, PartKind.BLOCK, blocks[agent.name])


def _config_parts(agent: Agent, root: Path | None) -> Iterator[Part]:
    yield Part(agent.name, root, PartKind.SERVER, configs.server_file(agent, root))
    yield Part(agent.name, root, PartKind.HOOKS, agent.places(root).hooks)


def _step(mnemo: Mnemo, part: Part, tools: str | None) -> Step:
    try:
        if part.project and not part.path.resolve().is_relative_to(part.project):
            raise RefusedError(f"{part.path} leads out of the project, so it was left as it is")
        return part.step(_needed(mnemo, part, tools))
    except (MnemoError, OSError) as error:
        return part.step(InstallAction.SKIP, describe(error))


def _notes_for_user(agents: list[Agent], steps: list[Step]) -> Iterator[str]:
    for agent in agents:
        own = [each for each in steps if each.agent == agent.name]
        yield from (f"{agent.title}: {note}." for note in _about(agent, own))
    if any(each.project for each in steps):
        yield "The server and hook entries hold paths of this machine: keep them out of commits."
    yield "Restart any agent that is running."


def _about(agent: Agent, steps: list[Step]) -> Iterator[str]:
    server = next(each for each in steps if each.kind is PartKind.SERVER)
    hooks = next((each for each in steps if each.kind is PartKind.HOOKS), None)
    notes = agent.install_notes
    if hooks is None:
        yield "your user-level hooks serve this project too, so it gets none of its own"
    elif notes.with_hooks:
        yield notes.with_hooks
    if hooks and _are_switched_off(agent, hooks):
        yield f"no memory arrives unasked while {agent.hooks_off_setting} is set in {hooks.path}"
    if notes.always:
        yield notes.always
    if server.project and notes.in_project:
        yield notes.in_project
    if server.action is not InstallAction.SKIP and _takes_spare_name(agent, server):
        yield f"another server is called {server_entry.NAME}, so ours is {server_entry.SPARE_NAME}"
    if any(each.kind is PartKind.BLOCK for each in steps):
        return
    if server.project:
        yield (
            "it gets no memory block, since a new instruction file would hide the present one "
            "from another agent; make AGENTS.md a link to that file and install again"
        )
    else:
        yield "it has no user-level instruction file; `mnemo install --project` adds the block"


def _are_switched_off(agent: Agent, hooks: Step) -> bool:
    if agent.hooks_off_setting is None or hooks.action is InstallAction.SKIP:
        return False
    return bool(AgentConfig.read(hooks.path).get([agent.hooks_off_setting]))


def _takes_spare_name(agent: Agent, server: Step) -> bool:
    return server_entry.name_in(AgentConfig.read(server.path), agent) == server_entry.SPARE_NAME
