"""Our entry among an agent's MCP servers."""

from typing import Any

from mnemo_tui.agents.base import HOOKS_SWITCH, Agent, Json
from mnemo_tui.agents.config import AgentConfig
from mnemo_tui.agents.launch import Launch, runs_our_server, tools_in, words_in
from mnemo_tui.core.errors import RefusedError

NAME = "mnemo"
SPARE_NAME = "mnemo-tui"
"""Used where another program, such as the npm package, is registered as `mnemo`."""


def add(
    config: AgentConfig,
    agent: Agent,
    launch: Launch,
    tools: str | None = None,
    *,
    upgrade: bool = True,
) -> None:
    """Put our server in the config.

    An entry that is there is brought up to date, and keeps what the user added to it.
    """
    keys = (*agent.server_table(config), name_in(config, agent))
    existing = config.container(keys, dict)
    words = launch.server(tools or tools_in(words_in(existing)))
    wanted = agent.server_entry(words, launch.paths.as_environment())
    if upgrade and (listed := agent.passed_variables_key):
        wanted[listed] = list(config.container((*keys, listed), list))
        wanted[listed] += [HOOKS_SWITCH] * (HOOKS_SWITCH not in wanted[listed])
    if not existing:
        config.put(keys, {**agent.server_defaults, **wanted})
        return
    for key, value in wanted.items():
        if isinstance(value, dict) and config.container((*keys, key), dict):
            for variable, path in value.items():
                config.put((*keys, key, variable), path)
        else:
            config.put((*keys, key), value)


def remove(config: AgentConfig, agent: Agent, original: AgentConfig) -> None:
    """Take our server out of the config.

    `original` is the file before we came: what it had is not ours to take out.
    """
    table = agent.server_table(config)
    for name in (NAME, SPARE_NAME):
        if _is_installed(config.get((*table, name))):
            by_hand = original.get((*table, name))
            if by_hand and not _is_installed(by_hand):
                config.put((*table, name), by_hand)
            else:
                config.remove((*table, name))
    if config.get(table) == {} and original.get(table) != {}:
        config.remove(table)


def installed(config: AgentConfig, agent: Agent) -> tuple[list[str], dict[str, str]] | None:
    """The words and variables with which the config has the agent start our server, if it does."""
    entry = config.get((*agent.server_table(config), name_in(config, agent)))
    return (words_in(entry), _variables(entry)) if entry else None


def name_in(config: AgentConfig, agent: Agent) -> str:
    servers = config.container(agent.server_table(config), dict)
    ours = (name for name in (NAME, SPARE_NAME) if runs_our_server(words_in(servers.get(name))))
    free = (name for name in (NAME, SPARE_NAME) if name not in servers)
    if name := next(ours, None) or next(free, None):
        return name
    raise RefusedError(f"{config.path}: other servers are called {NAME} and {SPARE_NAME}")


def _variables(entry: Json) -> dict[str, str]:
    found = entry.get("env") or entry.get("environment")
    return {name: str(value) for name, value in found.items()} if isinstance(found, dict) else {}


def _is_installed(entry: Any) -> bool:
    """Tell the entry that `add` wrote from one that the user wrote by hand."""
    return runs_our_server(words_in(entry)) and "MNEMO_CONFIG" in _variables(entry)
