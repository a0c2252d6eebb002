"""The facts tools' reports on the store, over mnemo's own lint, tiers and dream."""

from dataclasses import dataclass
from datetime import timedelta

from mnemo_tui.core import decay, tokens
from mnemo_tui.core.lint import single
from mnemo_tui.core.memory import Memory, Tier
from mnemo_tui.core.progress import Progress
from mnemo_tui.services import browse, dream, lint
from mnemo_tui.services.context import Mnemo
from mnemo_tui.services.facts import lookup
from mnemo_tui.services.gate import Change
from mnemo_tui.store import memories as rows

_OVERSIZED = 300
_MANY_USES = 30
_LOW_HELPFUL_RATE = 0.05
_AGING = timedelta(days=60)
_TIERS = list(Tier)


@dataclass(frozen=True)
class Contradiction:
    older: Memory
    newer: Memory
    shared_names: list[str]
    name_overlap: float
    similarity: float


@dataclass(frozen=True)
class Audit:
    facts: list[Memory]
    oversized: list[Memory]
    long: list[Memory]
    unhelpful: list[Memory]
    """Often recalled, and hardly ever called helpful."""
    aging: list[Memory]


@dataclass(frozen=True)
class Learned:
    promoted: int
    demoted: int
    unchanged: int


@dataclass(frozen=True)
class Merge:
    kept: int
    removed: int
    similarity: float


def contradictions(mnemo: Mnemo, limit: int, progress: Progress) -> list[Contradiction]:
    findings = lint.run(mnemo, progress=progress).findings
    ids = [each.memory_ids for each in findings if each.check is lint.Check.CONTRADICTION]
    # A finding may also be about a rule in a file, which is no fact.
    pairs = (browse.load(mnemo, each) for each in ids)
    return [_contradiction(mnemo, *pair) for pair in pairs if len(pair) == 2][:limit]


def audit(mnemo: Mnemo) -> Audit:
    facts, now = lookup.most_trusted(mnemo, min_trust=0), mnemo.now()
    much_used = (each for each in facts if each.access_count > _MANY_USES)
    return Audit(
        facts=facts,
        oversized=[each for each in facts if len(each.text) > _OVERSIZED],
        long=[each for each in facts if len(each.text) > single.OVERLONG],
        unhelpful=[each for each in much_used if helpful_rate(each) < _LOW_HELPFUL_RATE],
        aging=[each for each in facts if now - single.last_touched(each) > _AGING],
    )


def helpful_rate(fact: Memory) -> float:
    return fact.helpful_count / max(fact.access_count, 1)


def learn(mnemo: Mnemo, progress: Progress) -> Learned:
    """Move each fact to the tier that its use has earned. Trust stays, so repeating is harmless."""
    facts, now = lookup.most_trusted(mnemo, min_trust=0), mnemo.now()
    earned = [(each, decay.deserved_tier(each, now)) for each in facts]
    moves = [(fact, tier) for fact, tier in earned if tier is not fact.tier]
    change = Change(mnemo, "learn")
    change.for_each(moves, lambda move: change.update(move[0], tier=move[1]), progress)
    promoted = sum(_TIERS.index(tier) < _TIERS.index(fact.tier) for fact, tier in moves)
    return Learned(promoted, len(moves) - promoted, len(facts) - len(moves))


def consolidate(mnemo: Mnemo, progress: Progress) -> list[Merge]:
    """Dream, but let nothing decay away."""
    steps = dream.run(mnemo, prune=False, progress=progress).steps
    absorbed = (each.memory_id for each in steps if each.action is dream.Action.CONSOLIDATE)
    return [
        Merge(kept.id, copy.id, _similarity(kept, copy))
        for copy in browse.load(mnemo, absorbed)
        if (kept := rows.by_uuid(mnemo.db, copy.successor or ""))
    ]


def _contradiction(mnemo: Mnemo, older: Memory, newer: Memory) -> Contradiction:
    names = lookup.names_of(mnemo, older), lookup.names_of(mnemo, newer)
    shared = sorted(set.intersection(*names))
    return Contradiction(older, newer, shared, _jaccard(*names), _similarity(older, newer))


def _similarity(one: Memory, other: Memory) -> float:
    return _jaccard(set(tokens.terms(one.text)), set(tokens.terms(other.text)))


def _jaccard(one: set[str], other: set[str]) -> float:
    return len(one & other) / max(len(one | other), 1)
