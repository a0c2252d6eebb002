"""Asking the optional language model about the pairs that the heads are least sure of."""

from mnemo_tui.core.health.pair_checks import Pair
from mnemo_tui.core.progress import Progress, unreported
from mnemo_tui.core.safety.secrets import find_secret
from mnemo_tui.services import llm, llm_backend, private_quotes
from mnemo_tui.services.context import Mnemo
from mnemo_tui.services.health import pairs
from mnemo_tui.services.health.lint import in_use, oldest_first

_SETTLED_AT_ONCE = 20


def settle(mnemo: Mnemo, scope: str | None, progress: Progress = unreported) -> int:
    """Let the language model judge some pairs, and say how many it settled.

    Its verdicts are kept, so each run goes on to other pairs.
    """
    if not llm_backend.is_ready(mnemo):
        return 0
    asked = doubtful_pairs(mnemo, scope, progress)
    texts = [(each.older.text, each.newer.text) for each in asked]
    answers = (llm.judge_pairs(mnemo, texts) if asked else None) or []
    for pair, verdict in zip(asked, answers, strict=False):
        pairs.record(mnemo, pair, verdict)
    return len(answers)


def doubtful_pairs(
    mnemo: Mnemo, scope: str | None = None, progress: Progress = unreported
) -> list[Pair]:
    """List the most doubtful pairs among the memories that may leave the machine."""
    memories = oldest_first(mnemo, in_use(mnemo, scope), progress)
    quoting = private_quotes.among(mnemo, [each.text for each in memories])
    sendable = [
        each
        for each in memories
        if each.privacy.may_leave and each.text not in quoting and not find_secret(each.text)
    ]
    doubtful = (each for each in pairs.compare(mnemo, sendable, progress).pairs if each.is_doubtful)
    return sorted(doubtful, key=lambda pair: abs(pair.margin))[:_SETTLED_AT_ONCE]
