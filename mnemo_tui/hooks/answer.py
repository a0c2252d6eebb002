"""Answering one hook event."""

import json

from mnemo_tui.core.actor import Actor
from mnemo_tui.files.paths import Paths
from mnemo_tui.hooks.event import Event, Moment
from mnemo_tui.services import sessions
from mnemo_tui.services.context import Mnemo

# The agent waits for us, so we hardly wait for another writer.
_PATIENCE_SECONDS = 0.5


def answer(paths: Paths, data: bytes, agent: str | None) -> str:
    """The JSON to print, or nothing. `agent` is the one that the hook was installed for."""
    event = Event.parse(data)
    # Cursor also runs the hooks in Claude Code's settings, and would hear everything twice.
    if event.moment is None or (event.is_cursors and agent not in (None, "cursor")):
        return ""
    agent = agent or event.sender
    store = Mnemo.open(paths, cwd=event.cwd, patience=_PATIENCE_SECONDS)
    try:
        mnemo = store.acting_as(Actor("agent", agent or ""), event.session)
        context = _context(mnemo, event, agent)
    finally:
        store.close()
    if not context:
        return ""
    if event.is_cursors:
        return json.dumps({"additional_context": context}, ensure_ascii=False)
    output = {"hookEventName": event.name, "additionalContext": context}
    return json.dumps({"hookSpecificOutput": output}, ensure_ascii=False)


def _context(mnemo: Mnemo, event: Event, agent: str | None) -> str:
    match event.moment:
        case Moment.START:
            return sessions.start(mnemo, agent, resumed=event.source == "resume")
        case Moment.PROMPT:
            return sessions.prompt(mnemo, agent, event.prompt, can_inject=not event.is_cursors)
        case Moment.COMPACTION:
            sessions.compacted(mnemo)
        case Moment.END:
            sessions.end(mnemo)
    return ""
