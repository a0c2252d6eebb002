"""Answering one hook event, whether it came to a command or to the running server."""

import json
import os

from mnemo_tui.agents.base import HOOKS_SWITCH, Moment
from mnemo_tui.core.model.actor import Actor
from mnemo_tui.files.paths import Paths
from mnemo_tui.hooks.event import Event, json_object
from mnemo_tui.services.context import Mnemo
from mnemo_tui.services.sessions import notes

# The agent waits for us, so we hardly wait for another writer.
_TIMEOUT_SECONDS = 0.5


def are_off() -> bool:
    """Whether the environment asks that hooks add and keep nothing, as in a scripted run."""
    return os.environ.get(HOOKS_SWITCH, "").strip().lower() in ("off", "0", "false", "no")


def answer(paths: Paths, data: bytes, agent: str | None) -> str:
    """Open the store for one event. `agent` is the one that the hook was installed for."""
    event = None if are_off() else Event.parse(json_object(data), agent)
    if event is None:
        return ""
    store = Mnemo.open(paths, cwd=event.cwd, timeout=_TIMEOUT_SECONDS)
    try:
        return reply(store.acting_as(Actor("agent", event.agent or ""), event.session), event)
    finally:
        store.close()


def reply(mnemo: Mnemo, event: Event) -> str:
    """The JSON that the agent expects, or nothing. It never blocks or approves anything."""
    with mnemo.db.waiting_at_most(_TIMEOUT_SECONDS):
        context = _context(mnemo, event)
    shaped = event.dialect.hook_reply(event.name, context)
    return json.dumps(shaped, ensure_ascii=False) if context else ""


def _context(mnemo: Mnemo, event: Event) -> str:
    if event.tool:
        from mnemo_tui.services.sessions import tool_calls

        return tool_calls.observe(mnemo, event.agent, event.tool, event.subagent)
    from mnemo_tui.services.sessions import lifecycle

    match event.kind.moment:
        case Moment.START | Moment.SUBAGENT:
            return lifecycle.start(mnemo, event.agent, source=event.source, subagent=event.subagent)
        case Moment.PROMPT:
            speaker = mnemo.acting_as(mnemo.actor) if event.subagent else mnemo
            can_inject = event.kind.takes_context
            return lifecycle.prompt(speaker, event.agent, event.prompt, can_inject=can_inject)
        case _ if event.subagent:
            pass
        case Moment.TURN_END:
            notes.end_turn(mnemo, event.said)
        case Moment.COMPACTION:
            lifecycle.compacted(mnemo)
        case Moment.SUMMARY:
            notes.set_summary(mnemo, event.said)
        case Moment.END:
            lifecycle.end(mnemo)
    return ""
