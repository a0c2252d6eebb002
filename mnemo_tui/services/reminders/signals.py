"""Recording the behaviour that predictions come from, and reading it back as predictions."""

from collections.abc import Iterator
from dataclasses import replace

from mnemo_tui.core import prediction, suggestion
from mnemo_tui.core.limits import check_text
from mnemo_tui.core.memory import UNRETIRED, Memory, Privacy
from mnemo_tui.core.prediction import CORRECTIONS_COUNT_FOR, QUIET_AFTER, Outcome, WorkflowRun
from mnemo_tui.core.project import THIS_PROJECT
from mnemo_tui.core.reminder import MAX_TRIGGER, Reminder
from mnemo_tui.core.secrets import refuse_secrets
from mnemo_tui.core.selection import Selection
from mnemo_tui.services import access, private_quotes
from mnemo_tui.services.context import Mnemo
from mnemo_tui.store import checkpoints, memories, selections
from mnemo_tui.store import signals as rows

_CHECKPOINTS_READ = 20
_QUIET_AT_A_TIME = 3


def note_correction(mnemo: Mnemo, memory: Memory) -> None:
    """The user has just made, or made again, the correction that this memory holds."""
    with mnemo.db.write():
        rows.drop_before(mnemo.db, mnemo.now() - CORRECTIONS_COUNT_FOR)
        rows.add_correction(mnemo.db, memory.id, mnemo.now())


def observe_workflow(
    mnemo: Mnemo,
    workflow: str,
    summary: str,
    outcome: Outcome = Outcome.SUCCESS,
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
        rows.drop_before(mnemo.db, run.at - CORRECTIONS_COUNT_FOR)
        rows.add_workflow_run(mnemo.db, run)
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
    return suggestion.worth_suggesting(each for each in candidates if each.action not in quoting)


def _corrections(mnemo: Mnemo, quotable: Selection) -> Iterator[Reminder]:
    ids = rows.corrected_ids(mnemo.db, mnemo.now() - CORRECTIONS_COUNT_FOR)
    heard = replace(quotable, ids=tuple(ids), statuses=UNRETIRED)
    found = {memory.id: memory for memory in selections.find(mnemo.db, heard)} if ids else {}
    return prediction.from_corrections([found[each] for each in ids if each in found], mnemo.now())


def _of_scope(mnemo: Mnemo, scope: str, quotable: Selection) -> Iterator[Reminder]:
    db, now = mnemo.db, mnemo.now()
    lately = now - CORRECTIONS_COUNT_FOR
    yield from prediction.from_open_loops(checkpoints.recent(db, scope, _CHECKPOINTS_READ), now)
    yield from prediction.from_workflows(rows.workflow_runs(db, scope, lately), now)
    if counts := rows.replacement_counts(db, scope):
        for memory in selections.find(db, replace(quotable, ids=tuple(counts))):
            if memory.updated_at >= lately:
                yield prediction.from_superseding(memory, counts[memory.id], now)
    quiet = rows.quiet_ids(db, scope, quotable, now - QUIET_AFTER, now, _QUIET_AT_A_TIME)
    yield from (prediction.from_quiet_memory(each, now) for each in memories.get_many(db, quiet))
