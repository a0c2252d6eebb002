"""What an agent sends to a hook, in one shape for all of them."""

import json
import os
from enum import Enum, auto
from pathlib import Path
from typing import Any, NamedTuple, Self

from mnemo_tui.core.errors import InvalidError

_LONGEST_SESSION = 200


class Moment(Enum):
    START = auto()
    PROMPT = auto()
    COMPACTION = auto()
    END = auto()


_CURSOR_MOMENTS = {
    "sessionStart": Moment.START,
    "beforeSubmitPrompt": Moment.PROMPT,
    "sessionEnd": Moment.END,
}
_MOMENTS = _CURSOR_MOMENTS | {
    "SessionStart": Moment.START,
    "SubagentStart": Moment.START,
    "UserPromptSubmit": Moment.PROMPT,
    "BeforeAgent": Moment.PROMPT,
    "PreCompress": Moment.COMPACTION,
    "SessionEnd": Moment.END,
}
# Gemini CLI sets Claude Code's variable too, so its own is tried first.
_VARIABLES = {"gemini": "GEMINI_PROJECT_DIR", "claude": "CLAUDE_PROJECT_DIR"}


class Event(NamedTuple):
    name: str
    moment: Moment | None
    """None for an event that we have no use for."""
    sender: str | None
    """The agent, as far as the event gives it away."""
    session: str | None
    """None for a subagent: it has a context of its own, and its prompts are not the user's."""
    cwd: Path
    prompt: str
    source: str

    @property
    def is_cursors(self) -> bool:
        return self.name in _CURSOR_MOMENTS

    @classmethod
    def parse(cls, data: bytes) -> Self:
        try:
            fields = json.loads(data.decode("utf-8-sig", errors="replace"))
        except (ValueError, RecursionError):
            fields = None
        if not isinstance(fields, dict):
            raise InvalidError("the hook's input is not a JSON object")
        name = _text(fields.get("hook_event_name"))
        session = _text(fields.get("session_id") or fields.get("conversation_id"))
        is_subagent = name == "SubagentStart" or bool(fields.get("agent_id"))
        # Gemini CLI sends an automatic PreCompress on every turn, whether it compresses or not.
        is_idle = name == "PreCompress" and fields.get("trigger") != "manual"
        return cls(
            name=name,
            moment=None if is_idle else _MOMENTS.get(name),
            sender=_sender(name, fields),
            session=None if is_subagent else session[:_LONGEST_SESSION] or None,
            cwd=Path(_text(fields.get("cwd")) or _workspace(fields) or Path.cwd()),
            prompt=_text(fields.get("prompt")),
            source=_text(fields.get("source")),
        )


def _text(value: object) -> str:
    """JSON can spell a NUL or half a surrogate pair, and neither can be stored."""
    return (
        value.encode(errors="replace").decode().replace("\0", "") if isinstance(value, str) else ""
    )


def _workspace(fields: dict[str, Any]) -> str:
    roots = fields.get("workspace_roots")
    return _text(roots[0]) if isinstance(roots, list) and roots else ""


def _sender(name: str, fields: dict[str, Any]) -> str | None:
    if name in _CURSOR_MOMENTS:
        return "cursor"
    if name in ("BeforeAgent", "PreCompress"):
        return "gemini"
    folders = Path(_text(fields.get("transcript_path"))).parts
    by_transcript = (each for each in ("claude", "codex", "gemini") if f".{each}" in folders)
    by_variable = (each for each, variable in _VARIABLES.items() if os.environ.get(variable))
    return next(by_transcript, None) or next(by_variable, None)
