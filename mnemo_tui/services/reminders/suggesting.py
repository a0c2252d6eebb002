"""Keeping the stored suggestions in step with the signals."""

from dataclasses import dataclass, replace

from mnemo_tui.core import suggestion
from mnemo_tui.core.reminder import Reminder, ReminderStatus
from mnemo_tui.services import access
from mnemo_tui.services.context import Mnemo
from mnemo_tui.services.reminders import signals
from mnemo_tui.store import reminders as rows


@dataclass
class _Plan:
    standing: list[Reminder]
    to_save: list[Reminder]
    to_delete: list[int]


def current(mnemo: Mnemo) -> list[Reminder]:
    """The suggestions for this project and global, best first. A busy store delays new ones."""
    if not mnemo.config.reminders.predictions:
        return []
    scopes = access.own_scopes(mnemo)
    plan = _plan(mnemo, scopes)
    if plan.to_save or plan.to_delete:
        mnemo.db.write_if_free(lambda: _apply(mnemo, _plan(mnemo, scopes)))
        plan = _plan(mnemo, scopes)
    return sorted(plan.standing, key=lambda each: -each.confidence)


def _plan(mnemo: Mnemo, scopes: tuple[str, ...]) -> _Plan:
    db, now = mnemo.db, mnemo.now()
    explicit = {each.action for each in rows.find(db, scopes, [ReminderStatus.PENDING])}
    standing, changed, new = [], [], []
    for fresh in signals.predict(mnemo, scopes):
        if known := rows.predicted_like(db, fresh):
            reminder = suggestion.reconsidered(known, fresh, now)
            if reminder != known:
                changed.append(reminder)
            if reminder.status is ReminderStatus.SUGGESTED:
                standing.append(reminder)
        elif fresh.action not in explicit:
            new.append(fresh)
    backed = {each.id for each in standing + changed}
    room = max(suggestion.MAX_SUGGESTIONS - len(standing), 0)
    plan = _Plan(standing, to_save=changed + new[:room], to_delete=[])
    for each in rows.find(db, scopes, [ReminderStatus.SUGGESTED]):
        if each.id in backed:
            continue
        # One that has had its term keeps its row, or its signal would bring it straight back.
        if each.has_lapsed(now):
            plan.to_save.append(replace(each, status=ReminderStatus.EXPIRED))
        else:
            plan.to_delete.append(each.id)
    return plan


def _apply(mnemo: Mnemo, plan: _Plan) -> None:
    rows.delete(mnemo.db, plan.to_delete)
    for reminder in plan.to_save:
        rows.save(mnemo.db, reminder)
