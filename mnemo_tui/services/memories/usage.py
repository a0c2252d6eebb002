"""Counting recalls. It is apart from `editing`, so the prompt hook need not load the gate."""

from collections.abc import Iterable
from datetime import timedelta

from mnemo_tui.core.model.memory import Memory
from mnemo_tui.services.context import Mnemo
from mnemo_tui.store import memories as rows

_USE_COOLDOWN = timedelta(minutes=5)


def note_use(mnemo: Mnemo, used: Iterable[Memory]) -> None:
    """Count a recall of each memory. It never waits for another writer and leaves no revision."""
    now = mnemo.now()
    cooled = now - _USE_COOLDOWN
    ids = [each.id for each in used if not each.last_accessed_at or each.last_accessed_at < cooled]
    if ids:
        mnemo.db.write_if_free(lambda: rows.count_use(mnemo.db, ids, now, cooled))
