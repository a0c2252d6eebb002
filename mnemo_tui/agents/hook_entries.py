"""Our entries among an agent's hooks."""

from collections.abc import Callable

from mnemo_tui.agents.base import Agent
from mnemo_tui.agents.config import AgentConfig
from mnemo_tui.agents.jsonc import Keys
from mnemo_tui.agents.launch import Launch, is_hook_by_hand, is_our_hook

_HOOKS = "hooks"


def add(config: AgentConfig, agent: Agent, launch: Launch) -> None:
    """Ours go last and are never moved, since Codex ties an approval to a hook's position."""
    command = launch.hook(agent.name)
    for key, value in agent.hook_file_defaults.items():
        if key not in config.container((), dict):
            config.put([key], value)
    for event, details in agent.hook_events.items():
        entries = config.container((_HOOKS, event), list)
        if ours := _find(config, event, is_our_hook):
            config.put((*ours[0], "command"), command)
        elif not _find(config, event, is_hook_by_hand):
            config.put((_HOOKS, event, len(entries)), agent.hook_entry(details, command))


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
    if config.get(()) == agent.hook_file_defaults != original.get(()):
        for key in agent.hook_file_defaults:
            config.remove([key])


def _find(config: AgentConfig, event: str, is_wanted: Callable[[object], bool]) -> list[Keys]:
    """An agent lists an event's commands either directly or in groups."""
    places: list[Keys] = []
    for entry in _items(config, (_HOOKS, event)):
        places += [entry, *_items(config, (*entry, _HOOKS))]
    return [keys for keys in places if is_wanted(config.get((*keys, "command")))]


def _items(config: AgentConfig, keys: Keys) -> list[Keys]:
    found = config.get(keys)
    return [(*keys, index) for index in range(len(found))] if isinstance(found, list) else []
