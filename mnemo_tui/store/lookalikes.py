"""The few memories worth comparing with a text, found through the keyword index."""

from collections.abc import Sequence

from mnemo_tui.core.memory import Memory
from mnemo_tui.core.selection import Selection
from mnemo_tui.store import keyword_index, selections
from mnemo_tui.store.database import Database
from mnemo_tui.store.memories import from_row

_MOST_TERMS = 32
_MOST_MEMORIES = 25
# Ranking reads every row that holds a term, so terms in more rows than this are left out.
_COMMON = 1000


def with_all(db: Database, selection: Selection, terms: Sequence[str]) -> list[Memory]:
    """The shortest memories that hold every term."""
    query = " AND ".join(keyword_index.any_of([term]) for term in terms[:_MOST_TERMS])
    return _matching(db, selection, query, "length(text), id")


def with_most(db: Database, selection: Selection, terms: Sequence[str]) -> list[Memory]:
    """The memories that best match the rarer terms, or else all of the common ones."""
    rare = [term for term in terms[:_MOST_TERMS] if not _is_common(db, term)]
    common = [term for term in terms[:_MOST_TERMS] if term not in rare]
    found = _matching(db, selection, keyword_index.any_of(rare), "search_index.rank")
    return found or with_all(db, selection, common)


def _is_common(db: Database, term: str) -> bool:
    sql = "SELECT 1 FROM search_index WHERE search_index MATCH ? LIMIT 1 OFFSET ?"
    return db.value(sql, [keyword_index.any_of([term]), _COMMON]) is not None


def _matching(db: Database, selection: Selection, query: str, order: str) -> list[Memory]:
    if not query:
        return []
    condition, parameters = selections.where(selection)
    rows = db.rows(
        "SELECT memories.* FROM search_index CROSS JOIN memories ON id = search_index.rowid"
        f" WHERE search_index MATCH ? AND {condition} ORDER BY {order} LIMIT ?",
        [query, *parameters, _MOST_MEMORIES],
    )
    return [from_row(row) for row in rows]
