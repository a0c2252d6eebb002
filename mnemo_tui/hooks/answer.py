"""Answering one hook event, whether it came to a command or to the running server."""

import json
import os
from contextlib import closing

from mnemo_tui.agents.base import HOOKS_SWITCH, PING, Json, Moment
from mnemo_tui.core.model.actor import Actor
from mnemo_tui.files.paths import Paths
from mnemo_tui.hooks.event import Event, json_object
from mnemo_tui.services.context import Mnemo
from mnemo_tui.services.sessions import notes
from mnemo_tui.services.transfer.following import changes

# The agent waits for us, so we hardly wait for another writer.
_TIMEOUT_SECONDS = 0.5
# A switch of branch may touch hundreds of followed files, and the agent gives up on a slow hook.
_FOLLOWING_SECONDS = 3


def are_off() -> bool:
    """Whether the environment asks that hooks add and keep nothing, as in a scripted run."""
    return os.environ.get(HOOKS_SWITCH, "").strip().lower() in ("off", "0", "false", "no")


def answer(paths: Paths, data: bytes, agent: str | None, *, by_plugin: bool = False) -> str:
    """Open the store for one event. `agent` is the one that the hook was installed for."""
    fields = json_object(data)
    if is_ping(fields):
        with closing(Mnemo.open(paths)) as store:
            return pong(store)
    event = None if are_off() else Event.parse(fields, agent)
    if event is None:
        return ""
    store = Mnemo.open(paths, cwd=event.cwd, timeout=_TIMEOUT_SECONDS)
    try:
        mnemo = store.awaited().acting_as(Actor("agent", event.agent or ""), event.session)
        return reply(mnemo, event, by_plugin)
    finally:
        store.close()


def is_ping(fields: Json) -> bool:
    return fields.get("hook_event_name") == PING


def pong(mnemo: Mnemo) -> str:
    """Show doctor that the hook has reached a store which it can open."""
    return json.dumps({PING: str(mnemo.db.path)})


def reply(mnemo: Mnemo, event: Event, by_plugin: bool = False) -> str:
    """The JSON that the agent expects, or nothing. It never blocks or approves anything."""
    if by_plugin:
        from mnemo_tui.agents import plugin

        if plugin.hook_gives_way(event.dialect, event.name, mnemo.root):
            return ""
    with mnemo.db.waiting_at_most(_TIMEOUT_SECONDS):
        context = _context(mnemo, event)
    shaped = event.dialect.hook_reply(event.name, context)
    return json.dumps(shaped, ensure_ascii=False) if context else ""


def _context(mnemo: Mnemo, event: Event) -> str:
    if event.tool or event.kind.moment in (Moment.START, Moment.SUBAGENT, Moment.PROMPT):
        changes.catch_up(mnemo, _FOLLOWING_SECONDS)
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
