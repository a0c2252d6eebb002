"""Lowering the importance of the memories that say nearly the same as a forgotten one."""

import math
from collections.abc import Mapping, Sequence

from mnemo_tui.core.model.choices import Tier
from mnemo_tui.core.model.memory import Memory
from mnemo_tui.core.model.selection import Selection
from mnemo_tui.core.text import tokens
from mnemo_tui.services import embeddings
from mnemo_tui.services.context import Mnemo
from mnemo_tui.services.memories import queries
from mnemo_tui.services.memories.gate import ChangeWriter
from mnemo_tui.store import lookalikes

_CLOSE = 0.7
_MOST_NEIGHBOURS = 10
_MOST_SEARCHES = 50
_LEAST_IMPORTANCE = 0.05
_DROPS_BELOW = {Tier.CORE: (0.8, Tier.WORKING), Tier.WORKING: (0.5, Tier.PERIPHERAL)}


def close_to(mnemo: Mnemo, doomed: Sequence[Memory]) -> dict[int, float]:
    """Give the similarity of each close, unpinned neighbour in the same scope, by id."""
    doomed_ids = {memory.id for memory in doomed}
    close: dict[int, float] = {}
    for memory in doomed[:_MOST_SEARCHES]:
        among = Selection(scopes=(memory.scope,), pinned=False)
        terms = sorted(set(tokens.terms(memory.text)))
        for other in lookalikes.with_most(mnemo.db, among, terms)[: _MOST_NEIGHBOURS + 1]:
            if other.id not in doomed_ids:
                close[other.id] = max(close.get(other.id, 0), _similarity(mnemo, memory, other))
    return {each: similarity for each, similarity in close.items() if similarity > _CLOSE}


def demote(change: ChangeWriter, close: Mapping[int, float]) -> None:
    """Lower each neighbour's importance, the more the closer it is, and its tier if need be."""
    for memory in queries.load(change.mnemo, close):
        lowered = round(memory.importance - (close[memory.id] - _CLOSE), 3)
        importance = min(memory.importance, max(_LEAST_IMPORTANCE, lowered))
        threshold, lower_tier = _DROPS_BELOW.get(memory.tier, (0.0, memory.tier))
        change.update(
            memory,
            importance=importance,
            tier=lower_tier if importance < threshold else memory.tier,
        )


def _similarity(mnemo: Mnemo, first: Memory, second: Memory) -> float:
    ours, theirs = set(tokens.terms(first.text)), set(tokens.terms(second.text))
    by_words = len(ours & theirs) / (math.sqrt(len(ours) * len(theirs)) or 1)
    # An English model finds all Chinese texts alike.
    if tokens.count_cjk(first.text + second.text):
        return by_words
    vectors = embeddings.vectors_of(mnemo, [first.id, second.id])
    return by_words if vectors is None else max(by_words, float(vectors[0] @ vectors[1]))
