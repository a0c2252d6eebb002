"""The life of an agent's session, as its hooks report it. `mnemo.session` names the session."""

from collections.abc import Callable

from mnemo_tui.core.sessions.delivery import Occasion
from mnemo_tui.core.sessions.typed import typed_text
from mnemo_tui.services.capture import prompt_buffer
from mnemo_tui.services.context import Mnemo
from mnemo_tui.services.sessions import notes
from mnemo_tui.store import sessions as rows

_COMPACTED = "compact"
# Codex gives the last hook three seconds in all.
_LLM_SECONDS_AT_END = 1.5


def start(mnemo: Mnemo, agent: str | None, *, source: str = "", subagent: str = "") -> str:
    """The brief. Unless the session is resumed, all that it was told before is gone from view."""
    notes.drop_old(mnemo)
    text = _brief(mnemo, agent, source, subagent)
    _logging_failure(mnemo, lambda: prompt_buffer.flush_old(mnemo, llm_seconds=0))
    return text


def prompt(mnemo: Mnemo, agent: str | None, text: str, *, can_inject: bool = True) -> str:
    """Keep the prompt for the note and for capture, and return what it should bring up."""
    from mnemo_tui.services.sessions import auto_recall

    said = typed_text(text)
    _logging_failure(mnemo, lambda: notes.begin_turn(mnemo, said))
    _logging_failure(mnemo, lambda: _take_up(mnemo, said))
    _logging_failure(mnemo, lambda: prompt_buffer.add(mnemo, said))
    if not can_inject:
        return ""
    is_owed = mnemo.session and rows.has_flag(mnemo.db, mnemo.session, "compacted")
    opening = _brief(mnemo, agent, _COMPACTED) if is_owed else ""
    return "\n".join(filter(None, (opening, auto_recall.for_session(mnemo, said, agent).text)))


def compacted(mnemo: Mnemo) -> None:
    """Note that the session was compacted, so that its next prompt brings the brief.

    This is for an agent that takes no text at this point.
    """
    if mnemo.session:
        with mnemo.db.write():
            rows.set_flag(mnemo.db, mnemo.session, "compacted", mnemo.now())


def end(mnemo: Mnemo) -> None:
    if mnemo.session:
        _logging_failure(mnemo, lambda: notes.close(mnemo))
        prompt_buffer.flush(mnemo, mnemo.session, llm_seconds=_LLM_SECONDS_AT_END)


def _brief(mnemo: Mnemo, agent: str | None, source: str, subagent: str = "") -> str:
    from mnemo_tui.services.sessions import brief

    composed = brief.compose(mnemo, agent=agent)

    def begin() -> None:
        session = notes.touch(mnemo, continues=composed.continues).id
        rows.clear_flag(mnemo.db, session, "compacted")
        if source != "resume":
            rows.clear_told(mnemo.db, session)

    if mnemo.session and not subagent:
        mnemo.db.write_if_free(begin)
    moment = Occasion.COMPACTION if source == _COMPACTED else Occasion.START
    brief.record(mnemo, composed, Occasion.SUBAGENT if subagent else moment, subagent)
    return composed.text


def _take_up(mnemo: Mnemo, said: str) -> None:
    """Let a session that asks where some work stands continue that work, and not its brief's."""
    from mnemo_tui.core.sessions import resuming

    if resuming.only_asks_where(said) and resuming.subject_of(said):
        from mnemo_tui.services.sessions import handover

        found = handover.about(mnemo, said)
        notes.set_continues(mnemo, found.session if found else None)


def _logging_failure(mnemo: Mnemo, capturing: Callable[[], object]) -> None:
    """Run a capture and only log its failure, which must not cost the agent its memories."""
    try:
        capturing()
    except Exception as error:
        mnemo.log_failure("hook capture", error)
