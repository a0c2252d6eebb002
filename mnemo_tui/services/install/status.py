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
    upgrade: str | None
    """What installing again would add to a connection that works."""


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
        behind = [] if problems else [each for each in own if _is_behind(mnemo, each)]
        found.append(
            AgentState(
                agent.name,
                agent.title,
                agent.is_present,
                installed=bool(own),
                problems=tuple(problems),
                upgrade=_upgrade(behind[0]) if behind else None,
            )
        )
    return found


def _is_behind(mnemo: Mnemo, part: Part) -> bool:
    try:
        return configs.needed(mnemo, part) is not InstallAction.KEEP
    except (MnemoError, OSError):
        return False


def _upgrade(part: Part) -> str:
    where = f" --project` in {part.project}" if part.project else "`"
    return (
        f"`mnemo install {part.agent}{where} would add the hooks for tool calls and session notes"
    )


def _problem(mnemo: Mnemo, part: Part) -> str | None:
    try:
        action = configs.needed(mnemo, part, upgrade=False)
    except (MnemoError, OSError) as error:
        return describe(error)
    return {
        InstallAction.ADD: f"{part.path} has lost mnemo's {part.title}",
        InstallAction.UPDATE: f"{part.path} names another command, store or model cache "
        f"for mnemo's {part.title}, or lacks a part",
    }.get(action)
