"""Saving where a session left off, for the next one to resume."""

from collections.abc import Iterable
from dataclasses import replace

from mnemo_tui.core.model.checkpoint import Checkpoint, check_checkpoint
from mnemo_tui.core.model.project import THIS_PROJECT
from mnemo_tui.services import access
from mnemo_tui.services.context import Mnemo
from mnemo_tui.store import checkpoints as rows


def save(
    mnemo: Mnemo,
    summary: str,
    decisions: Iterable[str] = (),
    open_loops: Iterable[str] = (),
    next_actions: Iterable[str] = (),
) -> Checkpoint:
    """Record a checkpoint for the current project."""
    from uuid import uuid4  # Slow to load, and the start hook only reads checkpoints.

    checkpoint = Checkpoint(
        uuid=str(uuid4()),
        scope=THIS_PROJECT,
        author=str(mnemo.actor),
        session=mnemo.session,
        branch=mnemo.branch,
        created_at=mnemo.now(),
        summary=summary.strip(),
        decisions=_tidy(decisions),
        open_loops=_tidy(open_loops),
        next_actions=_tidy(next_actions),
    )
    with mnemo.db.write():
        checkpoint = replace(checkpoint, scope=access.scope_to_write(mnemo, THIS_PROJECT))
        adopt(mnemo, checkpoint)
    return checkpoint


def adopt(mnemo: Mnemo, checkpoint: Checkpoint) -> bool:
    """Take a checkpoint as it is, from an export or a remote. False if it is known already."""
    from mnemo_tui.core.safety.injection import refuse_steering  # As slow to load.

    refuse_steering("the checkpoint", *checkpoint.texts)
    check_checkpoint(checkpoint)
    with mnemo.db.write():
        scope = access.scope_to_write(mnemo, checkpoint.scope)
        return rows.insert(mnemo.db, replace(checkpoint, scope=scope))


def latest(mnemo: Mnemo, scope: str | None = None) -> Checkpoint | None:
    """The last checkpoint of a scope, or by default of the branch and project at hand."""
    if scope and (scopes := access.scopes_to_read(mnemo, scope)):
        return next(iter(rows.recent(mnemo.db, scopes[0], 1)), None)
    return rows.latest_on_branch(mnemo.db, access.own_scopes(mnemo)[0], mnemo.branch)


def _tidy(items: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, map(str.strip, items))))
