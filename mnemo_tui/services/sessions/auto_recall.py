"""The governor of what a prompt brings up: a budget, and nothing that the agent already has.

Most prompts bring up nothing, so each step loads its modules only when a prompt gets that far.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from mnemo_tui.core.model.memory import Memory
from mnemo_tui.core.reminders.reminder import ReminderStatus
from mnemo_tui.core.sessions import context_block
from mnemo_tui.core.sessions.context_block import Budget
from mnemo_tui.services.context import Mnemo
from mnemo_tui.services.search import for_prompt
from mnemo_tui.store import reminders as reminder_rows
from mnemo_tui.store import sessions

_LONGEST_SHARE = 0.8


@dataclass(frozen=True)
class Recall:
    text: str
    """Empty when there is nothing to add."""
    memories: tuple[Memory, ...]
    cut: tuple[Memory, ...]
    """Relevant, but over the budget."""
    in_files: int
    """How many were passed over because the agent loads them from a file."""


def preview(mnemo: Mnemo, prompt: str, agent: str | None = None) -> Recall:
    """What a new session would be given for this prompt. It fires and records nothing."""
    return _governed(mnemo, prompt, agent, told=(), notices=())


def for_session(mnemo: Mnemo, prompt: str, agent: str | None) -> Recall:
    """What to add to a prompt of `mnemo.session`, with any reminders that it sets off."""
    if for_prompt.is_skipped(prompt) and not _any_reminder_waits(mnemo):
        return Recall("", memories=(), cut=(), in_files=0)
    if mnemo.config.hooks.recall:
        for_prompt.prepare_for(mnemo, prompt)
    told = sessions.told(mnemo.db, mnemo.session) if mnemo.session else set()
    recall = _governed(mnemo, prompt, agent, told, _reminder_lines(mnemo, prompt))
    if recall.memories:
        _note_told(mnemo, recall.memories)
    return recall


def _note_told(mnemo: Mnemo, told: Sequence[Memory]) -> None:
    from mnemo_tui.services.memories import usage

    usage.note_use(mnemo, told)
    if session := mnemo.session:
        ids = [each.id for each in told]
        mnemo.db.write_if_free(lambda: sessions.note_told(mnemo.db, session, ids, mnemo.now()))


def _governed(
    mnemo: Mnemo, prompt: str, agent: str | None, told: Collection[int], notices: Sequence[str]
) -> Recall:
    from mnemo_tui.agents import catalog
    from mnemo_tui.agents.instructions import Loaded

    settings, reader = mnemo.config.hooks, catalog.named(agent) if agent else None
    budget = Budget(settings.recall_chars, reader.context_bytes if reader else None)
    # What the agent has is dropped, not made up for: the next best are no more relevant for it.
    hits = for_prompt.matches(mnemo, prompt, settings.recall_items) if settings.recall else []
    fresh = [hit.memory for hit in hits if hit.memory.id not in told]
    loaded = Loaded(reader if fresh else None, mnemo.cwd)
    unseen = [memory for memory in fresh if not loaded.holds(memory.text)]
    lines, chosen = list(notices), []
    for memory in unseen:
        line = context_block.entry(memory, mnemo.now(), budget.share(_LONGEST_SHARE))
        if budget.admits(context_block.frame([*lines, line])):
            lines.append(line)
            chosen.append(memory)
    return Recall(
        text=context_block.frame(lines) if lines else "",
        memories=tuple(chosen),
        cut=tuple(memory for memory in unseen if memory not in chosen),
        in_files=len(fresh) - len(unseen),
    )


def _any_reminder_waits(mnemo: Mnemo) -> bool:
    """In any scope: to learn the current one takes git, which a skipped prompt can do without."""
    waiting = [each for each in ReminderStatus if each.is_open]
    return bool(reminder_rows.find(mnemo.db, statuses=waiting))


def _reminder_lines(mnemo: Mnemo, prompt: str) -> list[str]:
    from mnemo_tui.services import reminders

    due = reminders.fire_due(mnemo, prompt, automatic=True)
    return [
        *(f'- Reminder, set for "{each.trigger}": {each.action}' for each in due.reminders),
        *(f"- Suggested reminder ({each.evidence}): {each.action}" for each in due.suggestions),
    ]
