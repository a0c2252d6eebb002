"""The final order of a search: by how near a memory's package is, and the outdated ones last."""

from collections.abc import Iterable
from dataclasses import replace

from mnemo_tui.core.search import ranking
from mnemo_tui.core.search.ranking import Hit
from mnemo_tui.services.context import Mnemo
from mnemo_tui.services.memories.labels import Labels

_RUNNERS_UP = 3
_BY_DISTANCE = (1.05, 1.0, 0.8)
# An outdated memory loses its place to a fresh one of this share of its score, but not to noise.
_OUTDATED = 0.7


def final_list(mnemo: Mnemo, hits: Iterable[Hit], limit: int) -> list[Hit]:
    """Choose the best hits and label them. An outdated one never stands above a fresh one."""
    labels, ranked = Labels(mnemo), sorted(hits, key=lambda each: -each.score)
    contenders = {each.memory.id: each for each in ranked[: limit + _RUNNERS_UP]}
    for hit in list(contenders.values()):
        if (newer := labels.newer_rival(hit.memory)) and newer.id not in contenders:
            contenders[newer.id] = replace(hit, memory=newer)
    weighed = {each.memory.id: each for each in ranked}
    weighed |= {memory_id: _weighed(hit, labels) for memory_id, hit in contenders.items()}
    chosen = [
        replace(each, label=labels.of(each.memory))
        for each in ranking.shortlist(weighed.values(), limit)
    ]
    fresh = [each for each in chosen if not each.label.outdated]
    floor = min((each.score for each in fresh), default=1.0)
    outdated = (each for each in chosen if each.label.outdated)
    return [*fresh, *(each.adjusted("outdated", min(each.score, floor)) for each in outdated)]


def _weighed(hit: Hit, labels: Labels) -> Hit:
    hit = hit.adjusted("package", min(1.0, hit.score * _BY_DISTANCE[labels.distance(hit.memory)]))
    return (
        hit.adjusted("outdated", hit.score * _OUTDATED) if labels.of(hit.memory).outdated else hit
    )
