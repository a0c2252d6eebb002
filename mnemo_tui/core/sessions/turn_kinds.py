"""Whether a prompt sets a task, asks a passing question or only keeps the talk going."""

import re

from mnemo_tui.core.search.query import has_subject, refine
from mnemo_tui.core.sessions import resuming
from mnemo_tui.core.sessions.note import TurnKind

_LONGEST_QUESTION = 200
_ASKING = (
    r"(?i)^\W*(?:what|who|why|how|when|where|which|is|are|does|explain|describe|tell me|show me)\b"
    r"|[?？吗呢]\W*$|什么|怎么|多少|哪|解释"
)
_POLITE_ORDER = r"(?i)\b(?:can|could|would|will) (?:you|we)\b|帮我|能不能"


def of(prompt: str) -> TurnKind:
    if not has_subject(refine(prompt)) or resuming.only_asks_where(prompt):
        return TurnKind.CHAT
    if resuming.asks_to_resume(prompt) and not resuming.subject_of(prompt):
        return TurnKind.CHAT
    from mnemo_tui.core.safety.injection import suspicion  # Slow to load, and small talk is quick.

    if suspicion(prompt):
        return TurnKind.CHAT  # It may be pasted, and so stays out of the next agent's brief.
    is_one_line = len(prompt) <= _LONGEST_QUESTION and "\n" not in prompt
    asks = is_one_line and re.search(_ASKING, prompt) and not re.search(_POLITE_ORDER, prompt)
    return TurnKind.QUESTION if asks else TurnKind.TASK
