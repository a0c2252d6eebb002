"""What the embedding model makes of the memories and passages that lint compares."""

from collections.abc import Sequence

from mnemo_tui.core.config import ModelSettings
from mnemo_tui.core.health.findings import LintSubject
from mnemo_tui.core.model.memory import Memory
from mnemo_tui.core.pairs.signals import Sense
from mnemo_tui.core.progress import Progress
from mnemo_tui.services import embeddings
from mnemo_tui.services.context import Mnemo
from mnemo_tui.store.vectors import StoredVector

# The model reads a few hundred texts a second.
_MOST_TO_EMBED_IN_A_HURRY = 1000
_BATCH = 250


class Senses:
    """A row for each source. Word vectors stay packed, since few runs need them all."""

    def __init__(self, stored: list[StoredVector], width: int, *, fit_the_heads: bool) -> None:
        from mnemo_tui.models.packing import unit, unpack

        self._stored, self._width = stored, width
        self.vectors = unit(unpack([each.vector for each in stored], width))
        self.fit_the_heads = fit_the_heads
        """False for another model than the heads were trained with, which only finds neighbours."""

    def of(self, number: int) -> Sense:
        from mnemo_tui.models.packing import unpack_coarse

        stored = self._stored[number]
        word_vectors, _ = unpack_coarse([stored.word_vectors], self._width)
        return Sense(self.vectors[number], word_vectors, stored.readable_share)


def senses_of(
    mnemo: Mnemo, sources: Sequence[LintSubject], progress: Progress, *, hurried: bool
) -> Senses | None:
    """None without a usable model, or if too much awaits embedding for a caller in a hurry."""
    model = embeddings.model(mnemo) if len(sources) > 1 else None
    if model is None or (hurried and embeddings.status(mnemo).missing > _MOST_TO_EMBED_IN_A_HURRY):
        return None
    stored: list[StoredVector] = []
    for start in range(0, len(sources), _BATCH):
        batch = sources[start : start + _BATCH]
        ids = [each.id for each in batch if isinstance(each, Memory)]
        by_id = embeddings.stored_vectors(mnemo, model, ids) if ids else {}
        found = [by_id.get(each.id) if isinstance(each, Memory) else None for each in batch]
        lacking = [each.text for each, vector in zip(batch, found, strict=True) if not vector]
        made = iter(embeddings.packed(model, lacking))
        stored += (vector or next(made) for vector in found)
        progress("embed", len(stored), len(sources))
    is_usual = ModelSettings().name.rpartition("/")[2] in mnemo.config.model.name
    return Senses(stored, model.embedder.width, fit_the_heads=is_usual)
