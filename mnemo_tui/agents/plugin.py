"""mnemo's plugin beside `mnemo install`. Where both are present, the plugin gives way."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from mnemo_tui.agents import hook_entries, server_entry
from mnemo_tui.agents.base import Agent
from mnemo_tui.agents.config import AgentConfig
from mnemo_tui.core.errors import MnemoError
from mnemo_tui.files import packaged

PROGRAM = "mnemo-tui"
"""What the plugin looks for on PATH, where `mnemo` may be the npm package."""


def is_enabled(agent: Agent) -> bool:
    return any(
        all((folder / name).is_dir() for name in packaged.skill_names())
        for folder in agent.plugin_skill_folders()
    )


def hook_gives_way(agent: Agent, event: str, root: Path) -> bool:
    """Tell whether the agent's own config, for the user or this project, sends us the event too."""
    with suppress(MnemoError):
        configs = _configs([agent.user.hooks, agent.places(root).hooks])
        return any(hook_entries.answers(config, event) for config in configs)
    return False


def server_gives_way(agent: Agent, root: Path) -> bool:
    """Tell whether the agent's own config, for the user or this project, starts our server too."""
    with suppress(MnemoError):
        configs = _configs([*agent.user.servers, *agent.places(root).servers])
        return any(server_entry.installed(config, agent) for config in configs)
    return False


def _configs(paths: list[Path]) -> Iterator[AgentConfig]:
    """Read those of the configs that mention us. One that cannot be read starts nothing."""
    for path in paths:
        with suppress(OSError, MnemoError):
            if b"mnemo" in (data := path.read_bytes()):
                yield AgentConfig(path, data)
