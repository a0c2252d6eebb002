"""Our entries among an agent's hooks."""

from collections.abc import Callable
from typing import Any

from mnemo_tui.agents.catalog import Agent
from mnemo_tui.agents.config import AgentConfig
from mnemo_tui.agents.jsonc import Keys
from mnemo_tui.agents.launch import Launch, is_hook_by_hand, is_our_hook

_HOOKS = "hooks"
_MATCHERS = {"PreCompress": "manual"}


def add(config: AgentConfig, agent: Agent, launch: Launch) -> None:
    """Ours go last and are never moved, since Codex ties an approval to a hook's position."""
    command = launch.hook(agent.name)
    if agent.name == "cursor" and "version" not in config.container((), dict):
        config.put(["version"], 1)
    for event, timeout in agent.hook_events.items():
        entries = config.container((_HOOKS, event), list)
        if ours := _find(config, event, is_our_hook):
            config.put((*ours[0], "command"), command)
        elif not _find(config, event, is_hook_by_hand):
            config.put((_HOOKS, event, len(entries)), _entry(agent, event, command, timeout))


def remove(config: AgentConfig, agent: Agent, original: AgentConfig) -> None:
    """`original` is the file before we came: what it had is not ours to take out."""
    for event in list(config.container([_HOOKS], dict)):
        for keys in reversed(_find(config, event, is_our_hook)):
            group = keys[:3]
            is_alone = len(config.get((*group, _HOOKS), [])) <= 1
            config.remove(group if is_alone else keys)
            if config.get((_HOOKS, event)) == [] != original.get((_HOOKS, event)):
                config.remove((_HOOKS, event))
    if config.get([_HOOKS]) == {} != original.get([_HOOKS]):
        config.remove([_HOOKS])
    if agent.name == "cursor" and config.get(()) == {"version": 1} != original.get(()):
        config.remove(["version"])


def _entry(agent: Agent, event: str, command: str, timeout: int) -> dict[str, Any]:
    if agent.name == "cursor":
        return {"command": command, "timeout": timeout}
    matcher = {"matcher": _MATCHERS[event]} if event in _MATCHERS else {}
    return matcher | {_HOOKS: [{"type": "command", "command": command, "timeout": timeout}]}


def _find(config: AgentConfig, event: str, is_wanted: Callable[[object], bool]) -> list[Keys]:
    """Cursor lists an event's commands directly, and the others in groups."""
    places: list[Keys] = []
    for entry in _items(config, (_HOOKS, event)):
        places += [entry, *_items(config, (*entry, _HOOKS))]
    return [keys for keys in places if is_wanted(config.get((*keys, "command")))]


def _items(config: AgentConfig, keys: Keys) -> list[Keys]:
    found = config.get(keys)
    return [(*keys, index) for index in range(len(found))] if isinstance(found, list) else []
