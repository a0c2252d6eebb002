"""Rows of `vectors`. Every query names a model, so that two models' vectors never mix."""

from collections.abc import Iterable
from typing import NamedTuple

from mnemo_tui.store.database import IN_LIST, Database, as_list


class StoredVector(NamedTuple):
    vector: bytes
    readable_share: float
    word_vectors: bytes


def put(db: Database, model: str, memory_id: int, text: str, stored: StoredVector) -> None:
    """Store a memory's vector, unless it was reworded or forgotten while being embedded."""
    db.run(
        "REPLACE INTO vectors SELECT NULL, id, ?, ?, ?, ? FROM memories WHERE id = ? AND text = ?",
        [model, stored.readable_share, stored.vector, stored.word_vectors, memory_id, text],
    )


def get_many(db: Database, model: str, ids: Iterable[int]) -> dict[int, StoredVector]:
    rows = db.rows(
        "SELECT memory_id, vector, legibility, word_vectors FROM vectors"
        f" WHERE model = ? AND memory_id {IN_LIST}",
        [model, as_list(ids)],
    )
    return {memory_id: StoredVector(*stored) for memory_id, *stored in rows}


def count(db: Database, model: str) -> int:
    return int(db.value("SELECT count(*) FROM vectors WHERE model = ?", [model]))


def missing(db: Database, model: str) -> list[int]:
    """The memories that have no vector from this model, newest first."""
    return db.column(
        "SELECT id FROM memories EXCEPT SELECT memory_id FROM vectors WHERE model = ?"
        " ORDER BY 1 DESC",
        [model],
    )
