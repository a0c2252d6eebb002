"""Connecting agents to mnemo, and giving their files back. docs/agents.md lists what is written."""

from collections.abc import Collection

from mnemo_tui.agents import backups
from mnemo_tui.services.context import Mnemo
from mnemo_tui.services.install.applying import apply
from mnemo_tui.services.install.inspecting import AgentState, states
from mnemo_tui.services.install.planning import plan, plan_removal, skill_folders

__all__ = [
    "AgentState",
    "apply",
    "erase_backups",
    "plan",
    "plan_removal",
    "skill_folders",
    "states",
]


def erase_backups(mnemo: Mnemo, texts: Collection[str]) -> None:
    """For forgetting: drop our copies of instruction files that hold any of these texts."""
    backups.discard_quoting(mnemo.paths, texts)
