"""Whether what was installed is still in place."""

from dataclasses import dataclass

from mnemo_tui.agents import catalog
from mnemo_tui.core.errors import MnemoError, describe
from mnemo_tui.core.model.install_plan import InstallAction, Part
from mnemo_tui.services.context import Mnemo
from mnemo_tui.services.install import configs
from mnemo_tui.services.install.plan import installed_parts


@dataclass(frozen=True)
class AgentState:
    name: str
    title: str
    present: bool
    installed: bool
    problems: tuple[str, ...]


def states(mnemo: Mnemo) -> list[AgentState]:
    """Blocks and skills are linked files, on which sync reports."""
    configured = [
        each
        for each in installed_parts(mnemo)
        if each.kind.is_config and (each.project is None or each.project.is_dir())
    ]
    found = []
    for agent in catalog.AGENTS:
        own = [each for each in configured if each.agent == agent.name]
        problems = dict.fromkeys(filter(None, (_problem(mnemo, part) for part in own)))
        found.append(
            AgentState(agent.name, agent.title, agent.is_present, bool(own), tuple(problems))
        )
    return found


def _problem(mnemo: Mnemo, part: Part) -> str | None:
    try:
        action = configs.needed(mnemo, part)
    except (MnemoError, OSError) as error:
        return describe(error)
    return {
        InstallAction.ADD: f"{part.path} has lost mnemo's {part.title}",
        InstallAction.UPDATE: f"{part.path} names another command, store or model cache "
        f"for mnemo's {part.title}, or lacks a part",
    }.get(action)
