"""Reminders predicted from past behaviour, and how such a suggestion rises or fades."""

import zlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from mnemo_tui.core.display import counted, one_line
from mnemo_tui.core.model.checkpoint import Checkpoint
from mnemo_tui.core.model.choices import Choice, Status
from mnemo_tui.core.model.memory import Memory
from mnemo_tui.core.reminders.reminder import (
    MAX_ACTION,
    Reminder,
    ReminderSource,
    ReminderStatus,
    trigger_words,
)
from mnemo_tui.core.safety import injection
from mnemo_tui.core.text import stop_words, tokens
from mnemo_tui.core.times import days_between

QUIET_AFTER = timedelta(days=14)
CORRECTIONS_COUNT_FOR = timedelta(days=30)
MAX_SUGGESTIONS = 5

_SAME_TOPIC = 0.6
_LONGEST_WORD = 40
_LONGEST_CJK_WORD = 4
_MIN_CONFIDENCE = 0.6
_LIFE = timedelta(days=7)
_TIME_TO_ANSWER = timedelta(days=1)
_COST_OF_BEING_IGNORED = 0.15
_REPEATS_TO_PROMOTE = 2


class RunOutcome(Choice):
    SUCCESS = "success"
    FAILURE = "failure"
    CORRECTED = "corrected"
    MISSED = "missed"


@dataclass(frozen=True)
class WorkflowRun:
    scope: str
    workflow: str
    outcome: RunOutcome
    at: datetime
    summary: str


def from_open_loops(checkpoints: Sequence[Checkpoint], now: datetime) -> Iterator[Reminder]:
    """The loops that the newest checkpoint, which comes first, has left open for a day or more."""
    listings = [set(map(_fingerprint, each.open_loops)) for each in checkpoints]
    for loop in checkpoints[0].open_loops if checkpoints else ():
        subject = _fingerprint(loop)
        # How many checkpoints in a row have listed it.
        unbroken = [*(subject in listing for listing in listings), False].index(False)
        times = [each.created_at for each in checkpoints[:unbroken]]
        if (days := days_between(times[-1], now)) >= 1:
            yield Reminder(
                trigger=trigger_for(loop),
                action=f"Still open: {loop}",
                scope=checkpoints[0].scope,
                source=ReminderSource.OPEN_LOOP,
                subject=subject,
                confidence=0.9 * (0.6 + 0.4 * min(days / 3, 1)),
                evidence=f"left open in a checkpoint {counted(int(days), 'day')} ago",
                occurrences=len({each.date() for each in times}),
                created_at=now,
            )


def from_corrections(heard: Sequence[Memory], now: datetime) -> Iterator[Reminder]:
    """Suggest a reminder for each topic that the user has corrected.

    `heard` holds a memory once for each time the user made its correction, oldest first.
    """
    for topic in _by_topic(heard):
        memory = next((each for each in topic if each.status is Status.ACTIVE), topic[0])
        action = (
            f"Keep to this correction: {memory.text}"
            if memory.status is Status.ACTIVE
            else f"Ask the user to approve their correction, memory {memory.id} (`mnemo review`)"
        )
        evidence = f"the user made this correction {counted(len(topic), 'time')}"
        yield _repeated(
            _about(memory, ReminderSource.CORRECTION, action, now), len(topic), evidence
        )


def from_superseding(memory: Memory, replaced: int, now: datetime) -> Reminder:
    action = f"This keeps changing, so check it before relying on it: {memory.text}"
    evidence = f"memory {memory.id} follows {counted(replaced, 'superseded version')}"
    return _repeated(_about(memory, ReminderSource.SUPERSEDING, action, now), replaced, evidence)


def from_workflows(runs: Iterable[WorkflowRun], now: datetime) -> Iterator[Reminder]:
    """Suggest a reminder for each workflow whose runs went wrong.

    Runs come oldest first. A success makes up for one run that went wrong.
    """
    wrong: dict[tuple[str, str], list[WorkflowRun]] = {}
    for run in runs:
        earlier = wrong.setdefault((run.scope, _fingerprint(run.workflow)), [])
        if run.outcome is RunOutcome.SUCCESS:
            del earlier[:1]
        else:
            earlier.append(run)
    for (scope, subject), failed in wrong.items():
        if failed:
            last = failed[-1]
            about = Reminder(
                trigger=last.workflow,
                action=f"Take care with {last.workflow}; last time: {last.summary}",
                scope=scope,
                source=ReminderSource.WORKFLOW,
                subject=subject,
                created_at=now,
            )
            evidence = f"corrected, missed or failed {counted(len(failed), 'time')}"
            yield _repeated(about, len(failed), evidence)


def from_quiet_memory(memory: Memory, now: datetime) -> Reminder:
    days = days_between(memory.last_accessed_at or memory.created_at, now)
    strength = 0.5 + 0.3 * min(days / 42, 1) + 0.2 * min(memory.access_count / 10, 1)
    action = f"Check whether this still holds: {memory.text}"
    return replace(
        _about(memory, ReminderSource.QUIET_MEMORY, action, now),
        confidence=0.7 * strength,
        evidence=f"used {memory.access_count:,} times, then not for {counted(int(days), 'day')}",
    )


def trigger_for(text: str) -> str:
    """Two telling words of the text. Long words stand in for rare ones."""
    words = [
        word[: _LONGEST_CJK_WORD if tokens.is_cjk(word) else _LONGEST_WORD]
        for word in _telling_words(text)
    ]
    longest = sorted(words, key=len, reverse=True)[:2]
    return " ".join(word for word in words if word in longest)


def topic_terms(text: str) -> set[str]:
    """What a text is about. One CJK character says too little."""
    return {term for term in tokens.terms(" ".join(_telling_words(text))) if len(term) > 1}


def _telling_words(text: str) -> list[str]:
    words = list(dict.fromkeys(trigger_words(text)))
    return [word for word in words if word not in stop_words.ENGLISH] or words


def _about(memory: Memory, source: ReminderSource, action: str, now: datetime) -> Reminder:
    # Nothing of a memory that awaits review may reach an agent, not even as a trigger.
    trigger = trigger_for(memory.text) if memory.status is Status.ACTIVE else "review"
    return Reminder(
        trigger=trigger,
        action=action,
        scope=memory.scope,
        source=source,
        subject=memory.uuid,
        memory_id=memory.id,
        created_at=now,
    )


def _repeated(about: Reminder, times: int, evidence: str) -> Reminder:
    confidence = 0.85 * min(0.6 + 0.1 * times, 1)
    return replace(about, confidence=confidence, evidence=evidence, occurrences=times)


def _by_topic(memories: Sequence[Memory]) -> list[list[Memory]]:
    topics: list[tuple[set[str], list[Memory]]] = []
    for memory in memories:
        terms = topic_terms(memory.text)
        for known, members in topics:
            overlap = len(terms & known) / max(min(len(terms), len(known)), 1)
            if members[0].scope == memory.scope and overlap >= _SAME_TOPIC:
                members.append(memory)
                break
        else:
            topics.append((terms, [memory]))
    return [members for _, members in topics]


def _fingerprint(text: str) -> str:
    """Tells a scope's few subjects apart, without a copy of text that may be forgotten."""
    return f"{zlib.crc32(' '.join(tokens.words(text)).encode()):08x}"


def worth_suggesting(candidates: Iterable[Reminder]) -> list[Reminder]:
    """The confident and harmless ones, best first, and one for each memory or action."""
    kept: dict[object, Reminder] = {}
    for each in sorted(candidates, key=lambda each: -each.confidence):
        if each.confidence >= _MIN_CONFIDENCE and not injection.suspicion(each.action):
            suggestion = replace(
                each,
                action=one_line(each.action, MAX_ACTION),
                status=ReminderStatus.SUGGESTED,
                confidence=round(each.confidence, 2),
                expires_at=each.created_at + _LIFE,
            )
            kept.setdefault(each.memory_id or each.action, suggestion)
    return list(kept.values())


def reconsidered(known: Reminder, fresh: Reminder, now: datetime) -> Reminder:
    """What becomes of an earlier prediction, now that its signal reads as `fresh`."""
    if known.status not in (ReminderStatus.SUGGESTED, ReminderStatus.EXPIRED):
        return known
    current = replace(known, action=fresh.action, evidence=fresh.evidence)
    if fresh.occurrences >= known.occurrences + _REPEATS_TO_PROMOTE:
        return accepted(replace(current, confidence=fresh.confidence), now)
    if known.status is ReminderStatus.EXPIRED:
        return known
    if known.suggested_at and now - known.suggested_at >= _TIME_TO_ANSWER:
        lower = round(known.confidence - _COST_OF_BEING_IGNORED, 2)
        current = replace(current, confidence=lower, suggested_at=None)
    if current.has_lapsed(now) or current.confidence < _MIN_CONFIDENCE:
        return replace(current, status=ReminderStatus.EXPIRED)
    return current


def accepted(reminder: Reminder, now: datetime) -> Reminder:
    """An explicit reminder: it waits for its trigger, however long that takes."""
    return replace(
        reminder, status=ReminderStatus.PENDING, accepted_at=now, expires_at=None, fired_at=None
    )
