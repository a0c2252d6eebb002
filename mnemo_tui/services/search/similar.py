"""The stored memories closest to a new one, so that its writer sees what it may replace."""

from dataclasses import replace

from mnemo_tui.core.model.memory import Memory
from mnemo_tui.core.model.selection import Selection
from mnemo_tui.core.pairs.neighbours import overlap
from mnemo_tui.core.text.compare import read
from mnemo_tui.services import access, embeddings
from mnemo_tui.services.context import Mnemo
from mnemo_tui.services.memories import lookalikes
from mnemo_tui.store import selections

MOST = 3
_CONSIDERED = 12
# Closeness is the cosine plus the share of words in common, or that share alone without a model.
_MIN_CLOSENESS, _MIN_OVERLAP_ALONE = 0.45, 0.2
_EMBEDDING_SECONDS = 0.2


def to(mnemo: Mnemo, memory: Memory) -> list[Memory]:
    """Find the memories like this one, the closest first.

    None is private, or of another package.
    """
    among = access.recallable(mnemo, include_private=False)
    near = lookalikes.nearest(mnemo, memory.text, among, _CONSIDERED)
    cosines = _cosines(mnemo, memory, among, [each.id for each in near])
    if cosines:
        near = selections.find(mnemo.db, replace(among, ids=tuple(cosines)))
    topics = read(memory.text).topics
    closeness = {
        each.id: cosines.get(each.id, 0) + overlap(topics, read(each.text).topics)
        for each in near
        if each.id != memory.id and each.may_compete_with(memory.part)
    }
    floor = _MIN_CLOSENESS if cosines else _MIN_OVERLAP_ALONE
    close = (each for each in near if closeness.get(each.id, 0) >= floor)
    return sorted(close, key=lambda each: -closeness[each.id])[:MOST]


def _cosines(mnemo: Mnemo, memory: Memory, among: Selection, also: list[int]) -> dict[int, float]:
    """Give the cosines of the nearest by meaning and of some others, by id.

    There are none if the model cannot read the memory.
    """
    vectors = embeddings.vectors_of(mnemo, [memory.id])
    if vectors is None or not vectors.any():
        return {}
    from mnemo_tui.services.search import memory_index

    with memory_index.current(mnemo) as index:
        wanted = index.mask(mnemo.db, among)
        index.embed_missing(mnemo, wanted, _EMBEDDING_SECONDS)
        cosines = index.products(vectors[0])[0] * wanted
        rows = [*(-cosines).argsort()[:_CONSIDERED], *index.rows_of(also)]
        return {int(index.ids[row]): float(cosines[row]) for row in rows}
