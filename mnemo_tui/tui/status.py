"""The state of the store, as the tabs and the status bar show it."""

from dataclasses import dataclass

from textual.content import Content

from mnemo_tui.services import access, embeddings, filesync, remote
from mnemo_tui.services.context import Mnemo
from mnemo_tui.services.memories import queries
from mnemo_tui.tui.text import line
from mnemo_tui.tui.widgets import labels
from mnemo_tui.tui.widgets.bars import clickable


@dataclass(frozen=True)
class StoreStatus:
    badges: dict[str, int]
    """How much waits for the user, by view."""
    facts: tuple[Content, ...]
    has_remote: bool


def read(mnemo: Mnemo, scope: str | None) -> StoreStatus:
    facts = []
    if embeddings.problem(mnemo):
        facts.append(clickable(line("no model: keywords only", "$warning"), "download_model"))
    if state := remote.status(mnemo):
        style = "$error" if state.problem or state.conflicts else "$muted"
        facts.append(clickable(line(f"remote: {state.summary}", style), "sync"))
    facts.append(clickable(line(labels.scope(scope), "$primary"), "scope"))
    troubled = sum(each.needs_attention for each in filesync.links(mnemo))
    badges = {
        "inbox": queries.count(mnemo, queries.inbox(access.scopes_to_read(mnemo, scope))),
        "files": troubled + (state.conflicts if state else 0),
    }
    return StoreStatus(badges, tuple(facts), state is not None)
