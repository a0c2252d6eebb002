"""The facts tools' reports and tidying. Nothing here lowers trust or lets a fact decay away."""

from dataclasses import dataclass
from datetime import timedelta

from mnemo_tui.core.health import memory_checks
from mnemo_tui.core.health.findings import Check
from mnemo_tui.core.model import decay
from mnemo_tui.core.model.choices import Tier
from mnemo_tui.core.model.memory import Memory
from mnemo_tui.core.progress import Progress
from mnemo_tui.core.text import tokens
from mnemo_tui.services.context import Mnemo
from mnemo_tui.services.facts import lookup
from mnemo_tui.services.health import dream, lint
from mnemo_tui.services.memories import queries
from mnemo_tui.services.memories.gate import ChangeWriter

_OVERSIZED = 300
_MANY_USES = 30
_LOW_HELPFUL_RATE = 0.05
_AGING = timedelta(days=60)
# npm mnemo reports no pair below this, so its callers may take a lower score for none.
_LEAST_SCORE = 0.3
_TIERS = list(Tier)


@dataclass(frozen=True)
class Contradiction:
    older: Memory
    newer: Memory
    shared_names: list[str]
    name_overlap: float
    similarity: float

    @property
    def score(self) -> float:
        """How likely the clash that lint found is real.

        The more the two share, the likelier they are about the same thing.
        """
        shared = (self.similarity + (self.name_overlap or self.similarity)) / 2
        return _LEAST_SCORE + (1 - _LEAST_SCORE) * shared


@dataclass(frozen=True)
class Audit:
    total: int
    oversized: list[Memory]
    long: list[Memory]
    unhelpful: list[Memory]
    """Often recalled, and hardly ever called helpful."""
    aging: list[Memory]


def contradictions(mnemo: Mnemo, limit: int, progress: Progress) -> list[Contradiction]:
    """Find the facts that contradict each other, the likeliest first."""
    findings = lint.run(mnemo, progress=progress, patience=lint.AGENT_PATIENCE).findings
    ids = [each.memory_ids for each in findings if each.check is Check.CONTRADICTION]
    pairs = (queries.load(mnemo, each) for each in ids)
    # A finding may also be about a rule in a file, which is no fact.
    found = [_contradiction(mnemo, *pair) for pair in pairs if len(pair) == 2]
    return sorted(found, key=lambda each: -each.score)[:limit]


def audit(mnemo: Mnemo) -> Audit:
    facts, now = lookup.most_trusted(mnemo, min_trust=0), mnemo.now()
    much_used = (each for each in facts if each.access_count > _MANY_USES)
    return Audit(
        total=len(facts),
        oversized=[each for each in facts if len(each.text) > _OVERSIZED],
        long=[each for each in facts if len(each.text) > memory_checks.OVERLONG],
        unhelpful=[each for each in much_used if helpful_rate(each) < _LOW_HELPFUL_RATE],
        aging=[each for each in facts if now - memory_checks.last_touched(each) > _AGING],
    )


def helpful_rate(fact: Memory) -> float:
    return fact.helpful_count / max(fact.access_count, 1)


def similarity(one: Memory, other: Memory) -> float:
    return _jaccard(set(tokens.terms(one.text)), set(tokens.terms(other.text)))


def _contradiction(mnemo: Mnemo, older: Memory, newer: Memory) -> Contradiction:
    names = lookup.names_of(mnemo, older), lookup.names_of(mnemo, newer)
    shared = sorted(set.intersection(*names))
    return Contradiction(older, newer, shared, _jaccard(*names), similarity(older, newer))


def _jaccard(one: set[str], other: set[str]) -> float:
    return len(one & other) / max(len(one | other), 1)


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


def learn(mnemo: Mnemo, progress: Progress) -> Learned:
    """Move each fact to the tier that its use has earned."""
    facts, now = lookup.most_trusted(mnemo, min_trust=0), mnemo.now()
    earned = [(each, decay.deserved_tier(each, now)) for each in facts]
    moves = [(fact, tier) for fact, tier in earned if tier is not fact.tier]
    change = ChangeWriter(mnemo, "learn")
    change.for_each(moves, lambda move: change.update(move[0], tier=move[1]), progress)
    promoted = sum(_TIERS.index(tier) < _TIERS.index(fact.tier) for fact, tier in moves)
    return Learned(promoted, len(moves) - promoted, len(facts) - len(moves))


def consolidate(mnemo: Mnemo, progress: Progress) -> list[Merge]:
    steps = dream.run(mnemo, prune=False, progress=progress).steps
    absorbed = (each.memory_id for each in steps if each.action is dream.DreamAction.CONSOLIDATE)
    return [
        Merge(kept.id, copy.id, round(similarity(kept, copy), 3))
        for copy in queries.load(mnemo, absorbed)
        if (kept := queries.by_uuid(mnemo, copy.successor or ""))
    ]
