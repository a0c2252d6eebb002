"""Working out what an install or an uninstall would change. Nothing here writes."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from mnemo_tui.agents import catalog, instructions
from mnemo_tui.agents.catalog import Agent
from mnemo_tui.core.errors import MnemoError, NotFoundError, RefusedError, describe
from mnemo_tui.core.links import FileState
from mnemo_tui.core.setup import Action, Kind, Part, Plan, Step
from mnemo_tui.services import projects, skills, sync
from mnemo_tui.services.context import Mnemo
from mnemo_tui.services.install import configs, notes
from mnemo_tui.store import installs

# Those that read only one file choose first, so that the others can share it.
_CHOOSING_ORDER = ("codex", "gemini", "cursor", "claude", "opencode")


def plan(
    mnemo: Mnemo, names: Sequence[str] = (), project: bool = False, tools: str | None = None
) -> Plan:
    """For the agents named, or else for all that are on this machine."""
    agents, root = _chosen(names), _root(mnemo) if project else None
    parts, recorded = _wanted(mnemo, agents, root), installed_parts(mnemo)
    steps = [_step(mnemo, each, tools) for each in parts if not _repeats(each, recorded)]
    usable = [each.part for each in steps if each.action is not Action.SKIP]
    doubled = [
        Step(**vars(each), action=Action.REMOVE) for each in recorded if _repeats(each, usable)
    ]
    return Plan((*steps, *doubled), tuple(notes.left_to_user(agents, steps)), tools=tools)


def plan_removal(mnemo: Mnemo, names: Sequence[str] = (), project: bool = False) -> Plan:
    """All that was installed, unless narrowed to some agents or to this project."""
    agents = {catalog.named(name).name for name in names or catalog.NAMES}
    root = _root(mnemo) if project else None
    recorded = installed_parts(mnemo)
    unrecorded = list(_unrecorded(mnemo, recorded, root))
    found = [*recorded, *unrecorded]
    going = [each for each in found if each.agent in agents and root in (None, each.project)]
    staying = {each.path.resolve() for each in recorded if each not in going}
    steps = (
        Step(**vars(each), action=Action.KEEP if each.path.resolve() in staying else Action.REMOVE)
        for each in going
    )
    left = (notes.NO_RECORD,) if set(going) & set(unrecorded) else ()
    return Plan(tuple(steps), left, removing=True)


def skill_folders(mnemo: Mnemo, project: bool) -> list[Path]:
    """Where the agents that are connected, or else present, look for skills."""
    connected = list(dict.fromkeys(each.agent for each in installed_parts(mnemo)))
    root = _root(mnemo) if project else None
    return list(dict.fromkeys(_skills(each, root) for each in _chosen(connected)))


def installed_parts(mnemo: Mnemo) -> list[Part]:
    return installs.parts(mnemo.db) if _has_store(mnemo) else []


def _repeats(part: Part, others: Sequence[Part]) -> bool:
    """A project's hooks, where the user's are among `others` and the agent would run both."""
    if not (part.project and part.kind is Kind.HOOKS and catalog.named(part.agent).repeats_hooks):
        return False
    return (part.agent, None, Kind.HOOKS) in ((o.agent, o.project, o.kind) for o in others)


def _unrecorded(mnemo: Mnemo, recorded: list[Part], root: Path | None) -> Iterator[Part]:
    """Entries that lead to this store though it has no record: it was wiped, or a project moved."""
    known = {each.path.resolve() for each in recorded}
    for agent in catalog.all_agents():
        for part in _config_parts(agent, root):
            if part.path.resolve() not in known and _step(mnemo, part, None).action is Action.KEEP:
                yield part


def _needed(mnemo: Mnemo, part: Part, tools: str | None) -> Action:
    """What installing the part would take now."""
    if part.kind.is_config:
        return configs.needed(mnemo, part, tools)
    if not (_has_store(mnemo) and sync.is_linked(mnemo, part.path)):
        return Action.ADD
    [report] = sync.links(mnemo, [part.path])
    return Action.UPDATE if report.state is FileState.HELD else Action.KEEP


def _has_store(mnemo: Mnemo) -> bool:
    """A dry run must not create one."""
    return mnemo.paths.database.exists()


def _chosen(names: Sequence[str]) -> list[Agent]:
    if names:
        return [catalog.named(name) for name in dict.fromkeys(map(str.lower, names))]
    if present := [each for each in catalog.all_agents() if each.is_present]:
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
    for agent in sorted(agents, key=lambda each: _CHOOSING_ORDER.index(each.name)):
        planned = list(chosen.values())
        if root:
            target = instructions.project_target(agent, root, planned)
        else:
            target = instructions.user_target(agent, planned)
        if target:
            chosen[agent.name] = target
    return chosen


def _wanted(mnemo: Mnemo, agents: list[Agent], root: Path | None) -> Iterator[Part]:
    blocks = _block_files(agents, root)
    for agent in agents:
        yield from _config_parts(agent, root)
        for name in skills.available(mnemo):
            yield Part(agent.name, root, Kind.SKILL, skills.copy_path(name, _skills(agent, root)))
        if agent.name in blocks:
            yield Part(agent.name, root, Kind.BLOCK, blocks[agent.name])


def _config_parts(agent: Agent, root: Path | None) -> Iterator[Part]:
    places, base = (agent.project, root) if root else (agent.user, Path())
    servers = [base / each for each in places.servers]
    yield Part(agent.name, root, Kind.SERVER, next(filter(Path.exists, servers), servers[0]))
    if places.hooks:
        yield Part(agent.name, root, Kind.HOOKS, base / places.hooks)


def _skills(agent: Agent, root: Path | None) -> Path:
    return root / agent.project.skills if root else agent.user.skills


def _step(mnemo: Mnemo, part: Part, tools: str | None) -> Step:
    try:
        if part.project and not part.path.resolve().is_relative_to(part.project):
            raise RefusedError(f"{part.path} leads out of the project, so it was left as it is")
        return Step(**vars(part), action=_needed(mnemo, part, tools))
    except (MnemoError, OSError) as error:
        return Step(**vars(part), action=Action.SKIP, problem=describe(error))
