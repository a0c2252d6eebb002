"""What a search or a prompt brings up."""

from dataclasses import dataclass, replace
from typing import Any

from mnemo_tui.core.reminders import prediction
from mnemo_tui.core.reminders.prediction import MAX_SUGGESTIONS
from mnemo_tui.core.reminders.reminder import Reminder, ReminderStatus, sets_off
from mnemo_tui.core.text import tokens
from mnemo_tui.services import access
from mnemo_tui.services.context import Mnemo
from mnemo_tui.services.reminders.suggestions import current
from mnemo_tui.store import reminders as rows

_FIRED_AT_A_TIME = 5
_CHARACTERS_READ = 20_000


@dataclass(frozen=True)
class Due:
    reminders: tuple[Reminder, ...] = ()
    suggestions: tuple[Reminder, ...] = ()

    def view(self) -> dict[str, list[dict[str, Any]]]:
        """The keys that a search's reply gains."""
        return {key: [each.view() for each in found] for key, found in vars(self).items() if found}


def fire_due(mnemo: Mnemo, text: str, *, automatic: bool = False) -> Due:
    """Fire the reminders that the text sets off, and add the suggestions that it is time to show.

    A search shows each suggestion once a day, and whenever it is on the subject. A prompt
    (`automatic`) shows it once a day at most, and only when it is on the subject.
    """
    suggestions = current(mnemo)
    pending = rows.find(mnemo.db, access.own_scopes(mnemo), [ReminderStatus.PENDING])
    if not pending and not suggestions:
        return Due()
    terms = set(tokens.terms(text[:_CHARACTERS_READ]))
    shown = [each for each in suggestions if _is_timely(each, terms, automatic)]
    _note_shown(mnemo, [each.id for each in shown if not each.suggested_at])
    set_off = [
        each
        for each in pending
        if not each.has_lapsed(mnemo.now()) and sets_off(each.trigger, terms)
    ]
    return Due(_fire(mnemo, set_off[:_FIRED_AT_A_TIME]), tuple(shown[:MAX_SUGGESTIONS]))


def _is_timely(suggestion: Reminder, terms: set[str], automatic: bool) -> bool:
    unseen = suggestion.suggested_at is None
    if automatic:
        return unseen and sets_off(suggestion.trigger, terms)
    return unseen or not terms.isdisjoint(prediction.topic_terms(suggestion.trigger))


def _note_shown(mnemo: Mnemo, ids: list[int]) -> None:
    def note() -> None:
        for reminder in filter(None, (rows.get(mnemo.db, each) for each in ids)):
            rows.save(mnemo.db, replace(reminder, suggested_at=mnemo.now()))

    if ids:
        mnemo.db.write_if_free(note)


def _fire(mnemo: Mnemo, reminders: list[Reminder]) -> tuple[Reminder, ...]:
    """Mark reminders as fired, and return those to show.

    While the store is busy a reminder is shown but stays pending: better twice than never.
    """
    fired = {
        each.id: replace(each, status=ReminderStatus.FIRED, fired_at=mnemo.now())
        for each in reminders
    }

    def claim() -> None:
        for reminder in reminders:
            if rows.get(mnemo.db, reminder.id) == reminder:
                rows.save(mnemo.db, fired[reminder.id])
            else:
                del fired[reminder.id]

    if reminders:
        mnemo.db.write_if_free(claim)
    return tuple(fired.values())
