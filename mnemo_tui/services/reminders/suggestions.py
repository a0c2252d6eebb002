"""Recording the behaviour that predictions come from, and keeping suggestions in step with it."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from mnemo_tui.core.model.choices import UNRETIRED, Privacy
from mnemo_tui.core.model.limits import check_text
from mnemo_tui.core.model.memory import Memory
from mnemo_tui.core.model.project import THIS_PROJECT
from mnemo_tui.core.model.selection import Selection
from mnemo_tui.core.reminders import prediction
from mnemo_tui.core.reminders.prediction import (
    CORRECTIONS_COUNT_FOR,
    QUIET_AFTER,
    RunOutcome,
    WorkflowRun,
)
from mnemo_tui.core.reminders.reminder import MAX_TRIGGER, Reminder, ReminderStatus
from mnemo_tui.core.safety.secrets import refuse_secrets
from mnemo_tui.services import access, private_quotes
from mnemo_tui.services.context import Mnemo
from mnemo_tui.store import checkpoints, memories, reminder_signals, selections
from mnemo_tui.store import reminders as rows

_CHECKPOINTS_READ = 20
_QUIET_AT_A_TIME = 3


def note_correction(mnemo: Mnemo, memory: Memory) -> None:
    """Record that the user has just made, or made again, the correction that this memory holds."""
    with mnemo.db.write():
        reminder_signals.drop_before(mnemo.db, mnemo.now() - CORRECTIONS_COUNT_FOR)
        reminder_signals.add_correction(mnemo.db, memory.id, mnemo.now())


def observe_workflow(
    mnemo: Mnemo,
    workflow: str,
    summary: str,
    outcome: RunOutcome = RunOutcome.SUCCESS,
    *,
    scope: str | None = None,
) -> WorkflowRun:
    """Record how one run of a named workflow went."""
    check_text(workflow, "workflow's name", MAX_TRIGGER)
    check_text(summary, "summary")
    refuse_secrets(workflow, summary)
    with mnemo.db.write():
        scope = access.scope_to_write(mnemo, scope or THIS_PROJECT)
        run = WorkflowRun(scope, workflow.strip(), outcome, mnemo.now(), summary.strip())
        reminder_signals.drop_before(mnemo.db, run.at - CORRECTIONS_COUNT_FOR)
        reminder_signals.add_workflow_run(mnemo.db, run)
        return run


def predict(mnemo: Mnemo, scopes: tuple[str, ...]) -> list[Reminder]:
    """What the signals in these scopes suggest now, best first."""
    quotable = Selection(
        scopes=scopes,
        privacies=tuple(each for each in Privacy if each.may_leave),
        min_trust=access.TRUST_FLOOR,
        unexpired_at=mnemo.now(),
    )
    candidates = list(_corrections(mnemo, quotable))
    for scope in scopes:
        candidates += _of_scope(mnemo, scope, quotable)
    quoting = private_quotes.among(mnemo, [each.action for each in candidates])
    return prediction.worth_suggesting(each for each in candidates if each.action not in quoting)


def _corrections(mnemo: Mnemo, quotable: Selection) -> Iterator[Reminder]:
    ids = reminder_signals.corrected_ids(mnemo.db, mnemo.now() - CORRECTIONS_COUNT_FOR)
    heard = replace(quotable, ids=tuple(ids), statuses=UNRETIRED)
    found = {memory.id: memory for memory in selections.find(mnemo.db, heard)} if ids else {}
    return prediction.from_corrections([found[each] for each in ids if each in found], mnemo.now())


def _of_scope(mnemo: Mnemo, scope: str, quotable: Selection) -> Iterator[Reminder]:
    db, now = mnemo.db, mnemo.now()
    lately = now - CORRECTIONS_COUNT_FOR
    yield from prediction.from_open_loops(checkpoints.recent(db, scope, _CHECKPOINTS_READ), now)
    yield from prediction.from_workflows(reminder_signals.workflow_runs(db, scope, lately), now)
    if counts := reminder_signals.replacement_counts(db, scope):
        for memory in selections.find(db, replace(quotable, ids=tuple(counts))):
            if memory.updated_at >= lately:
                yield prediction.from_superseding(memory, counts[memory.id], now)
    quiet = reminder_signals.quiet_ids(
        db, scope, quotable, now - QUIET_AFTER, now, _QUIET_AT_A_TIME
    )
    yield from (prediction.from_quiet_memory(each, now) for each in memories.get_many(db, quiet))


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
    for fresh in predict(mnemo, scopes):
        if known := rows.predicted_like(db, fresh):
            reminder = prediction.reconsidered(known, fresh, now)
            if reminder != known:
                changed.append(reminder)
            if reminder.status is ReminderStatus.SUGGESTED:
                standing.append(reminder)
        elif fresh.action not in explicit:
            new.append(fresh)
    backed = {each.id for each in standing + changed}
    room = max(prediction.MAX_SUGGESTIONS - len(standing), 0)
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
