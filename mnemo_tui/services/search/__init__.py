"""Finding memories by meaning and by keywords. docs/recall.md describes the signals."""

from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any

from mnemo_tui.core.memory import Category, Memory
from mnemo_tui.core.views import plain
from mnemo_tui.services import access, memories
from mnemo_tui.services.context import Mnemo
from mnemo_tui.store import selections


@dataclass(frozen=True)
class Hit:
    memory: Memory
    score: float
    signals: dict[str, float]
    """Each signal's share. They add up to the score."""


def search(
    mnemo: Mnemo,
    query: str,
    *,
    limit: int = 10,
    category: Category | None = None,
    scope: str | None = None,
    after: datetime | None = None,
    before: datetime | None = None,
    min_trust: float | None = None,
    unasked: bool = False,
    count_use: bool = True,
) -> list[Hit]:
    from mnemo_tui.services.search.ranking import rank

    selection = replace(
        access.recallable(mnemo, scope, unasked=unasked),
        categories=(category,) if category else None,
        created_from=after,
        created_before=before,
    )
    if min_trust is not None:
        selection = replace(selection, min_trust=min_trust)
    scores = rank(mnemo, query, selection, limit)
    found = selections.find(mnemo.db, replace(selection, ids=tuple(scores)))
    hits = [Hit(each, scores[each.id], {"meaning": scores[each.id]}) for each in found]
    if count_use:
        memories.note_use(mnemo, found)
    return sorted(hits, key=lambda hit: -hit.score)


def reply(
    mnemo: Mnemo,
    query: str,
    *,
    limit: int = 10,
    category: Category | None = None,
    scope: str | None = None,
    after: datetime | None = None,
    before: datetime | None = None,
    explain: bool = False,
    reconstruct: bool = False,
) -> dict[str, Any]:
    hits = search(
        mnemo, query, limit=limit, category=category, scope=scope, after=after, before=before
    )
    names = ("id", "text", "category", "scope", "updated_at")
    return {
        "results": [
            {name: plain(getattr(hit.memory, name)) for name in names} | {"score": hit.score}
            for hit in hits
        ]
    }


def for_prompt(mnemo: Mnemo, prompt: str, limit: int) -> list[Hit]:
    hits = search(mnemo, prompt[:1000], limit=limit, unasked=True, count_use=False)
    return [hit for hit in hits if hit.score > 0.25]
