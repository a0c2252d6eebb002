"""Recording what a session is told, and what it need not be told."""

from collections.abc import Iterable, Sequence

from mnemo_tui.core.display import one_line
from mnemo_tui.core.sessions.delivery import Occasion, Offer, is_ruled_out, words_cue
from mnemo_tui.services import access
from mnemo_tui.services.context import Mnemo
from mnemo_tui.services.sessions import notes
from mnemo_tui.store import deliveries as rows
from mnemo_tui.store import session_notes, sessions

_WORDS_NAMED = 4
_LONGEST_TRIGGER = 300
_BRIEFS = (Occasion.START, Occasion.COMPACTION, Occasion.SUBAGENT)


def record(
    mnemo: Mnemo,
    moment: Occasion,
    text: str,
    offers: Sequence[Offer],
    *,
    trigger: str = "",
    extras: Sequence[str] = (),
    cut: int | None = None,
    subagent: str = "",
) -> None:
    """Log a delivery to `mnemo.session`. It never fails, and is no use of the memories.

    A memory that we chose to show has not thereby proved useful, and counting it would make
    whatever was shown once rank higher for good.
    """
    db, now = mnemo.db, mnemo.now()

    def write() -> None:
        session = notes.touch(mnemo).id
        turn = session_notes.last_turn(db, session)
        kept = trigger if moment is Occasion.FILE else notes.keepable(mnemo, trigger, turn)
        delivery = rows.DeliveryRow(
            session=session,
            turn=turn.id if turn else None,
            at=now,
            moment=moment,
            trigger=one_line(kept, _LONGEST_TRIGGER),
            chars=len(text),
            cut=sum(each.is_cut for each in offers) if cut is None else cut,
            extras=extras,
            offers=offers,
        )
        rows.add(db, delivery)
        # A server cannot tell which context searched: it may have been a subagent's.
        if moment is not Occasion.SEARCH:
            given = [each.memory_id for each in offers if not each.is_cut]
            listener = sessions.listener(session, subagent)
            key = sessions.briefed(listener) if moment in _BRIEFS else listener
            sessions.note_told(db, key, given, now)

    if mnemo.session and (text or offers):
        db.write_if_free(write, notes.PATIENCE)


def is_logged(mnemo: Mnemo) -> bool:
    """Whether hooks have reported the session. Only then do its tool calls go in the log."""
    return session_notes.get(mnemo.db, mnemo.session or "") is not None


def offer_of(memory_id: int, text: str, score: float, query: str, moment: Occasion) -> Offer:
    """Say why a search found a memory, using none of the query's words that its text lacks."""
    from mnemo_tui.core.sessions.resuming import subject_of
    from mnemo_tui.core.text import tokens

    shared = subject_of(query) & subject_of(text)
    spelled = {tokens.stem(word): word for word in tokens.surface_terms(text)}
    words = ", ".join([word for term, word in spelled.items() if term in shared][:_WORDS_NAMED])
    reason = f"shares the words {words}" if words else "close in meaning"
    return Offer(memory_id, f"{reason} (score {score:.2f})", words_cue(moment, shared))


def told(mnemo: Mnemo, moment: Occasion, subagent: str = "") -> set[int]:
    """The memories that the session, or one of its subagents, need not be told at this moment.

    A tool call may repeat the brief: a warning counts when the agent is about to do the thing.
    """
    if not mnemo.session:
        return set()
    listener = sessions.listener(mnemo.session, subagent)
    keys = [listener, sessions.briefed(listener)] if moment is Occasion.PROMPT else [listener]
    return {memory_id for key in keys for memory_id in sessions.told(mnemo.db, key)}


def has_given(mnemo: Mnemo, extra: str) -> bool:
    """Whether the session has this note or checkpoint in view."""
    return bool(mnemo.session) and extra in rows.extras_in_view(mnemo.db, mnemo.session or "")


def welcome(mnemo: Mnemo, offers: Iterable[Offer]) -> list[Offer]:
    """The offers that the user has not called irrelevant in this project."""
    if not (offers := list(offers)):
        return []
    cues = irrelevant_cues(mnemo)
    return [each for each in offers if not is_ruled_out(each, cues.get(each.memory_id, ()))]


def irrelevant_cues(mnemo: Mnemo) -> dict[int, list[str]]:
    return rows.irrelevant_cues(mnemo.db, access.own_scopes(mnemo)[0])
