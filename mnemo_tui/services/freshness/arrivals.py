"""Noticing memories that have no anchors yet. Hooks call this, so it imports little."""

from collections.abc import Sequence

from mnemo_tui.core.model.choices import GLOBAL
from mnemo_tui.services.context import Mnemo
from mnemo_tui.store import memories

_AT_ONCE = 500


def anchor_if_any(mnemo: Mnemo, scopes: Sequence[str] = (), most: int = _AT_ONCE) -> None:
    """Anchor the memories here that a file, another machine or format 1 left without anchors.

    Nearly always there are none, and then this costs one query and loads nothing.
    """
    if not scopes:
        from mnemo_tui.services import projects

        scopes = (*projects.enclosing(mnemo), GLOBAL)
    if memories.unanchored(mnemo.db, scopes, limit=1):
        from mnemo_tui.services.freshness import anchoring

        anchoring.catch_up(mnemo, scopes, most)
