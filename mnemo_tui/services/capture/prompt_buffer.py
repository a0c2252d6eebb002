"""Capture's first stage: a session's prompts wait, so that the user can take one back."""

import math
from datetime import timedelta
from itertools import groupby
from pathlib import Path

from mnemo_tui.core.model.actor import Actor
from mnemo_tui.services.context import Mnemo
from mnemo_tui.store import prompt_buffer as rows
from mnemo_tui.store import sessions

FULL_AT = 20
OLD_AFTER = timedelta(minutes=30)
_LONGEST_PROMPT = 8000


def add(mnemo: Mnemo, prompt: str) -> None:
    """Keep a prompt of `mnemo.session`, unless it must not be kept."""
    db, session = mnemo.db, mnemo.session
    if not (session and mnemo.config.hooks.capture) or sessions.has_flag(db, session, "muted"):
        return
    from mnemo_tui.core.capture import consent

    waiting = rows.of_session(db, session)
    kept = consent.permitted([*(each.text for each in waiting), prompt])
    folder = _lasting_folder(mnemo)
    with db.write():
        rows.delete(db, (each for each in waiting if each.text not in kept))
        if consent.mutes_session(prompt):
            sessions.set_flag(db, session, "muted", mnemo.now())
        if prompt in kept:
            text = prompt[:_LONGEST_PROMPT]
            rows.add(db, session, mnemo.actor.name, folder, mnemo.now(), text)
    is_old = session in rows.sessions_begun_before(db, mnemo.now() - OLD_AFTER)
    if is_old or len(kept) >= FULL_AT:
        # The agent is waiting, so no language model is asked. The latest can still be taken back.
        _empty(mnemo, session, rows.of_session(db, session)[:-1], llm_seconds=0)


def states_something_new(mnemo: Mnemo, prompt: str) -> bool:
    """Whether the prompt was just kept, and would lead to a proposal."""
    waiting = rows.of_session(mnemo.db, mnemo.session) if mnemo.session else []
    if not waiting or waiting[-1].text != prompt[:_LONGEST_PROMPT]:
        return False
    from mnemo_tui.core.capture.statements import extract

    if not (found := extract(waiting[-1].text)):
        return False
    from mnemo_tui.services.capture import settled

    return not all(settled.memory_for(mnemo, each) for each in found)


def flush(mnemo: Mnemo, session: str, *, llm_seconds: float = math.inf) -> None:
    _empty(mnemo, session, rows.of_session(mnemo.db, session), llm_seconds)


def flush_old(mnemo: Mnemo, *, llm_seconds: float = math.inf) -> None:
    """Empty the buffers of old sessions, which never reported their end."""
    db, long_ago = mnemo.db, mnemo.now() - OLD_AFTER
    for session in rows.sessions_begun_before(db, long_ago):
        _empty(mnemo, session, rows.of_session(db, session)[:-1], llm_seconds)
    # A session may still be running, so its latest prompt waits until it is old itself.
    for session in rows.sessions_begun_before(db, long_ago):
        flush(mnemo, session, llm_seconds=llm_seconds)


def _lasting_folder(mnemo: Mnemo) -> Path:
    """Give the main work tree if there is one, and otherwise the working folder.

    A worktree is often removed before the buffer is emptied, and its project with it.
    """
    main = mnemo.checkout and mnemo.checkout.main_folder
    return main if main and (main / ".git").exists() else mnemo.cwd


def _empty(
    mnemo: Mnemo, session: str, prompts: list[rows.BufferedPrompt], llm_seconds: float
) -> None:
    """Capture what the prompts state, and take them out of the buffer.

    Rows go last, so a hook that is killed half way loses nothing.
    """
    for (agent, folder), group in groupby(prompts, key=lambda each: (each.agent, each.folder)):
        batch = list(group)
        if mnemo.config.hooks.capture:
            from mnemo_tui.services.capture.propose import capture_text

            speaker = mnemo.acting_as(Actor("agent", agent), session).at(folder)
            texts = [each.text for each in batch]
            capture_text(speaker, texts, since=batch[0].at, llm_seconds=llm_seconds)
        with mnemo.db.write():
            rows.delete(mnemo.db, batch)
