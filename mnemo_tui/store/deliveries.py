"""Rows of `deliveries`, `delivered_memories` and `irrelevant_cues`."""

import json
from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple

from mnemo_tui.core.sessions.delivery import IN_BRIEF, Occasion, Offer
from mnemo_tui.core.times import stamp
from mnemo_tui.store.database import IN_LIST, Database, as_list

_IN_SCOPE = "JOIN sessions ON sessions.id = session AND coalesce(scope = :scope, 1)"


class DeliveryRow(NamedTuple):
    session: str
    turn: int | None
    at: datetime
    moment: Occasion
    trigger: str
    chars: int
    cut: int
    extras: Sequence[str]
    offers: Sequence[Offer]


def add(db: Database, delivery: DeliveryRow) -> None:
    delivery_id = db.insert(
        "deliveries",
        {
            "session": delivery.session,
            "turn": delivery.turn,
            "at": stamp(delivery.at),
            "moment": delivery.moment,
            '"trigger"': delivery.trigger,
            "chars": delivery.chars,
            "cut": delivery.cut,
            "extras": as_list(delivery.extras),
        },
    )
    # A memory may have been forgotten since it was read.
    db.run_many(
        "INSERT OR IGNORE INTO delivered_memories SELECT ?, id, ?, ?, ? FROM memories WHERE id = ?",
        [
            (delivery_id, each.reason, each.cue, each.is_cut, each.memory_id)
            for each in delivery.offers
        ],
    )


def get_many(db: Database, ids: Sequence[int]) -> dict[int, DeliveryRow]:
    """Load deliveries in the order asked for.

    The trigger of a prompt's delivery is read from its turn.
    """
    offers = defaultdict(list)
    for row in db.rows(
        f"SELECT * FROM delivered_memories WHERE delivery_id {IN_LIST} ORDER BY rowid",
        [as_list(ids)],
    ):
        offer = Offer(row["memory_id"], row["reason"], row["cue"], bool(row["is_cut"]))
        offers[row["delivery_id"]].append(offer)
    rows = db.rows(
        "SELECT deliveries.*, coalesce(prompt, '') AS prompt FROM json_each(?) AS wanted"
        " JOIN deliveries ON deliveries.id = value LEFT JOIN turns ON turns.id = turn"
        " ORDER BY wanted.key",
        [as_list(ids)],
    )
    return {
        row["id"]: DeliveryRow(
            session=row["session"],
            turn=row["turn"],
            at=datetime.fromisoformat(row["at"]),
            moment=Occasion(row["moment"]),
            trigger=row["prompt" if row["moment"] == Occasion.PROMPT else "trigger"],
            chars=row["chars"],
            cut=row["cut"],
            extras=json.loads(row["extras"]),
            offers=offers[row["id"]],
        )
        for row in rows
    }


def of_session(db: Database, session: str) -> list[int]:
    """List the ids of a session's deliveries, oldest first."""
    return db.column("SELECT id FROM deliveries WHERE session = ? ORDER BY id", [session])


def of_memory(db: Database, memory_id: int, limit: int) -> list[int]:
    """List the ids of a memory's deliveries, newest first, without those from which it was cut."""
    return db.column(
        "SELECT delivery_id FROM delivered_memories WHERE memory_id = ? AND NOT is_cut"
        " ORDER BY delivery_id DESC LIMIT ?",
        [memory_id, limit],
    )


def extras_in_view(db: Database, session: str) -> list[str]:
    """What the session has been given beside memories, since it was last compacted."""
    return db.column(
        "SELECT value FROM deliveries, json_each(extras) WHERE session = ?1"
        " AND moment != 'subagent' AND deliveries.id >= (SELECT coalesce(max(id), 0)"
        " FROM deliveries WHERE session = ?1 AND moment = 'compaction')",
        [session],
    )


def totals(db: Database, session: str) -> tuple[int, int]:
    """How many deliveries the session had, and of how many characters in all."""
    sql = "SELECT count(*), total(chars) FROM deliveries WHERE session = ?"
    count, chars = db.rows(sql, [session])[0]
    return count, int(chars)


def chars_by_session(db: Database, scope: str | None) -> list[int]:
    sql = f"SELECT sum(chars) FROM deliveries {_IN_SCOPE} GROUP BY session"
    return db.column(sql, {"scope": scope})


def sessions_by_memory(db: Database, scope: str | None) -> dict[int, int]:
    """How many sessions were given each memory, the most given first."""
    rows = db.rows(
        "SELECT memory_id, count(DISTINCT session) FROM delivered_memories"
        f" JOIN deliveries ON deliveries.id = delivery_id {_IN_SCOPE}"
        " WHERE NOT is_cut GROUP BY memory_id ORDER BY 2 DESC, 1",
        {"scope": scope},
    )
    return {row[0]: row[1] for row in rows}


def brought_up(db: Database) -> set[int]:
    """The memories that a logged prompt or tool call has brought up, and that were welcome."""
    return set(
        db.column(
            "SELECT DISTINCT memory_id FROM delivered_memories WHERE NOT is_cut AND cue != ?"
            " AND (memory_id, cue) NOT IN (SELECT memory_id, cue FROM irrelevant_cues)",
            [IN_BRIEF],
        )
    )


def stored_by(db: Database, sessions: Sequence[str]) -> dict[str, list[int]]:
    """The ids of the memories that each of these sessions stored."""
    stored: dict[str, list[int]] = {session: [] for session in sessions}
    sql = f"SELECT session, id FROM memories WHERE session {IN_LIST} ORDER BY id"
    for session, memory_id in db.rows(sql, [as_list(sessions)]):
        stored[session].append(memory_id)
    return stored


def irrelevant_cues(db: Database, scope: str) -> dict[int, list[str]]:
    cues = defaultdict(list)
    for row in db.rows("SELECT * FROM irrelevant_cues WHERE scope = ?", [scope]):
        cues[row["memory_id"]].append(row["cue"])
    return dict(cues)


def add_irrelevant(db: Database, scope: str, memory_id: int, cue: str) -> None:
    db.run("INSERT OR IGNORE INTO irrelevant_cues VALUES (?, ?, ?)", [memory_id, scope, cue])


def remove_irrelevant(db: Database, scope: str, memory_id: int, cue: str) -> None:
    sql = "DELETE FROM irrelevant_cues WHERE memory_id = ? AND scope = ? AND cue = ?"
    db.run(sql, [memory_id, scope, cue])
