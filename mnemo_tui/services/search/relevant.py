"""The memories that bear on a prompt: the leading hits, as far as a head accepts them."""

from mnemo_tui.core.learned import head
from mnemo_tui.core.model.selection import Selection
from mnemo_tui.core.search import relevance
from mnemo_tui.core.search.query import Query
from mnemo_tui.core.search.ranking import Hit
from mnemo_tui.services import embeddings
from mnemo_tui.services.context import Mnemo
from mnemo_tui.services.search import strong_matches
from mnemo_tui.store import selections

WITH_DEFAULT_MODEL, WITH_OTHER_MODEL, WITHOUT_MODEL = "recall", "recall_other", "recall_keywords"


def find(mnemo: Mnemo, query: Query, selection: Selection) -> list[Hit]:
    """Find the memories that bear on a prompt, best first."""
    hits, size = candidates(mnemo, query, selection)
    if not hits:
        return []
    signals = relevance.evidence(hits, query, size)
    return hits[: relevance.count_bearing(signals, head.named(_head_for(mnemo)))]


def candidates(mnemo: Mnemo, query: Query, selection: Selection) -> tuple[list[Hit], int]:
    """The leading hits, and how many memories they were chosen from."""
    size = len(selections.ids(mnemo.db, selection, limit=relevance.LARGEST_TAUGHT_STORE))
    if not size:
        return [], 0
    return strong_matches.ranked(mnemo, query, selection, relevance.COMPARED), size


def _head_for(mnemo: Mnemo) -> str:
    if embeddings.model(mnemo) is None:
        return WITHOUT_MODEL
    return WITH_DEFAULT_MODEL if embeddings.is_default(mnemo) else WITH_OTHER_MODEL
