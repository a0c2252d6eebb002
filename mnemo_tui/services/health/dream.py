"""Tidying that needs no decision: it deletes nothing, and is one undoable step."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from mnemo_tui.core.config import RecallSettings
from mnemo_tui.core.health import duplicates, memory_checks, pair_checks
from mnemo_tui.core.model import decay
from mnemo_tui.core.model.choices import Choice, Privacy, Status, Tier
from mnemo_tui.core.model.memory import Memory
from mnemo_tui.core.pairs.verdicts import Verdict
from mnemo_tui.core.progress import Progress, unreported
from mnemo_tui.core.safety.secrets import find_secret
from mnemo_tui.core.text.compare import differs_materially
from mnemo_tui.core.times import days_between
from mnemo_tui.services import llm
from mnemo_tui.services.context import Mnemo
from mnemo_tui.services.health import pairs
from mnemo_tui.services.health.fixes import absorb
from mnemo_tui.services.health.lint import in_use, oldest_first, undismissed
from mnemo_tui.services.memories import queries
from mnemo_tui.services.memories.gate import ChangeWriter
from mnemo_tui.store import deliveries

_DECAYED = 0.15
_GRACE_DAYS = 30
_USUAL_TRUST = 0.5


class DreamAction(Choice):
    EXPIRE = "expire"
    CONSOLIDATE = "consolidate"
    ARCHIVE = "archive"
    RETIER = "retier"


@dataclass(frozen=True)
class Step:
    action: DreamAction
    memory_id: int
    text: str
    detail: str


@dataclass(frozen=True)
class Dream:
    dry_run: bool
    scanned: int
    counts: dict[DreamAction, int]
    change_id: int | None
    """What `mnemo undo` takes back; None if nothing was written."""
    steps: list[Step]


@dataclass(frozen=True)
class _Plan:
    """What is to become of one memory, and of the copies that it absorbs."""

    memory: Memory
    copies: Sequence[Memory] = ()
    text: str | None = None

    @property
    def merged(self) -> Memory:
        if not self.copies:
            return self.memory
        edits = duplicates.inheritance(self.memory, self.copies)
        return replace(self.memory, **edits | {"text": self.text or self.memory.text})


def run(
    mnemo: Mnemo,
    *,
    scope: str | None = None,
    dry_run: bool = False,
    prune: bool = True,
    progress: Progress = unreported,
) -> Dream:
    """Expire what is due, consolidate duplicates, archive what has decayed and move tiers.

    Without `prune`, what has decayed stays.
    """
    now, settings = mnemo.now(), mnemo.config.recall
    memories = oldest_first(mnemo, replace(in_use(mnemo, scope), unexpired_at=None), progress)
    plans = [_Plan(each) for each in memories if _is_due(each, now)]
    plans += _consolidated(mnemo, [each for each in memories if not _is_due(each, now)], progress)
    fading = (each for each in plans if prune and _has_decayed(each.merged, now, settings))
    # A delivery earns a memory no rank, but one that agents are still being told is not idle.
    decayed = {each.memory.id for each in fading} - deliveries.brought_up(mnemo.db)
    work = [(plan, steps) for plan in plans if (steps := list(_steps(plan, now, decayed)))]
    change = ChangeWriter(mnemo, "dream")
    if not dry_run:
        done = change.for_each(work, lambda each: _carry_out(change, *each, now), progress)
        work = [each for each, is_done in zip(work, done, strict=True) if is_done]
    taken = [step for _, steps in work for step in steps]
    counts = {action: sum(step.action is action for step in taken) for action in DreamAction}
    return Dream(dry_run, len(memories), counts, change.id, taken)


def _consolidated(mnemo: Mnemo, memories: list[Memory], progress: Progress) -> list[_Plan]:
    """Make a plan for each memory that stays, with the copies that it absorbs.

    Restatements merge as they are. Paraphrases merge only if a language model words the two.
    """
    by_id = {each.id: each for each in memories}
    clean = [each for each in memories if not find_secret(each.text)]
    found = (
        pair
        for pair in pairs.without_models(mnemo, clean, progress)
        if pair.judgement.leaning is Verdict.DUPLICATE and pair.judgement.is_sure
    )
    copies: defaultdict[int, list[Memory]] = defaultdict(list)
    texts: dict[int, str] = {}
    absorbed: set[int] = set()
    for finding in undismissed(mnemo, pair_checks.findings_of(found)):
        copy, kept = (by_id[each] for each in finding.memory_ids)
        if absorbed & {copy.id, kept.id} or not duplicates.may_join(copy, kept):
            continue
        if not finding.safe:
            together = [kept, *copies[kept.id], copy, *copies[copy.id]]
            if (text := _reworded(mnemo, together)) is None:
                continue
            texts[kept.id] = text
        copies[kept.id] += [copy, *copies[copy.id]]
        absorbed.add(copy.id)
    remaining = (each for each in memories if each.id not in absorbed)
    return [_Plan(each, copies.get(each.id, ()), texts.get(each.id)) for each in remaining]


def _reworded(mnemo: Mnemo, memories: list[Memory]) -> str | None:
    if any(differs_materially(memories[0].text, each.text) for each in memories[1:]):
        return None
    return llm.merge_texts(mnemo, memories)


def _steps(plan: _Plan, now: datetime, decayed: set[int]) -> Iterator[Step]:
    memory = plan.merged
    for copy in plan.copies:
        reworded = f", which now reads: {plan.text}" if plan.text else ""
        yield Step(
            DreamAction.CONSOLIDATE, copy.id, copy.text, f"into memory {memory.id}{reworded}"
        )
    if _is_due(memory, now):
        yield Step(DreamAction.EXPIRE, memory.id, memory.text, "its term ended")
    elif memory.id in decayed:
        yield Step(DreamAction.ARCHIVE, memory.id, memory.text, "old, unused and of little worth")
    elif (tier := decay.deserved_tier(memory, now)) is not memory.tier:
        yield Step(DreamAction.RETIER, memory.id, memory.text, f"{memory.tier} to {tier}")


def _is_due(memory: Memory, now: datetime) -> bool:
    return memory.expires_at is not None and memory.expires_at <= now


def _has_decayed(memory: Memory, now: datetime, settings: RecallSettings) -> bool:
    # A shared memory is read from its file, where no use is counted.
    if memory.privacy is Privacy.SHARED or decay.deserved_tier(memory, now) is Tier.CORE:
        return False
    worth = decay.retention(memory, now, settings) * min(1, memory.trust / _USUAL_TRUST)
    return worth < _DECAYED and days_between(memory_checks.last_touched(memory), now) >= _GRACE_DAYS


def _carry_out(change: ChangeWriter, plan: _Plan, steps: list[Step], now: datetime) -> bool:
    """Carry out a plan, or return False if one of its memories has changed since it was made."""
    planned = [plan.memory, *plan.copies]
    current = queries.load(change.mnemo, [each.id for each in planned])
    if [each.revision for each in current] != [each.revision for each in planned]:
        return False
    if plan.copies:
        absorb(change, plan.memory, plan.copies, plan.text)
    if steps[-1].action in (DreamAction.EXPIRE, DreamAction.ARCHIVE):
        change.update(plan.memory, status=Status.ARCHIVED)
    elif steps[-1].action is DreamAction.RETIER:
        change.update(plan.memory, tier=decay.deserved_tier(plan.merged, now))
    return True
