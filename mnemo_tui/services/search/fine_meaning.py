"""The signals of meaning that only the best few candidates are worth: by words, and by topic."""

from collections.abc import Sequence

import numpy as np

from mnemo_tui.core.search.ranking import Weights
from mnemo_tui.models.embedder import Meaning
from mnemo_tui.models.packing import Floats, unit, unpack_coarse

_WORD_SOFTNESS = 0.04
_COVERED_BY_CHANCE = 0.12
_LEADER_SOFTNESS = 0.1
_FEWEST_FOR_A_TOPIC = 10


def by_words(
    query: Meaning, rarities: Floats, packed: Sequence[bytes], as_notes: float, weights: Weights
) -> Floats:
    """How near each memory's words come to the query's.

    A preference or an event bears on a query through its one closest word. A working note does so
    when it speaks of the same things, so there each side's words should cover the other's.
    `as_notes`, from 0 to 1, says how far to go by the second rule.
    """
    word_vectors, counts = unpack_coarse(packed, len(query.vector))
    starts = counts.cumsum() - counts
    # A plain maximum would favour long memories, for having more words to choose from.
    softened = np.add.reduceat(np.exp(word_vectors @ query.vector / _WORD_SOFTNESS), starts)
    closest = _WORD_SOFTNESS * np.log(softened / counts)
    likeness = word_vectors @ query.word_vectors.T
    query_covered = np.maximum.reduceat(likeness, starts) @ rarities / rarities.sum()
    note_covered = np.add.reduceat(likeness.max(axis=1), starts) / counts
    by_closest = weights.closest_word * closest + weights.word_by_word * query_covered
    by_cover = weights.query_covered * (query_covered - _COVERED_BY_CHANCE)
    by_cover += weights.note_covered * (note_covered - _COVERED_BY_CHANCE)
    return np.asarray(as_notes * by_cover + (1 - as_notes) * by_closest, np.float32).clip(0)


def topic_agreement(vectors: Floats, relevance: Floats) -> Floats:
    """Around 0: how much each candidate resembles the leading ones, rather than the rest.

    The leaders together tell the subject better than a short query does, so a hit that got in on
    a stray word stands out. No candidate vouches for itself.
    """
    if len(vectors) < _FEWEST_FOR_A_TOPIC:
        return np.zeros(len(vectors), np.float32)
    particular = unit(vectors - vectors.mean(axis=0))
    likeness = particular @ particular.T
    np.fill_diagonal(likeness, 0)
    lead = np.exp((relevance - relevance.max()) / _LEADER_SOFTNESS)
    agreement: Floats = likeness @ lead / lead.sum()
    agreement -= agreement.mean()
    return agreement
