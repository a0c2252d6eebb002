"""A session, and the note that it leaves for the next one."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from typing import NamedTuple

_LONG_TALK = 3
_SHORTEST_REPORT = 80


class TurnKind(StrEnum):
    TASK = "task"
    QUESTION = "question"
    """A question of one line."""
    CHAT = "chat"
    """No request for a note: small talk, "go on", or "where were we with the refunds?"."""
    WITHHELD = "withheld"
    """Its words may not be kept."""


class Turn(NamedTuple):
    id: int
    at: datetime
    kind: TurnKind
    prompt: str
    answer: str


@dataclass(frozen=True, kw_only=True)
class Session:
    """One run of an agent, as its hooks have reported it."""

    id: str
    """The client's own id."""
    agent: str
    scope: str
    """Its project, or `global` outside any."""
    folder: str
    """The root of its work tree, or else the folder in which it ran."""
    branch: str | None
    started_at: datetime
    active_at: datetime
    ended_at: datetime | None = None
    continues: str | None = None
    """The session whose note it started with, or asked for."""


@dataclass(frozen=True, kw_only=True)
class Note:
    """Where a session's work stands."""

    session: str
    agent: str
    branch: str | None
    at: datetime
    """When it last took up a request or edited a file."""
    task: str
    latest: str
    """The last request, if that is not the task."""
    answer: str
    files: tuple[str, ...]
    """The latest first."""
    summary: str
    is_work: bool
    """False for a session that only answered a question or two."""
    is_solid: bool
    """It edited files or went on for long, so no slighter note may push it out."""

    @property
    def texts(self) -> tuple[str, ...]:
        return (self.task, self.latest, self.answer, self.summary)


def compose(
    session: Session, turns: Sequence[Turn], edits: dict[str, datetime], summary: str
) -> Note | None:
    """The session's note, or None if there is nothing to say. `edits` has the latest first."""
    requests = [turn for turn in turns if turn.kind in (TurnKind.TASK, TurnKind.QUESTION)]
    if not (requests or edits or summary):
        return None
    tasks = [turn for turn in requests if turn.kind is TurnKind.TASK]
    task = next((turn.prompt for turn in tasks or requests), "")
    latest = requests[-1].prompt if requests else ""
    reports = [turn for turn in turns if _is_report(turn)]
    is_solid = bool(edits or summary) or len(requests) >= _LONG_TALK
    return Note(
        session=session.id,
        agent=session.agent,
        branch=session.branch,
        at=max([session.started_at, *edits.values(), *(each.at for each in requests + reports)]),
        task=task,
        latest="" if latest == task else latest,
        answer=reports[-1].answer if reports else "",
        files=tuple(edits),
        summary=summary,
        is_work=is_solid or bool(tasks),
        is_solid=is_solid,
    )


def _is_report(turn: Turn) -> bool:
    """Tell whether a turn's answer reports on the work.

    The reply to "thanks" must not displace the account of the work.
    """
    shortest = _SHORTEST_REPORT if turn.kind is TurnKind.CHAT else 1
    return len(turn.answer) >= shortest
