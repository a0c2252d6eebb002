"""The search that a person or an agent asks for. It always searches, and may find nothing."""

from dataclasses import replace
from datetime import datetime
from typing import Any

from mnemo_tui.core.model.choices import Category
from mnemo_tui.core.model.selection import Selection
from mnemo_tui.core.search.query import refine
from mnemo_tui.core.search.ranking import Hit, Weights
from mnemo_tui.core.serialize import plain
from mnemo_tui.services import access, reminders
from mnemo_tui.services.context import Mnemo
from mnemo_tui.services.freshness import arrivals
from mnemo_tui.services.memories import related, usage
from mnemo_tui.services.search import placement

_EMBEDDING_SECONDS = 0.5
# The tail of a list is seldom read, so only its head counts as used.
_USED_HITS = 3
_SIBLINGS_SHOWN = 3
_FIELDS = ("id", "text", "category", "scope")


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
    include_private: bool = True,
    count_use: bool = True,
) -> list[Hit]:
    """Search the memories, best first. `after` and `before` bound the time of creation."""
    selection = replace(
        access.recallable(mnemo, scope, include_private=include_private),
        categories=(category,) if category else None,
        created_from=after,
        created_before=before,
        min_trust=access.TRUST_FLOOR if min_trust is None else min_trust,
    )
    arrivals.anchor_if_any(mnemo)
    hits = best_matches(mnemo, query, selection, limit, Weights())
    if count_use:
        _count_use(mnemo, hits)
    return hits


def best_matches(
    mnemo: Mnemo, query: str, selection: Selection, limit: int, weights: Weights
) -> list[Hit]:
    refined = refine(query)
    if not refined.text or limit < 1:
        return []
    from mnemo_tui.services.search.scoring import Request, rank

    hits = rank(mnemo, Request(refined, selection, limit, weights, _EMBEDDING_SECONDS))
    return placement.final_list(mnemo, hits, limit)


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
    """What `search_memory` and `mnemo search --json` answer."""
    hits = search(
        mnemo,
        query,
        limit=limit,
        category=category,
        scope=scope,
        after=after,
        before=before,
        count_use=False,
    )
    answer: dict[str, Any] = {"results": [_result(mnemo, hit, explain) for hit in hits]}
    if mnemo.actor.is_agent:
        answer |= reminders.fire_due(mnemo, refine(query).text).view()
    if reconstruct:
        from mnemo_tui.services.search.reconstruct import reconstruct as reconstructed

        answer["reconstruction"] = plain(reconstructed(mnemo, query, hits))
    _count_use(mnemo, hits)
    return answer


def _result(mnemo: Mnemo, hit: Hit, explain: bool) -> dict[str, Any]:
    memory = hit.memory
    result = {name: getattr(memory, name) for name in _FIELDS}
    result |= {"score": round(hit.score, 4), "updated_at": plain(memory.updated_at)}
    result |= {"text": memory.statement, **hit.label.fields()}
    if explain:
        siblings = related.siblings(mnemo, memory, _SIBLINGS_SHOWN)
        result |= {
            "signals": {name: round(share, 4) for name, share in hit.signals.items()},
            "period": memory.period,
            "event": memory.event,
            "siblings": [each.id for each in siblings],
        }
    return result


def _count_use(mnemo: Mnemo, hits: list[Hit]) -> None:
    usage.note_use(mnemo, (hit.memory for hit in hits[:_USED_HITS]))
