"""The finer measures of meaning, which only the best candidates are worth."""

from collections.abc import Sequence

import numpy as np

from mnemo_tui.core.ranking import Weights
from mnemo_tui.models.embedder import Meaning
from mnemo_tui.models.packing import Floats, unit, unpack_coarse

_WORD_SOFTNESS = 0.04
_LEADER_SOFTNESS = 0.1
_FEWEST_FOR_A_TOPIC = 10


def by_words(query: Meaning, rarities: Floats, packed: Sequence[bytes], weights: Weights) -> Floats:
    """How near each memory's closest word comes to the query, and to each of the query's words."""
    word_vectors, counts = unpack_coarse(packed, len(query.vector))
    starts = counts.cumsum() - counts
    # A plain maximum would favour long memories, for having more words to choose from.
    softened = np.add.reduceat(np.exp(word_vectors @ query.vector / _WORD_SOFTNESS), starts)
    to_query = _WORD_SOFTNESS * np.log(softened / counts)
    to_words = np.maximum.reduceat(word_vectors @ query.word_vectors.T, starts)
    word_by_word = to_words @ rarities / rarities.sum()
    scores = weights.closest_word * to_query + weights.word_by_word * word_by_word
    return np.asarray(scores, np.float32).clip(0)


def on_topic(vectors: Floats, relevance: Floats) -> Floats:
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
