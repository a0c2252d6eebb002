"""Memories in the shapes that npm's mnemo replies with."""

from collections.abc import Iterable
from datetime import datetime
from typing import Any

from mnemo_tui.core.model.memory import Memory
from mnemo_tui.core.times import local

Shape = dict[str, Any]

_LOSS_PER_PLACE = 0.05


def fact(memory: Memory) -> Shape:
    return {
        "factId": memory.id,
        "content": memory.text,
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


def hits(scored: Iterable[tuple[Memory, float]]) -> Shape:
    """Its early versions called the text `content`, and later ones `display`."""
    return counted(
        "results",
        [
            {
                "factId": memory.id,
                "content": memory.text,
                "display": memory.text,
                "category": memory.category,
                "trustScore": round(memory.trust, 2),
                "score": round(score, 3),
            }
            for memory, score in scored
        ],
    )


def hits_by_trust(memories: Iterable[Memory]) -> Shape:
    return hits(
        (memory, memory.trust * max(0, 1 - _LOSS_PER_PLACE * place))
        for place, memory in enumerate(memories)
    )


def counted(key: str, items: list[Shape]) -> Shape:
    return {key: items, "count": len(items)}


def local_time(moment: datetime | None) -> str | None:
    return local(moment).strftime("%Y-%m-%d %H:%M:%S") if moment else None
