"""Reading the tool call out of a hook event."""

import json
from collections.abc import Iterator, Sequence

from mnemo_tui.agents.base import Agent, Json
from mnemo_tui.core.sessions.tool_call import ToolCall, ToolKind

_PATH_KEYS = ("file_path", "notebook_path", "absolute_path", "path", "filePath")
_COMMAND_KEYS = ("command", "cmd", "input")
_OUTPUT_END = 50_000


def tool_call(fields: Json, senders: Sequence[Agent], *, is_done: bool) -> ToolCall | None:
    """Read an event's tool call, or give None if it neither touches a file nor runs a command."""
    name = storable(fields.get("tool_name"))
    kind = next((agent.tools[name] for agent in senders if name in agent.tools), None)
    given = _unpacked(fields.get("tool_input"))
    keys = _PATH_KEYS if kind in (ToolKind.READ, ToolKind.EDIT) else _COMMAND_KEYS
    values = [given.get(key) for key in keys] if isinstance(given, dict) else [given]
    subject = next(filter(None, map(storable, values)), "")
    if kind is None or not subject:
        return None
    response, error = _unpacked(fields.get("tool_response")), fields.get("error")
    has_failed = bool(error or (isinstance(response, dict) and response.get("error")))
    output = "\n".join(_texts([response, error])) if kind is ToolKind.SHELL else ""
    if len(output) > 2 * _OUTPUT_END:
        output = f"{output[:_OUTPUT_END]}\n{output[-_OUTPUT_END:]}"
    return ToolCall(kind, subject, output, is_done, has_failed)


def storable(value: object) -> str:
    """Give a value as text that can be stored.

    JSON can spell a NUL or half a surrogate pair, and neither can be stored.
    """
    return (
        value.encode(errors="replace").decode().replace("\0", "") if isinstance(value, str) else ""
    )


def _unpacked(value: object) -> object:
    """Parse an object that came as a string.

    Cursor, and Claude Code when it calls the server, send an object as a string of JSON.
    """
    try:
        return json.loads(value) if isinstance(value, str) and value.startswith("{") else value
    except (ValueError, RecursionError):
        return value


def _texts(value: object) -> Iterator[str]:
    waiting = [value]
    while waiting:
        match waiting.pop():
            case str(text):
                yield text
            case dict(inner):
                waiting += reversed(inner.values())
            case list(inner):
                waiting += reversed(inner)
