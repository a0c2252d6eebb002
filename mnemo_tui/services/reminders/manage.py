"""Setting, listing, accepting and dismissing reminders."""

from dataclasses import replace
from datetime import timedelta

from mnemo_tui.core.errors import InvalidError, NotFoundError
from mnemo_tui.core.model.choices import GLOBAL
from mnemo_tui.core.model.limits import check_text
from mnemo_tui.core.model.project import THIS_PROJECT
from mnemo_tui.core.reminders import prediction
from mnemo_tui.core.reminders.reminder import (
    MAX_ACTION,
    MAX_DAYS,
    MAX_TRIGGER,
    Reminder,
    ReminderStatus,
    trigger_words,
)
from mnemo_tui.core.safety import injection
from mnemo_tui.core.safety.secrets import refuse_secrets
from mnemo_tui.services import access
from mnemo_tui.services.context import Mnemo
from mnemo_tui.services.reminders import suggestions
from mnemo_tui.store import reminders as rows

_OPEN = tuple(status for status in ReminderStatus if status.is_open)


def set_reminder(
    mnemo: Mnemo,
    trigger: str,
    action: str,
    *,
    scope: str | None = None,
    expires_in_days: int | None = None,
) -> Reminder:
    """Set a reminder.

    Setting a reminder again renews it, and setting one that was suggested accepts it.
    """
    trigger, action, now = trigger.strip(), action.strip(), mnemo.now()
    _check(mnemo, trigger, action, expires_in_days)
    expires_at = now + timedelta(days=expires_in_days) if expires_in_days else None
    with mnemo.db.write():
        target = access.scope_to_write(mnemo, scope or THIS_PROJECT)
        reminder = Reminder(
            trigger=trigger, action=action, scope=target, author=str(mnemo.actor), created_at=now
        )
        for known in rows.find(mnemo.db, (target, GLOBAL), _OPEN):
            if known.subject and known.action == action:
                reminder = prediction.accepted(replace(known, trigger=trigger), now)
            elif (known.trigger, known.action, known.scope) == (trigger, action, target):
                reminder = known
        return rows.save(mnemo.db, replace(reminder, expires_at=expires_at))


def listing(mnemo: Mnemo, scope: str | None = None, *, everything: bool = False) -> list[Reminder]:
    """The waiting reminders, then the suggestions. `everything` adds those that are over."""
    scopes, now = access.scopes_to_read(mnemo, scope), mnemo.now()
    suggestions.current(mnemo)
    found = [
        replace(each, status=ReminderStatus.EXPIRED) if each.has_lapsed(now) else each
        for each in rows.find(mnemo.db, scopes)
    ]
    wanted = list(ReminderStatus if everything else _OPEN)
    if not mnemo.config.reminders.predictions:
        wanted.remove(ReminderStatus.SUGGESTED)
    return [each for status in wanted for each in found if each.status is status]


def accept(mnemo: Mnemo, reminder_id: int) -> Reminder:
    """Make a suggestion an explicit reminder, or set one that is over again."""
    with mnemo.db.write():
        return rows.save(mnemo.db, prediction.accepted(_get(mnemo, reminder_id), mnemo.now()))


def dismiss(mnemo: Mnemo, reminder_id: int) -> Reminder:
    """Cancel a reminder. A dismissed suggestion is not made again."""
    with mnemo.db.write():
        dismissed = replace(_get(mnemo, reminder_id), status=ReminderStatus.DISMISSED)
        return rows.save(mnemo.db, dismissed)


def delete(mnemo: Mnemo, reminder_id: int) -> Reminder:
    """Erase a reminder and its text."""
    with mnemo.db.write():
        reminder = _get(mnemo, reminder_id)
        rows.delete(mnemo.db, [reminder.id])
        return reminder


def _get(mnemo: Mnemo, reminder_id: int) -> Reminder:
    reminder = rows.get(mnemo.db, reminder_id)
    if reminder is None:
        raise NotFoundError(f"there is no reminder {reminder_id}; `mnemo reminders` lists them")
    access.check_reach(mnemo, reminder.scope)
    return reminder


def _check(mnemo: Mnemo, trigger: str, action: str, days: int | None) -> None:
    check_text(trigger, "trigger", MAX_TRIGGER)
    check_text(action, "action", MAX_ACTION)
    refuse_secrets(trigger, action)
    if not trigger_words(trigger):
        raise InvalidError("the trigger holds no word; give the words that should set it off")
    if days is not None and not 1 <= days <= MAX_DAYS:
        raise InvalidError(f"a reminder can expire in 1 to {MAX_DAYS} days, not {days}")
    if mnemo.actor.is_agent:
        way_out = "the user can set it with `mnemo reminders add`"
        injection.refuse_steering("the reminder", f"{trigger}\n{action}", way_out=way_out)
