"""What a prompt brings up: memories, reminders, and the earlier work that it asks for.

Most prompts bring up nothing, so each step loads its modules only when a prompt gets that far.
"""

from mnemo_tui.core.display import counted
from mnemo_tui.core.sessions import resuming
from mnemo_tui.core.sessions.context_block import Budget
from mnemo_tui.core.sessions.delivery import Notices, Occasion, Recall
from mnemo_tui.services.capture import prompt_buffer
from mnemo_tui.services.context import Mnemo
from mnemo_tui.services.search import for_prompt
from mnemo_tui.store import sessions

_EARLIER_WORK_SHARE = 0.6
_WORTH_STORING = (
    "- This prompt seems to state something lasting. If it does, keep it with store_memory, "
    "in words that stand alone."
)


def preview(mnemo: Mnemo, prompt: str, agent: str | None = None) -> Recall:
    """What a new session would be given for this prompt. It fires and records nothing."""
    stranger = mnemo.acting_as(mnemo.actor)
    return _governed(stranger, prompt, agent, _earlier_work(stranger, prompt))


def for_session(mnemo: Mnemo, prompt: str, agent: str | None) -> Recall:
    """What to add to a prompt of `mnemo.session`, with any reminders that it sets off."""
    notices = _earlier_work(mnemo, prompt)
    if for_prompt.is_skipped(prompt) and not notices and not _any_reminder_waits(mnemo):
        return Recall("", memories=(), cut=(), in_files=0)
    if mnemo.config.hooks.recall:
        for_prompt.prepare_for(mnemo, prompt)
    if prompt_buffer.states_something_new(mnemo, prompt):
        notices = {**notices, "a hint to store what the prompt states": [_WORTH_STORING]}
    return _governed(mnemo, prompt, agent, notices | _reminders(mnemo, prompt))


def _governed(mnemo: Mnemo, prompt: str, agent: str | None, notices: Notices) -> Recall:
    from mnemo_tui.services.sessions import deliveries, governor

    settings = mnemo.config.hooks
    hits = for_prompt.matches(mnemo, prompt, settings.recall_items) if settings.recall else []
    offers = {
        hit.memory: deliveries.offer_of(
            hit.memory.id, hit.memory.text, hit.score, prompt, Occasion.PROMPT
        )
        for hit in hits
    }
    return governor.deliver(mnemo, Occasion.PROMPT, offers, agent, notices=notices)


def _earlier_work(mnemo: Mnemo, prompt: str) -> Notices:
    """The note or checkpoint that a prompt asks for, unless the session has it."""
    settings = mnemo.config.hooks
    if not (settings.recall and resuming.asks_to_resume(prompt)):
        return {}
    from mnemo_tui.core.sessions import handover_text
    from mnemo_tui.services.sessions import deliveries, handover

    found = handover.asked_for(mnemo, prompt)
    if found is None or deliveries.has_given(mnemo, name := handover_text.name_of(found)):
        return {}
    room = Budget(settings.recall_chars).share(_EARLIER_WORK_SHARE)
    return {name: handover_text.lines(found, mnemo.now(), room)}


def _any_reminder_waits(mnemo: Mnemo) -> bool:
    """Tell whether a reminder waits in any scope.

    To learn the current one takes git, which a skipped prompt can do without.
    """
    if not sessions.any_reminder(mnemo.db):
        return False
    from mnemo_tui.core.reminders.reminder import ReminderStatus
    from mnemo_tui.store import reminders as reminder_rows

    waiting = [each for each in ReminderStatus if each.is_open]
    return bool(reminder_rows.find(mnemo.db, statuses=waiting))


def _reminders(mnemo: Mnemo, prompt: str) -> Notices:
    from mnemo_tui.services import reminders

    due = reminders.fire_due(mnemo, prompt, automatic=True)
    lines = [
        *(f'- Reminder, set for "{each.trigger}": {each.action}' for each in due.reminders),
        *(f"- Suggested reminder ({each.evidence}): {each.action}" for each in due.suggestions),
    ]
    return {counted(len(lines), "reminder"): lines} if lines else {}
