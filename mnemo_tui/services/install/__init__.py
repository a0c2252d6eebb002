"""Connecting agents to mnemo, and giving their files back. docs/agents.md lists what is written."""

from collections.abc import Collection

from mnemo_tui.agents import backups
from mnemo_tui.services.context import Mnemo
from mnemo_tui.services.install.apply import apply_plan
from mnemo_tui.services.install.plan import plan_install, plan_removal, skill_folders
from mnemo_tui.services.install.status import AgentState, states

__all__ = [
    "AgentState",
    "apply_plan",
    "erase_backups",
    "plan_install",
    "plan_removal",
    "skill_folders",
    "states",
]


def erase_backups(mnemo: Mnemo, texts: Collection[str]) -> None:
    """For forgetting: drop our copies of instruction files that hold any of these texts."""
    backups.discard_quoting(mnemo.paths, texts)
