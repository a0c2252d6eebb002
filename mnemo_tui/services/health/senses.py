"""What the embedding model makes of the memories and passages that lint compares."""

from collections.abc import Sequence

from mnemo_tui.core.config import ModelSettings
from mnemo_tui.core.health.findings import LintSubject, Passage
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

    def __init__(self, stored: list[StoredVector], *, fit_the_heads: bool) -> None:
        from mnemo_tui.models.packing import unit, unpack

        self._stored, self._width = stored, len(stored[0].vector)
        self.vectors = unit(unpack([each.vector for each in stored], self._width))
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
    """Gather what the embedding model makes of each source.

    Give None without a usable model, or if too much awaits embedding for a caller in a hurry.
    """
    if len(sources) < 2:
        return None
    by_id = embeddings.kept_vectors(mnemo, _ids(sources))
    # The store holds no vector of a hand-written rule, and the app lints after every write.
    by_text: dict[str, StoredVector] = mnemo.cached((Passage, mnemo.config.model.name), dict)

    def known(source: LintSubject) -> StoredVector | None:
        return by_id.get(source.id) if isinstance(source, Memory) else by_text.get(source.text)

    lacking = [each for each in sources if known(each) is None]
    if hurried and len(lacking) > _MOST_TO_EMBED_IN_A_HURRY:
        return None
    for start in range(0, len(lacking), _BATCH):
        if (model := embeddings.model(mnemo)) is None:
            return None
        batch = lacking[start : start + _BATCH]
        by_id |= embeddings.stored_vectors(mnemo, model, _ids(batch))
        texts = list({each.text for each in batch if isinstance(each, Passage)} - by_text.keys())
        by_text.update(zip(texts, embeddings.packed(model, texts), strict=True))
        progress("embed", start + len(batch), len(lacking))
    stored = list(filter(None, map(known, sources)))
    if len(stored) < len(sources):
        return None  # A memory was forgotten meanwhile.
    is_usual = ModelSettings().name.rpartition("/")[2] in mnemo.config.model.name
    return Senses(stored, fit_the_heads=is_usual)


def _ids(sources: Sequence[LintSubject]) -> list[int]:
    return [each.id for each in sources if isinstance(each, Memory)]
