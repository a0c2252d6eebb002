"""Our entry among an agent's MCP servers."""

from typing import Any

from mnemo_tui.agents.catalog import Agent
from mnemo_tui.agents.config import AgentConfig
from mnemo_tui.agents.launch import Launch, runs_our_server, tools_in
from mnemo_tui.core.errors import RefusedError

NAME = "mnemo"
SPARE_NAME = "mnemo-tui"
"""Used where another program, such as the npm package, is registered as `mnemo`."""


def add(config: AgentConfig, agent: Agent, launch: Launch, tools: str | None = None) -> None:
    """An entry that is there is brought up to date, and keeps what the user added to it."""
    keys = (*_table(config, agent), name_in(config, agent))
    existing = config.container(keys, dict)
    wanted = _entry(agent, launch.server(tools or tools_in(_words(existing))), launch)
    if not existing:
        config.put(keys, _defaults(agent) | wanted)
        return
    for key, value in wanted.items():
        if isinstance(value, dict) and config.container((*keys, key), dict):
            for variable, path in value.items():
                config.put((*keys, key, variable), path)
        else:
            config.put((*keys, key), value)


def remove(config: AgentConfig, agent: Agent, original: AgentConfig) -> None:
    """`original` is the file before we came: what it had is not ours to take out."""
    table = _table(config, agent)
    for name in (NAME, SPARE_NAME):
        if _is_installed(config.get((*table, name))):
            by_hand = original.get((*table, name))
            if by_hand and not _is_installed(by_hand):
                config.put((*table, name), by_hand)
            else:
                config.remove((*table, name))
    if config.get(table) == {} and original.get(table) != {}:
        config.remove(table)


def name_in(config: AgentConfig, agent: Agent) -> str:
    servers = config.container(_table(config, agent), dict)
    ours = (name for name in (NAME, SPARE_NAME) if runs_our_server(_words(servers.get(name))))
    free = (name for name in (NAME, SPARE_NAME) if name not in servers)
    if name := next(ours, None) or next(free, None):
        return name
    raise RefusedError(f"{config.path}: other servers are called {NAME} and {SPARE_NAME}")


def _table(config: AgentConfig, agent: Agent) -> tuple[str, ...]:
    if agent.name == "opencode":
        # Version 2 keeps its servers one level further down.
        is_nested = config.get(("mcp", "servers")) is not None
        return ("mcp", "servers") if is_nested else ("mcp",)
    return ("mcp_servers",) if agent.name == "codex" else ("mcpServers",)


def _entry(agent: Agent, words: list[str], launch: Launch) -> dict[str, Any]:
    environment = launch.paths.as_environment()
    if agent.name == "opencode":
        return {"command": words, "environment": environment}
    return {"command": words[0], "args": words[1:], "env": environment}


def _defaults(agent: Agent) -> dict[str, Any]:
    if agent.name == "claude":
        # Without alwaysLoad the model sees the tools' names only.
        return {"type": "stdio", "alwaysLoad": True}
    return {"type": "local"} if agent.name == "opencode" else {}


def _words(entry: object) -> list[object]:
    parts = (entry.get("command"), entry.get("args")) if isinstance(entry, dict) else ()
    return [word for part in parts for word in (part if isinstance(part, list) else [part])]


def _is_installed(entry: Any) -> bool:
    """Tells the entry that `add` wrote from one that the user wrote by hand."""
    if not runs_our_server(_words(entry)):
        return False
    return "MNEMO_CONFIG" in str(entry.get("env") or entry.get("environment"))
