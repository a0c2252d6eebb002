"""Capture: what a user's prompts state becomes memories that wait for their review."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from mnemo_tui.core.capture import consent
from mnemo_tui.core.capture.statements import CapturedStatement, StatementKind, extract
from mnemo_tui.core.errors import MnemoError
from mnemo_tui.core.model import limits
from mnemo_tui.core.model.memory import Draft, Memory, Origin, Status
from mnemo_tui.core.model.selection import Selection
from mnemo_tui.core.safety import junk
from mnemo_tui.core.sessions.context_block import without_injected
from mnemo_tui.core.text import citations
from mnemo_tui.services import access, llm, reminders
from mnemo_tui.services.context import Mnemo
from mnemo_tui.services.memories import admission, lookalikes

_IMPORTANCE = 0.7
# What the user discarded is not proposed again. What was superseded may have come true again.
_SETTLED = tuple(set(Status) - {Status.SUPERSEDED})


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
    dry_run: bool = False,
    llm_seconds: float = math.inf,
) -> Captured:
    """Propose what one session's prompts state. The optional LLM gets `llm_seconds` to try."""
    proposed: list[Memory] = []
    texts: list[str] = []
    known = 0
    for statement in _statements(mnemo, prompts, llm_seconds):
        memory = _stored_already(mnemo, statement.text)
        if memory or statement.text in texts:
            known += 1
        else:
            texts.append(statement.text)
            if not dry_run:
                proposed += (made := _propose(mnemo, statement, session, at))
                memory = made[0]
        if memory and statement.kind is StatementKind.CORRECTION and not dry_run:
            reminders.note_correction(mnemo, memory)
    return Captured(tuple(proposed), tuple(texts), known)


def _statements(
    mnemo: Mnemo, prompts: Sequence[str], llm_seconds: float
) -> list[CapturedStatement]:
    said = consent.permitted(map(without_injected, prompts))
    by_rule = [statement for prompt in said for statement in extract(prompt)]
    by_model = llm.extract(mnemo, said, llm_seconds) if said else None

    def kind_of(text: str) -> StatementKind:
        alike = (each.kind for each in by_rule if citations.is_supported(text, [each.text]))
        return next(alike, StatementKind.REQUEST)

    found = (
        by_rule
        if by_model is None
        else [CapturedStatement(text, kind_of(text)) for text in by_model]
    )
    return [each for each in found if _is_substantial(each.text)]


def _is_substantial(text: str) -> bool:
    try:
        limits.check_text(text)
        junk.refuse_scraps(text)
    except MnemoError:
        return False
    return True


def _stored_already(mnemo: Mnemo, text: str) -> Memory | None:
    settled = Selection(scopes=access.own_scopes(mnemo), statuses=_SETTLED)
    return next(iter(lookalikes.restated(mnemo, text, settled)), None)


def _propose(
    mnemo: Mnemo, statement: CapturedStatement, session: str | None, at: datetime | None
) -> list[Memory]:
    """The memory, and any preference derived from it."""
    draft = Draft(
        text=statement.text,
        category=statement.category,
        status=Status.PENDING_REVIEW,
        importance=_IMPORTANCE,
        tags=("captured",),
        origin=Origin(session=session, created_at=at),
    )
    stored = admission.store(mnemo, draft, derive=True)
    return [stored.memory, *filter(None, [stored.derived])]
