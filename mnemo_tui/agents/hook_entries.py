"""Our entries among an agent's hooks."""

from collections.abc import Callable

from mnemo_tui.agents.base import HOOK_TOOL, Agent, Json, Moment
from mnemo_tui.agents.config import AgentConfig
from mnemo_tui.agents.jsonc import Keys
from mnemo_tui.agents.launch import Launch, is_installed_hook, runs_hook, words_in
from mnemo_tui.agents.shells import Shell

_HOOKS = "hooks"
# Hooks that lack one of these are broken. Those that lack another are only older.
_ESSENTIAL = (Moment.START, Moment.SUBAGENT, Moment.PROMPT, Moment.COMPACTION, Moment.END)
# These go when a handler turns from a command into a call to the server, or back.
_TYPE_FIELDS = {"command", "args", "server", "tool", "input"}


def add(
    config: AgentConfig, agent: Agent, launch: Launch, server: str | None, *, upgrade: bool = True
) -> None:
    """Put our hooks in the config.

    Ours go last and are never moved, since Codex ties an approval to a hook's position.

    `server` is the name of our server's entry. Without `upgrade`, only what is broken is mended:
    the hooks of release 0.1.0 work, though they are fewer and all commands.
    """
    words, shell = launch.hook(agent.name), Shell.of_this_system()
    command = agent.hook_command(words, shell)
    for key, value in agent.hook_file_defaults.items():
        if key not in config.container((), dict):
            config.put([key], value)
    for event, details in agent.hook_events.items():
        entries = config.container((_HOOKS, event), list)
        if ours := _find(config, event, _is_ours):
            stays_command = not upgrade and "command" in config.get(ours[0])
            if stays_command and config.get((*ours[0], "command")) == shell.line(words):
                continue
            handler = agent.hook_handler(details, command, None if stays_command else server)
            _renew(config, ours[0], handler)
        elif (upgrade or details.moment in _ESSENTIAL) and not _find(config, event, _is_by_hand):
            entry = agent.hook_entry(details, agent.hook_handler(details, command, server))
            config.put((_HOOKS, event, len(entries)), entry)


def remove(config: AgentConfig, agent: Agent, original: AgentConfig) -> None:
    """Take our hooks out of the config.

    `original` is the file before we came: what it had is not ours to take out.
    """
    for event in list(config.container([_HOOKS], dict)):
        for keys in reversed(_find(config, event, _is_ours)):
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


def installed(config: AgentConfig, agent: Agent) -> list[Json]:
    """The handlers that `add` looks after."""
    found = (_find(config, event, _is_ours) for event in agent.hook_events)
    return [config.get(ours[0]) for ours in found if ours]


def answers(config: AgentConfig, event: str) -> bool:
    """Tell whether the config has mnemo hear of an event, by our entry or the user's own."""
    return bool(_find(config, event, lambda each: _is_ours(each) or _is_by_hand(each)))


def _renew(config: AgentConfig, keys: Keys, handler: Json) -> None:
    """Bring a handler up to date.

    What the user has added to a handler or changed in it, such as its timeout, stays.
    """
    for key, value in handler.items():
        config.put((*keys, key), value)
    for key in _TYPE_FIELDS & config.get(keys).keys() - handler.keys():
        config.remove((*keys, key))


def _is_ours(handler: Json) -> bool:
    return handler.get("tool") == HOOK_TOOL or is_installed_hook(words_in(handler))


def _is_by_hand(handler: Json) -> bool:
    return runs_hook(words_in(handler))


def _find(config: AgentConfig, event: str, is_wanted: Callable[[Json], bool]) -> list[Keys]:
    """Find where an event's wanted handlers stand.

    An agent lists an event's handlers either directly or in groups.
    """
    places: list[Keys] = []
    for entry in _items(config, (_HOOKS, event)):
        places += [entry, *_items(config, (*entry, _HOOKS))]
    return [
        keys for keys in places if isinstance(found := config.get(keys), dict) and is_wanted(found)
    ]


def _items(config: AgentConfig, keys: Keys) -> list[Keys]:
    found = config.get(keys)
    return [(*keys, index) for index in range(len(found))] if isinstance(found, list) else []
