"""Capture: what a user's prompts state becomes memories that wait for their review."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from mnemo_tui.core.capture import consent
from mnemo_tui.core.capture.statements import CapturedStatement, extract
from mnemo_tui.core.errors import MnemoError
from mnemo_tui.core.model import limits
from mnemo_tui.core.model.choices import Status
from mnemo_tui.core.model.draft import Draft, Origin
from mnemo_tui.core.model.memory import Memory
from mnemo_tui.core.model.source import Source
from mnemo_tui.core.safety import junk
from mnemo_tui.core.sessions.typed import typed_text
from mnemo_tui.core.text import citations
from mnemo_tui.services import llm, reminders
from mnemo_tui.services.capture import settled
from mnemo_tui.services.context import Mnemo
from mnemo_tui.services.memories import admission

_IMPORTANCE = 0.7


@dataclass(frozen=True)
class Captured:
    proposed: tuple[Memory, ...]
    texts: tuple[str, ...]
    """The new statements, also on a dry run."""
    known: int
    """How many statements the store had already."""


def capture_text(
    mnemo: Mnemo,
    prompts: Sequence[str],
    *,
    session: str | None = None,
    at: datetime | None = None,
    since: datetime | None = None,
    dry_run: bool = False,
    llm_seconds: float = math.inf,
) -> Captured:
    """Propose what one session's prompts state. The optional LLM gets `llm_seconds` to try.

    What an agent has stored `since` the first of the prompts is not proposed as well.
    """
    proposed: list[Memory] = []
    texts: list[str] = []
    known = 0
    for statement in _statements(mnemo, prompts, llm_seconds):
        memory = settled.memory_for(mnemo, statement, since)
        if memory or statement.text in texts:
            known += 1
        else:
            texts.append(statement.text)
            if not dry_run:
                proposed += (made := _propose(mnemo, statement, session, at))
                memory = made[0]
        if memory and statement.corrects and not dry_run:
            reminders.note_correction(mnemo, memory)
    return Captured(tuple(proposed), tuple(texts), known)


def _statements(
    mnemo: Mnemo, prompts: Sequence[str], llm_seconds: float
) -> list[CapturedStatement]:
    said = consent.permitted(map(typed_text, prompts))
    by_head = [statement for prompt in said for statement in extract(prompt)]
    by_llm = llm.extract(mnemo, said, llm_seconds) if said else None

    def traced(text: str) -> CapturedStatement:
        alike = (each for each in by_head if citations.is_supported(text, [each.text]))
        return next(alike, CapturedStatement(text))._replace(text=text)

    found = by_head if by_llm is None else map(traced, by_llm)
    return [each for each in found if _is_substantial(each.text)]


def _is_substantial(text: str) -> bool:
    try:
        limits.check_text(text)
        junk.refuse_scraps(text)
    except MnemoError:
        return False
    return True


def _propose(
    mnemo: Mnemo, statement: CapturedStatement, session: str | None, at: datetime | None
) -> list[Memory]:
    """The memory, and any preference derived from it."""
    source = Source(session=session or mnemo.session, sentence=statement.sentence)
    draft = Draft(
        text=statement.text,
        status=Status.PENDING_REVIEW,
        importance=_IMPORTANCE,
        tags=(settled.TAG,),
        origin=Origin(session=session, created_at=at, source=source),
    )
    stored = admission.store(mnemo, draft, derive=True)
    return [stored.memory, *filter(None, [stored.derived])]
