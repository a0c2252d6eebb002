"""Keeping a session's note up to date, with only the words that may be kept."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import timedelta

from mnemo_tui.core.model.choices import GLOBAL
from mnemo_tui.core.sessions.note import Session, Turn, TurnKind
from mnemo_tui.services.context import Mnemo
from mnemo_tui.store import session_notes as rows
from mnemo_tui.store import sessions

KEPT_FOR = timedelta(days=30)
PATIENCE = 0.3
"""How long a record of the session waits for another writer: a long job commits every 0.2 s."""
_LONGEST_TEXT = 4000
_LONGEST_TURN = timedelta(hours=6)
_MOST_AT_ONCE = 20


def touch(mnemo: Mnemo, *, continues: str | None = None) -> Session:
    """Record, inside a write, that `mnemo.session` is at work now, and where."""
    assert mnemo.session
    now, folder, branch = mnemo.now(), str(mnemo.root), mnemo.branch
    session = rows.get(mnemo.db, mnemo.session) or Session(
        id=mnemo.session,
        agent=mnemo.actor.name,
        scope=_scope_here(mnemo),
        folder=folder,
        branch=branch,
        started_at=now,
        active_at=now,
        continues=continues if continues and rows.get(mnemo.db, continues) else None,
    )
    # It follows the agent into another worktree, but not on an errand outside its project.
    if folder == session.folder or (mnemo.checkout and _scope_here(mnemo) == session.scope):
        session = replace(session, folder=folder, branch=branch or session.branch)
    session = replace(session, active_at=now, ended_at=None)
    rows.save(mnemo.db, session)
    return session


def running_here(mnemo: Mnemo) -> str | None:
    """The session that this agent's hooks last reported from this work tree, if it is still on."""
    lately, root = mnemo.now() - _LONGEST_TURN, str(mnemo.root)
    latest = (
        rows.find(mnemo.db, agent=mnemo.actor.name, limit=_MOST_AT_ONCE) if mnemo.actor.name else []
    )
    running = (each for each in latest if not each.ended_at and each.active_at > lately)
    return next((each.id for each in running if each.folder == root), None)


def begin_turn(mnemo: Mnemo, prompt: str) -> None:
    """Keep the user's prompt, or do what it asks about keeping the earlier ones."""
    if not (session := mnemo.session) or not prompt:
        return
    kind, taken_back, mutes = TurnKind.WITHHELD, None, False
    if _may_keep_words(mnemo):
        from mnemo_tui.core.capture import consent
        from mnemo_tui.core.sessions import turn_kinds

        if consent.permitted([prompt]):
            kind = turn_kinds.of(prompt)
        else:
            earlier = rows.turns(mnemo.db, session)
            kept = consent.permitted([*(turn.prompt for turn in earlier), prompt])
            taken_back = [turn.id for turn in earlier if turn.prompt not in kept]
            mutes = consent.mutes_session(prompt)
    with mnemo.db.write():
        touch(mnemo)
        if taken_back:
            rows.withhold(mnemo.db, session, taken_back)
        if mutes:
            rows.clear_edits(mnemo.db, session)
        words = "" if kind is TurnKind.WITHHELD else _trimmed(prompt)
        rows.add_turn(mnemo.db, session, mnemo.now(), kind, words)


def end_turn(mnemo: Mnemo, answer: str) -> None:
    if not (session := mnemo.session):
        return
    with mnemo.db.write():
        touch(mnemo)
        turn = rows.last_turn(mnemo.db, session)
        if words := keepable(mnemo, answer, turn):
            now = mnemo.now()
            turn_id = turn.id if turn else rows.add_turn(mnemo.db, session, now, TurnKind.CHAT, "")
            rows.set_answer(mnemo.db, turn_id, words)


def set_continues(mnemo: Mnemo, other: str | None) -> None:
    """Record whose work the session goes on with. Only an older one counts, so no chain loops."""
    if not mnemo.session:
        return
    with mnemo.db.write():
        session, earlier = touch(mnemo), rows.get(mnemo.db, other or "")
        is_older = earlier and earlier.started_at < session.started_at
        rows.save(mnemo.db, replace(session, continues=other if is_older else None))


def add_edits(mnemo: Mnemo, paths: Sequence[str]) -> None:
    def record() -> None:
        if not sessions.has_flag(mnemo.db, session := touch(mnemo).id, "muted"):
            rows.add_edits(mnemo.db, session, paths, mnemo.now())

    if mnemo.session and paths:
        mnemo.db.write_if_free(record, PATIENCE)


def set_summary(mnemo: Mnemo, summary: str) -> None:
    """Keep the session's summary.

    A summary retells the whole session, so one withheld turn withholds it too.
    """
    if not (session := mnemo.session):
        return
    with mnemo.db.write():
        touch(mnemo)
        if all(turn.kind is not TurnKind.WITHHELD for turn in rows.turns(mnemo.db, session)):
            rows.set_summary(mnemo.db, session, keepable(mnemo, summary, None))


def close(mnemo: Mnemo) -> None:
    with mnemo.db.write():
        if mnemo.session and (session := rows.get(mnemo.db, mnemo.session)):
            rows.save(mnemo.db, replace(session, ended_at=mnemo.now()))


def drop_old(mnemo: Mnemo) -> None:
    """Remove all that hooks recorded more than 30 days ago."""
    long_ago = mnemo.now() - KEPT_FOR

    def drop() -> None:
        rows.drop_idle_since(mnemo.db, long_ago)
        sessions.drop_before(mnemo.db, long_ago)

    mnemo.db.write_if_free(drop)


def keepable(mnemo: Mnemo, words: str, turn: Turn | None) -> str:
    """What may be kept of the agent's words in a turn. They may repeat a withheld prompt."""
    if not words or (turn and turn.kind is TurnKind.WITHHELD) or not _may_keep_words(mnemo):
        return ""
    from mnemo_tui.core.safety.injection import suspicion
    from mnemo_tui.core.safety.secrets import find_secret
    from mnemo_tui.core.sessions.context_block import without_injected

    # A note reaches the next agent with no review between.
    kept = _trimmed(without_injected(words))
    return "" if find_secret(words) or suspicion(kept) else kept


def _may_keep_words(mnemo: Mnemo) -> bool:
    is_muted = mnemo.session and sessions.has_flag(mnemo.db, mnemo.session, "muted")
    return mnemo.config.hooks.capture and not is_muted


def _trimmed(text: str) -> str:
    if len(text) <= _LONGEST_TEXT:
        return text
    from mnemo_tui.core.sessions.handover_text import shortened

    return shortened(text, _LONGEST_TEXT)


def _scope_here(mnemo: Mnemo) -> str:
    from mnemo_tui.services import projects

    return projects.register(mnemo) or GLOBAL
