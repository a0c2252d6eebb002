"""Whether what was installed is still in place, and works."""

import shutil
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from mnemo_tui.agents import catalog, instructions, plugin
from mnemo_tui.core.errors import MnemoError, describe
from mnemo_tui.core.model.install_plan import InstallAction, Part, PartKind
from mnemo_tui.services.context import Mnemo
from mnemo_tui.services.install import configs, overlaps
from mnemo_tui.services.install.plan import installed_parts


@dataclass(frozen=True)
class AgentState:
    name: str
    title: str
    present: bool
    installed: bool
    has_plugin: bool
    problems: tuple[str, ...]
    remedy: str
    """The install that mends the problems."""
    upgrade: str | None
    """What installing again would do for a connection that works."""

    @property
    def is_connected(self) -> bool:
        return self.installed or self.has_plugin

    @property
    def is_up_to_date(self) -> bool:
        return self.is_connected and not (self.problems or self.upgrade)


class _Problem(NamedTuple):
    text: str
    remedy: str


def states(mnemo: Mnemo, *, try_out: bool = False) -> list[AgentState]:
    """Say how each agent's install stands.

    With `try_out`, the hooks and servers are also started. Sync reports on linked files.
    """
    parts = [each for each in installed_parts(mnemo) if not each.project or each.project.is_dir()]
    problems = {part: fault for part in parts if (fault := _problem(mnemo, part))}
    if try_out:
        from mnemo_tui.services.install import trial

        sound = [each for each in parts if each.kind.is_config and each not in problems]
        for part, cause in trial.failures(mnemo, sound).items():
            text = f"the {part.title} in {part.path} failed when tried: {cause}"
            problems[part] = _Problem(text, f"reinstall mnemo, then run {_install(part)}")
    doubled = [each.part for each in overlaps.mending_steps(mnemo, parts, parts)]
    found = []
    for agent in catalog.AGENTS:
        own = [each for each in parts if each.agent == agent.name]
        faults = [problems[each] for each in own if each in problems]
        installed, has_plugin = any(each.kind.is_config for each in own), plugin.is_enabled(agent)
        if has_plugin and not installed and not shutil.which(plugin.PROGRAM):
            text = f"its plugin finds no {plugin.PROGRAM} on PATH"
            faults.append(_Problem(text, f"run `mnemo install {agent.name}`"))
        found.append(
            AgentState(
                agent.name,
                agent.title,
                agent.is_present,
                installed,
                has_plugin,
                problems=tuple(dict.fromkeys(each.text for each in faults)),
                remedy="; ".join(dict.fromkeys(each.remedy for each in faults)),
                upgrade=None if faults else next(_upgrades(mnemo, own, doubled), None),
            )
        )
    return found


def _install(part: Part) -> str:
    where = f" --project` in {part.project}" if part.project else "`"
    return f"`mnemo install {part.agent}{where}"


def _upgrades(mnemo: Mnemo, parts: list[Part], doubled: list[Part]) -> Iterator[str]:
    has_hooks = any(each.kind is PartKind.HOOKS for each in parts)
    for part in parts:
        if part.kind.is_config and (not has_hooks or _is_behind(mnemo, part)):
            yield f"{_install(part)} would add the hooks for tool calls and session notes"
        elif part in doubled:
            what = "protocol text" if part.kind is PartKind.BLOCK else part.title
            yield f"{_install(part)} would see to it that agents get the {what} once"


def _is_behind(mnemo: Mnemo, part: Part) -> bool:
    try:
        return configs.needed(mnemo, part) is not InstallAction.KEEP
    except (MnemoError, OSError):
        return False


def _problem(mnemo: Mnemo, part: Part) -> _Problem | None:
    try:
        text = _config_problem(mnemo, part) if part.kind.is_config else _block_problem(part)
    except (MnemoError, OSError) as error:
        text = describe(error)
    return _Problem(text, f"run {_install(part)}") if text else None


def _config_problem(mnemo: Mnemo, part: Part) -> str | None:
    return {
        InstallAction.ADD: f"{part.path} has lost mnemo's {part.title}",
        InstallAction.UPDATE: f"{part.path} names another command, store or model cache "
        f"for mnemo's {part.title}, or lacks a part",
    }.get(configs.needed(mnemo, part, upgrade=False))


def _block_problem(part: Part) -> str | None:
    if part.kind is not PartKind.BLOCK:
        return None
    agent = catalog.named(part.agent)
    if part.project and (hidden := instructions.needlessly_hidden(agent, part.path, part.project)):
        return f"{part.path} holds only mnemo's block, and hides {hidden.name}"
    shared = instructions.shared_through(agent, part.path, part.project)
    if shared != part.path and instructions.has_block(shared):
        return f"{part.path} imports {shared.name}, so the memory block is loaded twice"
    return None
