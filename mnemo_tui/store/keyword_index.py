"""The two FTS5 indexes: stems for ranked search, whole words for filtering as you type."""

from collections.abc import Iterable

from mnemo_tui.core.model.memory import Memory
from mnemo_tui.core.text import tokens
from mnemo_tui.store.database import Database

_MAX_FILTER_TERMS = 64


def put(db: Database, memory: Memory) -> None:
    surface = tokens.surface_terms(" ".join(memory.texts))
    for table, terms in (("search_index", map(tokens.stem, surface)), ("prefix_index", surface)):
        db.run(f"REPLACE INTO {table} (rowid, terms) VALUES (?, ?)", [memory.id, " ".join(terms)])


def any_of(terms: Iterable[str]) -> str:
    """Make an FTS5 query. Terms hold no quotes, so none can break the syntax."""
    return " OR ".join(f'"{term}"' for term in terms)


def all_of(terms: Iterable[str]) -> str:
    return " AND ".join(f'"{term}"' for term in terms)


def prefix_condition(typed: str) -> tuple[str, str]:
    """A condition on `memories`, and its parameter: each typed word begins a word of the memory."""
    wanted: list[str] = []
    for word in tokens.words(typed):
        if tokens.is_cjk(word):
            wanted += (f'"{part}"' for part in tokens.bigrams(word) or [word])
        else:
            wanted.append(f'"{word}"*')
    if not wanted:
        return "instr(text, ?)", typed.strip()
    query = " AND ".join(wanted[:_MAX_FILTER_TERMS])
    return "id IN (SELECT rowid FROM prefix_index WHERE prefix_index MATCH ?)", query


def postings(db: Database, terms: Iterable[str]) -> str:
    """The ids of the memories that hold all the terms, joined by spaces.

    One string and no ranking, which is what keeps a common word cheap in a large store.
    """
    sql = "SELECT group_concat(rowid, ' ') FROM search_index WHERE search_index MATCH ?"
    return db.value(sql, [all_of(terms)]) or ""


def terms_like(db: Database, term: str) -> list[str]:
    """The indexed terms that start with the same letter and are not much shorter."""
    return db.column(
        "SELECT term FROM search_terms WHERE term >= ? AND term < ? AND length(term) >= ?",
        [term[0], chr(ord(term[0]) + 1), len(term) - 2],
    )


def containing(db: Database, fragment: str) -> list[int]:
    """The memories that hold a lower-case fragment. This reads every text.

    Three letters turn up inside many words, so they count only as a word's start or in capitals.
    """
    anchored = f" {fragment}" if fragment.isalpha() and len(fragment) <= 3 else fragment
    return db.column(
        "SELECT id FROM memories WHERE instr(' ' || lower(text), ?) OR instr(text, ?)",
        [anchored, fragment.upper()],
    )
