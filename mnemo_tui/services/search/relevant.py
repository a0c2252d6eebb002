"""The memories that bear on a prompt: the leading hits, as far as a head accepts them."""

from dataclasses import replace

from mnemo_tui.core.config import ModelSettings
from mnemo_tui.core.learned import head
from mnemo_tui.core.model.selection import Selection
from mnemo_tui.core.search import relevance
from mnemo_tui.core.search.query import Query
from mnemo_tui.core.search.ranking import Hit
from mnemo_tui.core.text import tokens
from mnemo_tui.services import embeddings
from mnemo_tui.services.context import Mnemo
from mnemo_tui.services.search import strong_matches
from mnemo_tui.store import selections

WITH_DEFAULT_MODEL, WITH_OTHER_MODEL, WITHOUT_MODEL = "recall", "recall_other", "recall_keywords"

# The right topic is good enough for a search. Unasked, a memory must speak of the same things.
_FOR_TASKS = replace(
    strong_matches.OWN_WORDS,
    meaning=0.24,
    by_closest_word=(),
    query_covered=0.48,
    covered_by_chance=0.2,
    topic=0,
    keywords=0.06,
)


def find(mnemo: Mnemo, query: Query, selection: Selection) -> list[Hit]:
    """Find the memories that bear on a prompt, best first."""
    hits, size = candidates(mnemo, query, selection)
    if not hits:
        return []
    signals = relevance.evidence(hits, query.need, size)
    return hits[: relevance.count_bearing(signals, head.named(_head_for(mnemo)))]


def candidates(mnemo: Mnemo, query: Query, selection: Selection) -> tuple[list[Hit], int]:
    """The leading hits, and how many memories they were chosen from."""
    size = len(selections.ids(mnemo.db, selection, limit=relevance.LARGEST_TAUGHT_STORE))
    if not size:
        return [], 0
    # Chinese is matched mostly by keywords and the glossary, just as in a search.
    weights = strong_matches.OWN_WORDS if tokens.count_cjk(query.text) else _FOR_TASKS
    return strong_matches.ranked(mnemo, query, selection, relevance.COMPARED, weights), size


def _head_for(mnemo: Mnemo) -> str:
    if embeddings.model(mnemo) is None:
        return WITHOUT_MODEL
    is_default = mnemo.config.model.name == ModelSettings().name
    return WITH_DEFAULT_MODEL if is_default else WITH_OTHER_MODEL
