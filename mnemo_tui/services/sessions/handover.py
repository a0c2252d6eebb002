"""Finding where earlier work stands: the notes and checkpoints that a session should be given."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import timedelta
from typing import NamedTuple

from mnemo_tui.core.model.checkpoint import Checkpoint
from mnemo_tui.core.model.choices import GLOBAL
from mnemo_tui.core.sessions import note as note_rules
from mnemo_tui.core.sessions.handover_text import Handover, time_of
from mnemo_tui.core.sessions.note import Note, Session, TurnKind
from mnemo_tui.services import access
from mnemo_tui.services.context import Mnemo
from mnemo_tui.services.memories import checkpoints
from mnemo_tui.services.sessions.notes import KEPT_FOR
from mnemo_tui.store import checkpoints as checkpoint_rows
from mnemo_tui.store import session_notes as rows

_SESSIONS_READ = 300
_RECENT = 20
_OTHER_BRANCH_FOR = timedelta(days=7)
_LEAST_COVERAGE = 0.5


class Opening(NamedTuple):
    here: list[Handover]
    """This branch's work, the newest first."""
    elsewhere: Handover | None
    """The latest work on another branch."""


def note_of(mnemo: Mnemo, session: Session) -> Note | None:
    """Compose a session's note.

    A session that was only told to go on has the task of the one that it continues.
    """
    note = _own_note(mnemo, session)
    while note and not note.task and (earlier := rows.get(mnemo.db, session.continues or "")):
        session, inherited = earlier, _own_note(mnemo, earlier)
        note = replace(note, task=inherited.task) if inherited else note
    return note


def opening(mnemo: Mnemo) -> Opening:
    """What a brief starts with."""
    scope = access.own_scopes(mnemo)[0]
    sessions, branch = _sessions(mnemo, scope), mnemo.branch
    here = str(mnemo.root)
    # After a compaction, a session's own work comes before that of one running beside it.
    ours = sorted(
        (each for each in sessions if each.branch == branch and (branch or each.folder == here)),
        key=lambda each: each.id != mnemo.session,
    )
    latest = _latest(_work(mnemo, ours), checkpoints.latest(mnemo))

    recently = mnemo.now() - _OTHER_BRANCH_FOR
    theirs = (
        each for each in sessions if each.branch not in (None, branch) and each.active_at > recently
    )
    others: list[Handover | None] = [
        next((note for note in _work(mnemo, theirs) if note.is_solid), None),
        checkpoint_rows.latest_off_branch(mnemo.db, scope, branch),
    ]
    recent = (each for each in others if each and time_of(each) > recently)
    elsewhere = max(recent, key=time_of, default=None)
    shown = _fit_for_agents(mnemo, [*latest, elsewhere] if elsewhere else latest)
    return Opening(shown[: len(latest)], shown[-1] if elsewhere else None)


def asked_for(mnemo: Mnemo, prompt: str) -> Handover | None:
    """The earlier work that a prompt asks to resume."""
    from mnemo_tui.core.sessions import resuming

    earlier_turns = rows.turns(mnemo.db, mnemo.session or "")[:-1]
    is_under_way = any(turn.kind is not TurnKind.CHAT for turn in earlier_turns)
    return None if is_under_way and not resuming.looks_back(prompt) else about(mnemo, prompt)


def about(mnemo: Mnemo, question: str) -> Handover | None:
    """The earlier work in this project, on any branch, that a question is about.

    Unless it asks to resume something, only recent work counts, and must have all of its words.
    """
    from mnemo_tui.core.sessions import resuming

    subject, resumes = resuming.subject_of(question), resuming.asks_to_resume(question)
    if not subject:
        return next(iter(opening(mnemo).here), None) if resumes else None
    scope, least = access.own_scopes(mnemo)[0], _LEAST_COVERAGE if resumes else 1
    sessions = _sessions(mnemo, scope, _SESSIONS_READ if resumes else _RECENT)
    notes = filter(None, (note_of(mnemo, each) for each in sessions if each.id != mnemo.session))
    saved = checkpoint_rows.recent(mnemo.db, scope, _RECENT)

    def coverage(each: Handover) -> float:
        files = each.files if isinstance(each, Note) else ()
        return resuming.coverage(subject, [*each.texts, *files, each.branch or ""])

    def rank(each: Handover) -> tuple[object, ...]:
        weight = (each.is_solid, each.is_work) if isinstance(each, Note) else (True, True)
        return weight[1], coverage(each), weight[0], time_of(each)

    candidates: list[Handover] = [*saved, *notes]
    matching = [each for each in candidates if coverage(each) >= least]
    return _fit_for_agents(mnemo, [max(matching, key=rank)])[0] if matching else None


def _own_note(mnemo: Mnemo, session: Session) -> Note | None:
    db = mnemo.db
    parts = rows.turns(db, session.id), rows.edits(db, session.id), rows.summary(db, session.id)
    return note_rules.compose(session, *parts)


def _sessions(mnemo: Mnemo, scope: str, limit: int = _SESSIONS_READ) -> list[Session]:
    """List a scope's recent sessions that have a note.

    Folders outside any project share a scope, but not their work.
    """
    found = rows.with_notes(mnemo.db, scope, mnemo.now() - KEPT_FOR, limit)
    return [each for each in found if scope != GLOBAL or each.folder == str(mnemo.root)]


def _work(mnemo: Mnemo, sessions: Iterable[Session]) -> Iterator[Note]:
    return (note for each in sessions if (note := note_of(mnemo, each)) and note.is_work)


def _latest(notes: Iterator[Note], checkpoint: Checkpoint | None) -> list[Handover]:
    """The newest note, unless the checkpoint is newer, and what that note must not push out."""
    since = (each for each in notes if not checkpoint or each.at >= checkpoint.created_at)
    newest = next(since, None)
    before = next((each for each in since if each.is_solid), None)
    # Only a checkpoint lists open loops, so it stays until two sessions of real work have followed.
    if newest and newest.is_solid and before:
        return [newest]
    return [each for each in (newest, before, checkpoint) if each]


def _fit_for_agents(mnemo: Mnemo, handovers: list[Handover]) -> list[Handover]:
    """Hide the private memories that they quote."""
    if not handovers:
        return []
    from mnemo_tui.services import private_quotes

    def cleaned(note: Note) -> Note:
        hidden = private_quotes.among(mnemo, note.texts)
        task, latest, answer, summary = (hidden.get(text, text) for text in note.texts)
        # The session that wrote a summary has it already.
        summary = "" if note.session == mnemo.session else summary
        return replace(note, task=task, latest=latest, answer=answer, summary=summary)

    return [
        cleaned(each) if isinstance(each, Note) else private_quotes.hidden_in(mnemo, [each])[0]
        for each in handovers
    ]
