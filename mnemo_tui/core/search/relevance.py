"""Whether a hit bears on a prompt, as a head judges from its signals and its lead over the rest."""

import math
from collections.abc import Mapping, Sequence
from itertools import chain, repeat

from mnemo_tui.core.learned.head import Head
from mnemo_tui.core.search.query import Query
from mnemo_tui.core.search.ranking import Hit

JUDGED, COMPARED = 5, 9
LARGEST_TAUGHT_STORE = 1000
# Once the agent has the best hit, another is worth its tokens only if it is this likely to help.
_FURTHER = 0.3
# Most real tasks have no memory, so even the plainest task must not carry a weak hit.
_LEAST_WORK, _MOST_WORK = 0.01, 0.9


def evidence(hits: Sequence[Hit], query: Query, store_size: int) -> list[dict[str, float]]:
    """The signals of the leading hits, which come best first."""
    scores = [*(each.score for each in hits), *[0.0] * COMPARED][:COMPARED]
    work = min(max(query.need["work"], _LEAST_WORK), _MOST_WORK)
    shared = {
        "work": math.log(work / (1 - work)) / 2,
        "words": math.log1p(len(query.words)),
        "store size": math.log10(min(store_size, LARGEST_TAUGHT_STORE)),
    }
    found = []
    for place, hit in enumerate(hits[:JUDGED]):
        others = [*scores[:place], *scores[place + 1 :]]
        shares = {
            "keywords": hit.signals.get("keywords", 0) + hit.signals.get("translation", 0),
            "score": hit.score,
            "lead": max(0, hit.score - others[0]),
            "lag": max(0, others[0] - hit.score),
            "height": hit.score - sum(others[1:]) / len(others[1:]),
        }
        own = {name: 5 * share for name, share in shares.items()} | {"place": math.log1p(place)}
        found.append(own | shared)
    return found


def count_bearing(signals: Sequence[Mapping[str, float]], head: Head) -> int:
    """How many of the leading hits bear on the prompt. None passes over a better one."""
    bars = chain([head.threshold], repeat(max(head.threshold, _FURTHER)))
    passing = [head.probability(signals=each) >= next(bars) for each in signals]
    return passing.index(False) if False in passing else len(passing)
