"""Having the optional language model turn finished sessions into proposals for review."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import timedelta
from pathlib import Path

from mnemo_tui.core.errors import InvalidError, RefusedError
from mnemo_tui.core.model.actor import Actor
from mnemo_tui.core.model.choices import GLOBAL, Privacy, Status
from mnemo_tui.core.model.draft import Draft, Origin
from mnemo_tui.core.model.memory import Memory
from mnemo_tui.core.model.selection import Selection
from mnemo_tui.core.model.source import Source
from mnemo_tui.core.sessions.handover_text import shortened
from mnemo_tui.core.sessions.note import Session, Turn
from mnemo_tui.files.locks import LockedError, holding
from mnemo_tui.services import access, llm, llm_backend, private_quotes, projects
from mnemo_tui.services.context import Mnemo
from mnemo_tui.services.memories import admission, lookalikes, queries
from mnemo_tui.services.sessions import handover
from mnemo_tui.store import deliveries
from mnemo_tui.store import session_notes as rows

_OVER_AFTER = timedelta(minutes=30)
# Turning the model on must not spend a day's calls on the past month.
_WORTH_READING_FOR = timedelta(days=3)
_MOST_CHARS = 24_000
_SHORTEST_FINDING = 100
_MOST_TURNS = 40
_MOST_KNOWN = 20
_LONGEST_KNOWN = 200
_IMPORTANCE = 0.7


def run(mnemo: Mnemo) -> list[Memory]:
    """Distil each finished session once, for as long as the model may be asked."""
    now, proposed = mnemo.now(), []
    if not (mnemo.config.hooks.capture and llm_backend.is_ready(mnemo)):
        return []
    with suppress(LockedError), holding(mnemo.paths.home / "distil.lock", timeout=0):
        for session in rows.undistilled(mnemo.db, now - _WORTH_READING_FOR):
            is_over = session.ended_at or now - session.active_at >= _OVER_AFTER
            if is_over and llm_backend.is_ready(mnemo):
                proposed += _distil(mnemo, session)
    return proposed


def _distil(mnemo: Mnemo, session: Session) -> list[Memory]:
    db = mnemo.db
    read = rows.last_distilled(db, session.id)
    turns = [each for each in rows.turns(db, session.id) if each.id > read]
    note, proposed = handover.note_of(mnemo, session), []
    told = _told(mnemo, session)
    stored = queries.load(mnemo, deliveries.stored_by(db, [session.id])[session.id])
    # Its answers may retell a private memory in words that no search for quotes would find.
    is_private = any(each.privacy is Privacy.PRIVATE for each in told) or not all(
        each.privacy.may_leave for each in stored
    )
    if note and (note.is_work or len(note.answer) >= _SHORTEST_FINDING) and not is_private:
        known = [each for each in told + stored if each.privacy.may_leave][-_MOST_KNOWN:]
        in_view = [shortened(each.text, _LONGEST_KNOWN) for each in known]
        texts = llm.distil(mnemo, _sendable(mnemo, turns), in_view) or []
        # The user may have taken something back, or forgotten it, while the model was at work.
        if set(turns) <= set(rows.turns(db, session.id)):
            proposed = list(_propose(_as_then(mnemo, session), session, texts))
    with db.write():
        rows.set_distilled(db, session.id, max((each.id for each in turns), default=read))
    return proposed


def _told(mnemo: Mnemo, session: Session) -> list[Memory]:
    told = deliveries.get_many(mnemo.db, deliveries.of_session(mnemo.db, session.id)).values()
    ids = (offer.memory_id for each in told for offer in each.offers if not offer.is_cut)
    return queries.load(mnemo, dict.fromkeys(ids))


def _sendable(mnemo: Mnemo, turns: Sequence[Turn]) -> list[tuple[str, str]]:
    spoken = [each for each in turns if each.prompt or each.answer][-_MOST_TURNS:]
    texts = [text for each in spoken for text in (each.prompt, each.answer)]
    hidden, longest = private_quotes.among(mnemo, texts), _MOST_CHARS // max(1, len(texts))
    shown = [shortened(hidden.get(text, text), longest) for text in texts]
    return list(zip(shown[::2], shown[1::2], strict=True))


def _as_then(mnemo: Mnemo, session: Session) -> Mnemo:
    """The store as the session saw it. Its worktree may be gone by now."""
    folder = Path(session.folder)
    if not folder.is_dir() and session.scope != GLOBAL:
        folder = projects.folder_of(mnemo, session.scope) or folder
    return mnemo.acting_as(Actor("agent", session.agent), session.id).at(folder)


def _propose(mnemo: Mnemo, session: Session, texts: Sequence[str]) -> Iterator[Memory]:
    """Propose the texts for review.

    What the store has, or the user once discarded, is not proposed again.
    """
    settled = Selection(scopes=access.own_scopes(mnemo), statuses=None)
    for text in (each for each in texts if not lookalikes.restated(mnemo, each, settled)):
        draft = Draft(
            text=text,
            status=Status.PENDING_REVIEW,
            importance=_IMPORTANCE,
            tags=("distilled",),
            origin=Origin(source=Source(session=session.id, branch=session.branch)),
        )
        with suppress(InvalidError, RefusedError):
            yield admission.store(mnemo, draft).memory
