"""What the facts tools report about the whole store. Nothing here writes."""

from dataclasses import dataclass
from datetime import timedelta

from mnemo_tui.core import tokens
from mnemo_tui.core.lint import single
from mnemo_tui.core.memory import Memory
from mnemo_tui.core.progress import Progress
from mnemo_tui.services import browse, lint
from mnemo_tui.services.context import Mnemo
from mnemo_tui.services.facts import lookup

_OVERSIZED = 300
_MANY_USES = 30
_LOW_HELPFUL_RATE = 0.05
_AGING = timedelta(days=60)
# The original reports no pair below this, so its callers may take a lower score for none.
_LEAST_SCORE = 0.3


@dataclass(frozen=True)
class Contradiction:
    older: Memory
    newer: Memory
    shared_names: list[str]
    name_overlap: float
    similarity: float

    @property
    def score(self) -> float:
        """Lint found a clash. The more the two share, the likelier it is about the same thing."""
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
    """The likeliest first."""
    findings = lint.run(mnemo, progress=progress).findings
    ids = [each.memory_ids for each in findings if each.check is lint.Check.CONTRADICTION]
    pairs = (browse.load(mnemo, each) for each in ids)
    # A finding may also be about a rule in a file, which is no fact.
    found = [_contradiction(mnemo, *pair) for pair in pairs if len(pair) == 2]
    return sorted(found, key=lambda each: -each.score)[:limit]


def audit(mnemo: Mnemo) -> Audit:
    facts, now = lookup.most_trusted(mnemo, min_trust=0), mnemo.now()
    much_used = (each for each in facts if each.access_count > _MANY_USES)
    return Audit(
        total=len(facts),
        oversized=[each for each in facts if len(each.text) > _OVERSIZED],
        long=[each for each in facts if len(each.text) > single.OVERLONG],
        unhelpful=[each for each in much_used if helpful_rate(each) < _LOW_HELPFUL_RATE],
        aging=[each for each in facts if now - single.last_touched(each) > _AGING],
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
