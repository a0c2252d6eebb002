"""What an agent sends to a hook, in one shape for all of them."""

import json
import os
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple, Self

from mnemo_tui.agents.base import Agent, HookEvent, Json, Moment
from mnemo_tui.agents.catalog import AGENTS
from mnemo_tui.core.errors import InvalidError
from mnemo_tui.files.text import decode

_LONGEST_SESSION = 200


class Event(NamedTuple):
    name: str
    kind: HookEvent
    dialect: Agent
    """An agent that sends events of this name, and so knows their fields and their reply."""
    sender: str | None
    """The agent, as far as the event gives it away."""
    session: str | None
    subagent: str
    """Empty for the main agent. A subagent has a context of its own, and no user's prompts."""
    cwd: Path
    prompt: str
    source: str
    said: str
    """The agent's last answer, or the summary of a compaction."""

    @classmethod
    def parse(cls, data: bytes) -> Self | None:
        """None for an event that we have no use for."""
        sent = _json_object(data)
        name = _text(sent.get("hook_event_name"))
        senders = [agent for agent in AGENTS if name in agent.hook_events]
        if not senders:
            return None
        sender = senders[0] if len(senders) == 1 else _tell_apart(senders, sent)
        dialect = sender or senders[0]
        kind, fields = dialect.hook_events[name], dialect.hook_fields(sent)
        if fields is None:
            return None
        session = _text(fields.get("session_id"))[:_LONGEST_SESSION]
        subagent = _text(fields.get("agent_id"))[:_LONGEST_SESSION]
        return cls(
            name=name,
            kind=kind,
            dialect=dialect,
            sender=sender.name if sender else None,
            session=session or None,
            subagent=subagent or ("unnamed" if kind.moment is Moment.SUBAGENT else ""),
            cwd=Path(_text(fields.get("cwd")) or Path.cwd()),
            prompt=_text(fields.get("prompt")),
            source=_text(fields.get("source")),
            said=_text(fields.get("compact_summary") or fields.get("last_assistant_message")),
        )


def _json_object(data: bytes) -> Json:
    try:
        fields = json.loads(decode(data, "the hook's input", errors="replace").text)
    except (ValueError, RecursionError):
        fields = None
    if not isinstance(fields, dict):
        raise InvalidError("the hook's input is not a JSON object")
    return fields


def _text(value: object) -> str:
    """JSON can spell a NUL or half a surrogate pair, and neither can be stored."""
    return (
        value.encode(errors="replace").decode().replace("\0", "") if isinstance(value, str) else ""
    )


def _tell_apart(agents: Sequence[Agent], fields: Json) -> Agent | None:
    """Find the sender by the folder of its transcript, or else by its variable."""
    folders = Path(_text(fields.get("transcript_path"))).parts
    by_transcript = (each for each in agents if f".{each.name}" in folders)
    by_variable = (each for each in reversed(agents) if os.getenv(each.project_variable or ""))
    return next(by_transcript, None) or next(by_variable, None)
