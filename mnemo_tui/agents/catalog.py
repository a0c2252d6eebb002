"""The list of the coding agents."""

from pathlib import Path

from mnemo_tui.agents.base import Agent
from mnemo_tui.agents.claude import Claude
from mnemo_tui.agents.codex import Codex
from mnemo_tui.agents.cursor import Cursor
from mnemo_tui.agents.gemini import Gemini
from mnemo_tui.agents.opencode import Opencode
from mnemo_tui.core.errors import InvalidError

AGENTS: tuple[Agent, ...] = (Claude(), Codex(), Gemini(), Cursor(), Opencode())
"""Later agents imitate earlier ones, so whoever tells them apart by their signs goes backwards."""

NAMES = tuple(agent.name for agent in AGENTS)


def named(name: str) -> Agent:
    if name.lower() not in NAMES:
        raise InvalidError(f"unknown agent {name[:40]!r}; use one of: {', '.join(NAMES)}")
    return AGENTS[NAMES.index(name.lower())]


def language_model(name: str) -> Agent:
    """The agent of this name, if it can serve as the optional language model."""
    able = {agent.name: agent for agent in AGENTS if agent.is_language_model}
    if name.lower() not in able:
        raise InvalidError(f"llm.agent must be {' or '.join(able)}, not {name[:40]!r}")
    return able[name.lower()]


def user_instruction_files() -> list[Path]:
    """List the user-level instruction files of every agent, present or not."""
    return [path for agent in AGENTS for path in agent.user_instructions]
