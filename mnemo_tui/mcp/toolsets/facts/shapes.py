"""Memories in the shapes that npm's mnemo replies with."""

from collections.abc import Iterable
from datetime import datetime
from typing import Any

from mnemo_tui.core.model.memory import Memory
from mnemo_tui.core.times import local
from mnemo_tui.services.context import Mnemo
from mnemo_tui.services.memories.labels import Labels

Shape = dict[str, Any]

_LOSS_PER_PLACE = 0.05


def fact(memory: Memory) -> Shape:
    return {
        "factId": memory.id,
        "content": memory.statement,
        "category": memory.category,
        "tags": ",".join(memory.tags),
        "keywords": "[]",
        "summary": memory.summary,
        "trustScore": memory.trust,
        "retrievalCount": memory.access_count,
        "helpfulCount": memory.helpful_count,
        "lastRetrievedAt": local_time(memory.last_accessed_at),
        "createdAt": local_time(memory.created_at),
        "updatedAt": local_time(memory.updated_at),
    }


def hits(mnemo: Mnemo, scored: Iterable[tuple[Memory, float]]) -> Shape:
    """Shape scored memories as results, with the text under two names.

    Early versions of the tool called it `content`, and later ones `display`.
    """
    labels = Labels(mnemo)
    return counted(
        "results",
        [
            {
                "factId": memory.id,
                "content": memory.statement,
                "display": memory.statement,
                "category": memory.category,
                "trustScore": round(memory.trust, 2),
                "score": round(score, 3),
                **labels.of(memory).fields(),
            }
            for memory, score in scored
        ],
    )


def hits_by_trust(mnemo: Mnemo, memories: list[Memory]) -> Shape:
    scores = (
        each.trust * max(0, 1 - _LOSS_PER_PLACE * place) for place, each in enumerate(memories)
    )
    return hits(mnemo, zip(memories, scores, strict=True))


def counted(key: str, items: list[Shape]) -> Shape:
    return {key: items, "count": len(items)}


def local_time(moment: datetime | None) -> str | None:
    return local(moment).strftime("%Y-%m-%d %H:%M:%S") if moment else None
