"""Rows of `verdicts`: what was made of pairs of texts."""

from collections.abc import Iterable
from typing import NamedTuple

from mnemo_tui.core.pairs.verdicts import Judgement, Verdict
from mnemo_tui.store.database import IN_LIST, Database, as_list


class Key(NamedTuple):
    pair: str
    """A hash of the two texts."""
    one: int | None
    other: int | None
    """The ids of those that are memories. `one` is None if either is not."""


def get(db: Database, judge: str, pairs: Iterable[str]) -> dict[str, Judgement]:
    sql = f"SELECT pair, leaning, margin FROM verdicts WHERE pair {IN_LIST} AND judge = ?"
    rows = db.rows(sql, [as_list(pairs), judge])
    return {pair: Judgement(Verdict(leaning), margin) for pair, leaning, margin in rows}


def put(db: Database, judge: str, judged: Iterable[tuple[Key, Judgement]]) -> None:
    """Store a judge's verdicts.

    Skip a pair if one of its memories was forgotten while it was being judged.
    """
    db.run_many(
        "REPLACE INTO verdicts SELECT :pair, :judge, :leaning, :margin, :one, :other"
        " WHERE (:one IS NULL OR :one IN (SELECT id FROM memories))"
        " AND (:other IS NULL OR :other IN (SELECT id FROM memories))",
        [key._asdict() | judgement._asdict() | {"judge": judge} for key, judgement in judged],
    )


def related(db: Database, ids: Iterable[int]) -> list[tuple[int, int]]:
    """The pairs that any judge took for related, of one of these memories with any other."""
    sql = (
        "SELECT DISTINCT one, other FROM verdicts"
        f" WHERE (one {IN_LIST} OR other {IN_LIST}) AND one IS NOT NULL AND margin >= 0"
    )
    return [(one, other) for one, other in db.rows(sql, [as_list(ids)] * 2)]
