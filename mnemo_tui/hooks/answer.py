"""Answering one hook event."""

import json
import os

from mnemo_tui.agents.base import Moment
from mnemo_tui.core.model.actor import Actor
from mnemo_tui.files.paths import Paths
from mnemo_tui.hooks.event import Event
from mnemo_tui.services.context import Mnemo
from mnemo_tui.services.sessions import lifecycle, notes

# The agent waits for us, so we hardly wait for another writer.
_TIMEOUT_SECONDS = 0.5


def are_off() -> bool:
    """Whether MNEMO_HOOKS asks that hooks add and keep nothing, as in a scripted run."""
    return os.environ.get("MNEMO_HOOKS", "").strip().lower() in ("off", "0", "false", "no")


def answer(paths: Paths, data: bytes, agent: str | None) -> str:
    """The JSON to print, or nothing. `agent` is the one that the hook was installed for."""
    event = None if are_off() else Event.parse(data)
    if event is None:
        return ""
    # An agent that also runs another's hooks would hear everything twice.
    if event.dialect.runs_others_hooks and agent not in (None, event.sender):
        return ""
    agent = agent or event.sender
    store = Mnemo.open(paths, cwd=event.cwd, timeout=_TIMEOUT_SECONDS)
    try:
        mnemo = store.acting_as(Actor("agent", agent or ""), event.session)
        context = _context(mnemo, event, agent)
    finally:
        store.close()
    reply = event.dialect.hook_reply(event.name, context)
    return json.dumps(reply, ensure_ascii=False) if context else ""


def _context(mnemo: Mnemo, event: Event, agent: str | None) -> str:
    match event.kind.moment:
        case Moment.START | Moment.SUBAGENT:
            return lifecycle.start(mnemo, agent, source=event.source, subagent=event.subagent)
        case Moment.PROMPT:
            speaker = mnemo.acting_as(mnemo.actor) if event.subagent else mnemo
            can_inject = event.kind.takes_context
            return lifecycle.prompt(speaker, agent, event.prompt, can_inject=can_inject)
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
