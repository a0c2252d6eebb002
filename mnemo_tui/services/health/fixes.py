"""Mending findings. Each change to memories is one undoable step, and none touches a file."""

from collections.abc import Iterable, Sequence
from functools import partial
from itertools import compress

from mnemo_tui.core.errors import InvalidError, NotFoundError, StaleError
from mnemo_tui.core.freshness import anchor
from mnemo_tui.core.health import duplicates
from mnemo_tui.core.health.findings import Check, Finding, Fix, Report
from mnemo_tui.core.model.choices import Status
from mnemo_tui.core.model.memory import Memory
from mnemo_tui.core.progress import Progress, unreported
from mnemo_tui.services.context import Mnemo
from mnemo_tui.services.freshness.outdated import Freshness
from mnemo_tui.services.memories import editing, queries
from mnemo_tui.services.memories.gate import ChangeWriter
from mnemo_tui.store import contradictions
from mnemo_tui.store import lint as rows


def apply(
    mnemo: Mnemo, finding: Finding, fix: Fix, *, keep: int | None = None, text: str | None = None
) -> list[int]:
    """Apply one of the finding's fixes, and return the ids of the memories it took out of use.

    `keep` is the memory that stays, by default the finding's last. `text` is a merge's wording.
    """
    _check_request(finding, fix, keep, text)
    with _change_for(mnemo, [finding], fix) as change:
        return _apply(change, finding, fix, keep, text)


def apply_to_all(
    mnemo: Mnemo, findings: Sequence[Finding], fix: Fix, progress: Progress = unreported
) -> list[Finding]:
    """Apply one fix, as one step, to each finding that it fits, and return those."""
    change = _change_for(mnemo, [each for each in findings if fix in each.fixes], fix)

    def settle(finding: Finding) -> bool:
        try:
            _check_request(finding, fix, None, None)
            _apply(change, finding, fix, None, None)
        except (InvalidError, NotFoundError, StaleError):
            return False
        return True

    return list(compress(findings, change.for_each(findings, settle, progress)))


def _change_for(mnemo: Mnemo, findings: Iterable[Finding], fix: Fix) -> ChangeWriter:
    return ChangeWriter(
        mnemo, f"lint {fix}", " ".join(f"{each.check} {each.key}" for each in findings)
    )


def _apply(
    change: ChangeWriter, finding: Finding, fix: Fix, keep: int | None, text: str | None
) -> list[int]:
    mnemo = change.mnemo
    with change:
        if fix in (Fix.DISMISS, Fix.REOPEN):
            _set_dismissed(change, finding, fix is Fix.DISMISS)
            return []
        concerned = [queries.get(mnemo, each) for each in finding.memory_ids]
        if finding.check is not Check.ORPHAN:
            _require_active(concerned)
        kept = queries.get(mnemo, keep) if keep else concerned[-1]
        _mend(change, finding, fix, kept, [each for each in concerned if each.id != kept.id], text)
        after = queries.load(mnemo, finding.memory_ids)
    return [each.id for each in after if each.status is not Status.ACTIVE]


def fix_safe(mnemo: Mnemo, report: Report, progress: Progress = unreported) -> list[Finding]:
    """Apply the fixes that lose nothing, and return the findings that they settled."""
    change = ChangeWriter(mnemo, "lint fix")
    safe = [finding for finding in report.findings if finding.safe]
    return list(compress(safe, change.for_each(safe, partial(_fix_safely, change), progress)))


def merge(mnemo: Mnemo, ids: Iterable[int], text: str | None = None) -> Memory:
    """Fold memories into the best of them, which keeps its text unless one is given."""
    with ChangeWriter(mnemo, "merge") as change:
        concerned = [queries.get(mnemo, each) for each in dict.fromkeys(ids)]
        if len(concerned) < 2:
            raise InvalidError("a merge takes at least two memories")
        kept = duplicates.survivor(concerned)
        if kept.status is not Status.PENDING_REVIEW:
            _require_active([kept])
        return absorb(change, kept, [each for each in concerned if each is not kept], text)


def absorb(
    change: ChangeWriter, kept: Memory, others: Sequence[Memory], text: str | None
) -> Memory:
    edits = duplicates.inheritance(kept, others)
    if text is not None:
        edits["text"] = text
    elif change.mnemo.actor.is_agent:
        # An agent's change of these would cost the survivor its review.
        del edits["tags"], edits["paths"]
    merged = change.update(kept, **edits)
    for other in others:
        change.update(other, status=Status.CONSOLIDATED, successor=kept.uuid)
    return merged


def _check_request(finding: Finding, fix: Fix, keep: int | None, text: str | None) -> None:
    if fix not in finding.fixes:
        raise InvalidError(f"{fix} does not fit this finding; use: {', '.join(finding.fixes)}")
    if keep is not None and keep not in finding.memory_ids:
        raise InvalidError(f"memory {keep} is no part of this finding; keep one that is")
    if text is not None and fix is not Fix.MERGE:
        raise InvalidError("a text goes only with a merge")
    if text is None and fix is Fix.MERGE and finding.check is Check.CONTRADICTION:
        raise InvalidError("these memories disagree, so merging them takes a text that settles it")


def _set_dismissed(change: ChangeWriter, finding: Finding, is_dismissed: bool) -> None:
    change.record()
    if is_dismissed:
        rows.dismiss(change.mnemo.db, finding.key, change.mnemo.now())
        if finding.check is Check.CONTRADICTION:
            contradictions.remove_among(change.mnemo.db, finding.memory_ids)
    else:
        rows.reopen(change.mnemo.db, finding.key)


def _require_active(concerned: Iterable[Memory]) -> None:
    for memory in concerned:
        if memory.status is not Status.ACTIVE:
            raise StaleError(f"memory {memory.id} is {memory.status} by now; look again")


def _mend(
    change: ChangeWriter,
    finding: Finding,
    fix: Fix,
    kept: Memory,
    others: list[Memory],
    text: str | None,
) -> None:
    match fix:
        case Fix.MERGE:
            absorb(change, kept, others, text)
        case Fix.KEEP:
            change.update(others[0], status=Status.ARCHIVED)
        case Fix.SUPERSEDE:
            change.update(others[0], status=Status.SUPERSEDED, successor=kept.uuid)
        case Fix.ARCHIVE:
            change.update(kept, status=Status.ARCHIVED)
        case Fix.VERIFY:
            editing.verify(change, kept)
        case Fix.FOLLOW:
            edits = anchor.followed(kept, Freshness(change.mnemo).losses(kept))
            # Nobody has read the rest of the text on the way.
            change.update(kept, **edits | {"reviewed": kept.reviewed})
        case Fix.MOVE if finding.belongs_in:
            change.update(kept, scope=finding.belongs_in)
        case Fix.DETACH if kept.successor:
            change.update(kept, status=Status.ARCHIVED, successor=None)
        case Fix.DETACH:
            change.update(kept, derived_from=None)


def _fix_safely(change: ChangeWriter, finding: Finding) -> bool:
    """Apply a finding's first fix if it is still safe, and say whether it was.

    The memories may have changed since the report, so safety is judged again.
    """
    concerned = queries.load(change.mnemo, finding.memory_ids)
    if len(concerned) < len(finding.memory_ids):
        return False
    *others, kept = concerned
    if finding.check is Check.DUPLICATE:
        are_active = all(each.status is Status.ACTIVE for each in concerned)
        if not are_active or not duplicates.is_safe(others[0], kept):
            return False
    _mend(change, finding, finding.fixes[0], kept, others, None)
    return True
