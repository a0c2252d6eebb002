"""What predictions are made from. Every query reads a bounded number of rows."""

from datetime import datetime

from mnemo_tui.core.model.selection import Selection
from mnemo_tui.core.reminders.prediction import RunOutcome, WorkflowRun
from mnemo_tui.core.times import stamp
from mnemo_tui.store import selections
from mnemo_tui.store.columns import to_column
from mnemo_tui.store.database import Database

_RECENT = 100
_MOST_USED = 200


def add_correction(db: Database, memory_id: int, at: datetime) -> None:
    db.insert("corrections", {"memory_id": memory_id, "at": stamp(at)})


def corrected_ids(db: Database, since: datetime) -> list[int]:
    """A memory's id for each recent correction, oldest first."""
    rows = db.rows("SELECT memory_id, at FROM corrections ORDER BY id DESC LIMIT ?", [_RECENT])
    return [memory_id for memory_id, at in reversed(rows) if at >= stamp(since)]


def add_workflow_run(db: Database, run: WorkflowRun) -> None:
    db.insert("workflow_runs", {name: to_column(value) for name, value in vars(run).items()})


def workflow_runs(db: Database, scope: str, since: datetime) -> list[WorkflowRun]:
    """List a scope's recent workflow runs, oldest first."""
    rows = db.rows(
        "SELECT workflow, outcome, at, summary FROM workflow_runs"
        " WHERE scope = ? ORDER BY id DESC LIMIT ?",
        [scope, _RECENT],
    )
    return [
        WorkflowRun(scope, workflow, RunOutcome(outcome), datetime.fromisoformat(at), summary)
        for workflow, outcome, at, summary in reversed(rows)
        if at >= stamp(since)
    ]


def drop_before(db: Database, moment: datetime) -> None:
    for table in ("corrections", "workflow_runs"):
        db.run(f"DELETE FROM {table} WHERE at < ?", [stamp(moment)])


def replacement_counts(db: Database, scope: str) -> dict[int, int]:
    """For each memory that ends a recent line of supersessions, how many came before it."""
    rows = db.rows(
        "WITH RECURSIVE line (first, next) AS ("
        "   SELECT * FROM (SELECT id, successor FROM memories INDEXED BY memories_superseded"
        "       WHERE status = 'superseded' AND scope = ? ORDER BY id DESC LIMIT ?)"
        "   UNION SELECT first, successor FROM line JOIN memories ON uuid = next"
        "       WHERE status = 'superseded')"
        " SELECT id, count(*) FROM line CROSS JOIN memories ON uuid = next"
        " WHERE status = 'active' GROUP BY id HAVING count(*) > 1",
        [scope, _RECENT],
    )
    return {row[0]: row[1] for row in rows}


def quiet_ids(
    db: Database, scope: str, allowed: Selection, since: datetime, now: datetime, limit: int
) -> list[int]:
    """The most used memories not used `since`, but for those whose suggestion has had its term."""
    condition, parameters = selections.where(allowed)
    return db.column(
        "SELECT id FROM memories NOT INDEXED WHERE id IN ("
        "   SELECT id FROM memories INDEXED BY memories_much_used"
        "   WHERE status = 'active' AND access_count >= 3 AND scope = ?"
        "   ORDER BY access_count DESC LIMIT ?)"
        f" AND last_accessed_at < ? AND {condition} AND NOT EXISTS ("
        "   SELECT 1 FROM reminders"
        "   WHERE memory_id = memories.id AND coalesce(reminders.expires_at, '') <= ?)"
        " ORDER BY access_count DESC, last_accessed_at, id LIMIT ?",
        [scope, _MOST_USED, stamp(since), *parameters, stamp(now), limit],
    )
