"""Searches for callers whom a weak hit would mislead."""

from dataclasses import replace

from mnemo_tui.core.model.choices import Category
from mnemo_tui.core.model.selection import Order, Selection
from mnemo_tui.core.search import ranking
from mnemo_tui.core.search.query import Query, refine
from mnemo_tui.core.search.ranking import Hit, Weights
from mnemo_tui.core.text import glossary, tokens
from mnemo_tui.services.context import Mnemo
from mnemo_tui.store import keyword_index, selections

_MAX_RULES = 2
_MIN_SCORE = 0.21
_MIN_SHARE_OF_BEST = 0.6
_EMBEDDING_SECONDS = 0.15
# Only what a memory itself says may carry it past the bar: no time, link or session.
_OWN_WORDS = Weights(date=0, tells_when=0, link=0, neighbours=0, session=0, substance=0)


def find(mnemo: Mnemo, text: str, selection: Selection, limit: int) -> list[Hit]:
    """Find the hits that score well in themselves, and not far below the best."""
    if limit < 1 or not selections.find(mnemo.db, selection, limit=1):
        return []
    hits = ranked(mnemo, refine(text), selection, limit)
    return [hit for hit in hits if hit.score >= max(_MIN_SCORE, _MIN_SHARE_OF_BEST * hits[0].score)]


def ranked(mnemo: Mnemo, query: Query, selection: Selection, limit: int) -> list[Hit]:
    """The best hits, however weak."""
    from mnemo_tui.services.search.scoring import Request, rank

    hits = rank(mnemo, Request(query, selection, limit, _OWN_WORDS, _EMBEDDING_SECONDS))
    return ranking.shortlist(hits, limit)


def workflow_rules(mnemo: Mnemo, orders: list[str], selection: Selection) -> list[Hit]:
    """The workflow rules that hold each of a command's words, in either language."""
    ids = set.intersection(*(_holding(mnemo, order) for order in orders))
    rules = replace(selection, categories=(Category.WORKFLOW,), ids=tuple(ids))
    found = selections.find(mnemo.db, rules, Order.IMPORTANCE, limit=50)
    wanted = set(tokens.terms(" ".join(orders)))

    def density(text: str) -> float:
        terms = tokens.terms(text)
        return sum(term in wanted for term in terms) / max(1, len(terms))

    hits = (ranking.hit(each, {"keywords": each.trust + density(each.text)}) for each in found)
    return ranking.shortlist(hits, _MAX_RULES)


def _holding(mnemo: Mnemo, order: str) -> set[int]:
    spellings = (order, *glossary.english_for(order), *glossary.chinese_for((tokens.stem(order),)))
    listed = (keyword_index.postings(mnemo.db, tokens.terms(each)) for each in spellings)
    return set(map(int, " ".join(listed).split()))
