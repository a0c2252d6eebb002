"""The facts tools' upkeep. Neither job lowers trust or lets a fact decay away."""

from dataclasses import dataclass

from mnemo_tui.core import decay
from mnemo_tui.core.memory import Tier
from mnemo_tui.core.progress import Progress
from mnemo_tui.services import browse, dream
from mnemo_tui.services.context import Mnemo
from mnemo_tui.services.facts import lookup, reports
from mnemo_tui.services.gate import Change

_TIERS = list(Tier)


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
    change = Change(mnemo, "learn")
    change.for_each(moves, lambda move: change.update(move[0], tier=move[1]), progress)
    promoted = sum(_TIERS.index(tier) < _TIERS.index(fact.tier) for fact, tier in moves)
    return Learned(promoted, len(moves) - promoted, len(facts) - len(moves))


def consolidate(mnemo: Mnemo, progress: Progress) -> list[Merge]:
    steps = dream.run(mnemo, prune=False, progress=progress).steps
    absorbed = (each.memory_id for each in steps if each.action is dream.Action.CONSOLIDATE)
    return [
        Merge(kept.id, copy.id, round(reports.similarity(kept, copy), 3))
        for copy in browse.load(mnemo, absorbed)
        if (kept := browse.by_uuid(mnemo, copy.successor or ""))
    ]
