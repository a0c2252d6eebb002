"""The few memories worth comparing with a text, found through the keyword index."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import product

from mnemo_tui.core.model.memory import Memory
from mnemo_tui.core.model.selection import Selection
from mnemo_tui.store import keyword_index, memories, selections
from mnemo_tui.store.database import Database

_MOST_TERMS = 32
_MOST_MEMORIES = 25
# Ranking reads every row that holds a term, so terms in more rows than this are left out.
_COMMON = 1000


def with_text(db: Database, selection: Selection, text: str) -> list[Memory]:
    """The memories with exactly this text. The selection must name its scopes and statuses."""
    places = product(selection.scopes or (), selection.statuses or ())
    ids = tuple(each.id for place in places for each in memories.with_text(db, text, *place))
    return selections.find(db, replace(selection, ids=ids))


def with_all(db: Database, selection: Selection, terms: Sequence[str]) -> list[Memory]:
    """The shortest memories that hold every term."""
    return _matching(db, selection, keyword_index.all_of(terms[:_MOST_TERMS]), "length(text), id")


def with_most(db: Database, selection: Selection, terms: Sequence[str]) -> list[Memory]:
    """The memories that best match the rarer terms, then the newest with all the common ones."""
    rare = [term for term in terms[:_MOST_TERMS] if not _is_common(db, term)]
    common = [term for term in terms[:_MOST_TERMS] if term not in rare]
    found = _matching(db, selection, keyword_index.any_of(rare), "search_index.rank")
    found += _matching(db, selection, keyword_index.all_of(common), "search_index.rowid DESC")
    return list({memory.id: memory for memory in found}.values())


def _is_common(db: Database, term: str) -> bool:
    sql = "SELECT 1 FROM search_index WHERE search_index MATCH ? LIMIT 1 OFFSET ?"
    return db.value(sql, [keyword_index.any_of([term]), _COMMON]) is not None


def _matching(db: Database, selection: Selection, query: str, order: str) -> list[Memory]:
    if not query:
        return []
    condition, parameters = selections.where(selection)
    rows = db.rows(
        f"SELECT {memories.COLUMNS} FROM search_index"
        " CROSS JOIN memories ON id = search_index.rowid"
        f" WHERE search_index MATCH ? AND {condition} ORDER BY {order} LIMIT ?",
        [query, *parameters, _MOST_MEMORIES],
    )
    return [memories.from_row(row) for row in rows]
