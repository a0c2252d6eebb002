"""The user's view of recent sessions: what each was told and why, and what it left behind."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cache
from statistics import median

from mnemo_tui.core.errors import InvalidError, NotFoundError
from mnemo_tui.core.model.checkpoint import Checkpoint
from mnemo_tui.core.model.choices import GLOBAL
from mnemo_tui.core.model.memory import Memory
from mnemo_tui.core.model.selection import Order, Selection
from mnemo_tui.core.sessions.delivery import Occasion, is_ruled_out
from mnemo_tui.core.sessions.note import Note, Session
from mnemo_tui.services.context import Mnemo
from mnemo_tui.services.memories import queries
from mnemo_tui.services.sessions import handover, notes
from mnemo_tui.store import checkpoints, session_notes
from mnemo_tui.store import deliveries as rows

_CANDIDATES_NAMED = 5


@dataclass(frozen=True, kw_only=True)
class SessionSummary(Session):
    note: Note | None
    delivery_count: int
    chars: int
    """All that it was handed."""
    stored_count: int


@dataclass(frozen=True, kw_only=True)
class DeliveredMemory:
    id: int
    text: str
    """As the memory reads now."""
    reason: str
    is_cut: bool
    """It was chosen, but did not fit."""
    is_irrelevant: bool
    """The user has said so, and it no longer comes on this trigger."""


@dataclass(frozen=True, kw_only=True)
class Delivery:
    id: int
    session: str
    agent: str
    at: datetime
    moment: Occasion
    trigger: str
    """The prompt, file, command or query. Empty for a brief, or if its words may not be kept."""
    chars: int
    cut: int
    """How many memories did not fit. Those cut from a brief are not listed."""
    memories: tuple[DeliveredMemory, ...]
    extras: tuple[str, ...]
    """What it held beside memories, such as a checkpoint or a reminder."""


@dataclass(frozen=True, kw_only=True)
class SessionReport(SessionSummary):
    deliveries: tuple[Delivery, ...]
    """Oldest first."""
    stored: tuple[Memory, ...]
    checkpoints: tuple[Checkpoint, ...]


@dataclass(frozen=True, kw_only=True)
class Costs:
    """What memory has added to the sessions in the log."""

    sessions: int
    median_chars: int
    most_chars: int
    most_delivered: tuple[tuple[Memory, int], ...]
    """Each with the number of sessions that were given it."""
    never_delivered: tuple[int, ...]
    """The ids of the active memories that no logged session was given, oldest first."""


def recent(
    mnemo: Mnemo,
    *,
    scope: str | None = None,
    agent: str | None = None,
    branch: str | None = None,
    limit: int = 50,
) -> list[SessionSummary]:
    """List the recent sessions, the most recently active first."""
    found = session_notes.find(mnemo.db, scope=scope, agent=agent, branch=branch, limit=limit)
    long_ago = mnemo.now() - notes.KEPT_FOR
    return _summaries(mnemo, [each for each in found if each.active_at >= long_ago])


def report(mnemo: Mnemo, session: str) -> SessionReport:
    """All about one session, named by its id or the start of it."""
    [summary] = _summaries(mnemo, [_named(mnemo, session)])
    db = mnemo.db
    return SessionReport(
        **vars(summary),
        deliveries=tuple(_deliveries(mnemo, rows.of_session(db, summary.id))),
        stored=tuple(queries.load(mnemo, rows.stored_by(db, [summary.id])[summary.id])),
        checkpoints=tuple(checkpoints.of_session(db, summary.id)),
    )


def deliveries_of(mnemo: Mnemo, memory_id: int, limit: int = 20) -> list[Delivery]:
    """Where a memory was delivered, newest first. Each delivery lists that memory alone."""
    return _deliveries(mnemo, rows.of_memory(mnemo.db, memory_id, limit), only=memory_id)


def set_irrelevant(mnemo: Mnemo, delivery_id: int, memory_id: int, irrelevant: bool = True) -> None:
    """Keep a memory from this delivery's trigger in its project, or let it come again."""
    db = mnemo.db
    with db.write():
        delivery = rows.get_many(db, [delivery_id]).get(delivery_id)
        offers = delivery.offers if delivery else ()
        offer = next((each for each in offers if each.memory_id == memory_id), None)
        if delivery is None or offer is None:
            raise NotFoundError(f"delivery {delivery_id} did not hold memory {memory_id}")
        scope = _named(mnemo, delivery.session).scope
        if irrelevant:
            rows.add_irrelevant(db, scope, memory_id, offer.cue)
            return
        for cue in rows.irrelevant_cues(db, scope).get(memory_id, ()):
            if is_ruled_out(offer, [cue]):
                rows.remove_irrelevant(db, scope, memory_id, cue)


def costs(mnemo: Mnemo, scope: str | None = None, most: int = 5) -> Costs:
    """Sum up the costs of one project's sessions and the memories in their reach, or of all."""
    chars = rows.chars_by_session(mnemo.db, scope)
    given = rows.sessions_by_memory(mnemo.db, scope)
    active = queries.ids(mnemo, Selection(scopes=(scope, GLOBAL) if scope else None), Order.OLDEST)
    return Costs(
        sessions=len(chars),
        median_chars=int(median(chars or [0])),
        most_chars=max(chars, default=0),
        most_delivered=tuple(
            (each, given[each.id]) for each in queries.load(mnemo, list(given)[:most])
        ),
        never_delivered=tuple(each for each in active if each not in given),
    )


def _named(mnemo: Mnemo, name: str) -> Session:
    if exact := session_notes.get(mnemo.db, name):
        return exact
    found = session_notes.find(mnemo.db, prefix=name, limit=_CANDIDATES_NAMED)
    if not found:
        raise NotFoundError(f"there is no session {name[:60]!r}; `mnemo sessions` lists them")
    if found[1:]:
        ids = ", ".join(each.id for each in found)
        raise InvalidError(f"several sessions start with {name[:60]!r}, such as {ids}")
    return found[0]


def _summaries(mnemo: Mnemo, sessions: Sequence[Session]) -> list[SessionSummary]:
    stored = rows.stored_by(mnemo.db, [each.id for each in sessions])

    def summary(session: Session) -> SessionSummary:
        count, chars = rows.totals(mnemo.db, session.id)
        return SessionSummary(
            **vars(session),
            note=handover.note_of(mnemo, session),
            delivery_count=count,
            chars=chars,
            stored_count=len(stored[session.id]),
        )

    return list(map(summary, sessions))


def _deliveries(mnemo: Mnemo, ids: Sequence[int], only: int | None = None) -> list[Delivery]:
    session_of = cache(lambda name: _named(mnemo, name))
    cues_in = cache(lambda scope: rows.irrelevant_cues(mnemo.db, scope))

    def delivery(delivery_id: int, row: rows.DeliveryRow) -> Delivery:
        session = session_of(row.session)
        offers = {each.memory_id: each for each in row.offers if only in (None, each.memory_id)}
        memories = tuple(
            DeliveredMemory(
                id=each.id,
                text=each.text,
                reason=offers[each.id].reason,
                is_cut=offers[each.id].is_cut,
                is_irrelevant=is_ruled_out(
                    offers[each.id], cues_in(session.scope).get(each.id, ())
                ),
            )
            for each in queries.load(mnemo, offers)
        )
        return Delivery(
            id=delivery_id,
            session=session.id,
            agent=session.agent,
            at=row.at,
            moment=row.moment,
            trigger=row.trigger,
            chars=row.chars,
            cut=row.cut,
            memories=memories,
            extras=tuple(row.extras),
        )

    with mnemo.db.read():
        return [delivery(*each) for each in rows.get_many(mnemo.db, ids).items()]
