"""Which predictions are suggested, and how a suggestion rises or fades."""

from collections.abc import Iterable
from dataclasses import replace
from datetime import datetime, timedelta

from mnemo_tui.core import injection
from mnemo_tui.core.display import one_line
from mnemo_tui.core.reminder import MAX_ACTION, Reminder, ReminderStatus

MAX_SUGGESTIONS = 5

_MIN_CONFIDENCE = 0.6
_LIFE = timedelta(days=7)
_TIME_TO_ANSWER = timedelta(days=1)
_COST_OF_BEING_IGNORED = 0.15
_REPEATS_TO_PROMOTE = 2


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
