"""What an agent sends to a hook, in one shape for all of them."""

import json
import os
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple, Self

from mnemo_tui.agents.base import Agent, HookEvent, Json, Moment
from mnemo_tui.agents.catalog import AGENTS
from mnemo_tui.core.errors import InvalidError
from mnemo_tui.core.sessions.tool_call import ToolCall
from mnemo_tui.files.text import decode
from mnemo_tui.hooks.tool_fields import storable, tool_call

_LONGEST_SESSION = 200


class Event(NamedTuple):
    name: str
    kind: HookEvent
    dialect: Agent
    """An agent that sends events of this name, and so knows their fields and their reply."""
    agent: str | None
    """The one that the hook was installed for, or else as far as the event gives it away."""
    session: str | None
    subagent: str
    """Empty for the main agent. A subagent has a context of its own, and no user's prompts."""
    cwd: Path
    prompt: str
    source: str
    said: str
    """The agent's last answer, or the summary of a compaction."""
    tool: ToolCall | None

    @classmethod
    def parse(cls, sent: Json, agent: str | None, meta: Json | None = None) -> Self | None:
        """Read an event, or give None for one that we have no use for.

        `meta` is that of a call to the server.
        """
        name = storable(sent.get("hook_event_name"))
        senders = [each for each in AGENTS if name in each.hook_events]
        if not senders:
            return None
        named = next((each for each in senders if each.name == agent), None)
        sender = named or (senders[0] if len(senders) == 1 else _tell_apart(senders, sent))
        dialect = sender or senders[0]
        # An agent that also runs another's hooks would hear everything twice.
        if dialect.runs_others_hooks and agent not in (None, dialect.name):
            return None
        kind, fields = dialect.hook_events[name], dialect.hook_fields(sent)
        if fields is None:
            return None
        is_done, tool = kind.moment is Moment.AFTER_TOOL, None
        if kind.moment.is_about_tool and not (tool := tool_call(fields, senders, is_done=is_done)):
            return None
        session = storable(fields.get("session_id"))[:_LONGEST_SESSION]
        thread = storable(fields.get("agent_id") or dialect.thread(meta or {}))[:_LONGEST_SESSION]
        unnamed = "unnamed" if kind.moment is Moment.SUBAGENT else ""
        return cls(
            name=name,
            kind=kind,
            dialect=dialect,
            agent=agent or (sender.name if sender else None),
            session=session or None,
            subagent=thread if thread and thread != session else unnamed,
            cwd=Path(storable(fields.get("cwd")) or Path.cwd()),
            prompt=storable(fields.get("prompt")),
            source=storable(fields.get("source")),
            said=storable(fields.get("compact_summary") or fields.get("last_assistant_message")),
            tool=tool,
        )


def json_object(data: bytes) -> Json:
    try:
        fields = json.loads(decode(data, "the hook's input", errors="replace").text)
    except (ValueError, RecursionError):
        fields = None
    if not isinstance(fields, dict):
        raise InvalidError("the hook's input is not a JSON object")
    return fields


def _tell_apart(agents: Sequence[Agent], fields: Json) -> Agent | None:
    """Find the sender by the folder of its transcript, or else by its variable."""
    folders = Path(storable(fields.get("transcript_path"))).parts
    by_transcript = (each for each in agents if f".{each.name}" in folders)
    by_variable = (each for each in reversed(agents) if os.getenv(each.project_variable or ""))
    return next(by_transcript, None) or next(by_variable, None)
