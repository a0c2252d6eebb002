"""Something to bring up later, and when a text sets it off."""

import re
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from mnemo_tui.core.model.choices import Choice
from mnemo_tui.core.text import tokens

MAX_TRIGGER = 200
MAX_ACTION = 500
MAX_DAYS = 365

# The words that frame a trigger ("the next time I deploy") and that a prompt need not repeat.
# Left uncompiled, since the prompt hook imports this and seldom has a trigger to match.
_FRAMING = (
    "an?|the|i|we|you|it|me|my|our|your|this|that|is|are|am|be|do|does|to|of|on|in|at|for|with|and"
    "|or|about|when|whenever|if|before|after|once|next|time|again|user|someone|mentions?|asks?"
)
_CJK_FRAMING = "的时候|下一?次|每次|每当|如果|之前|之后|以前|以后|提到|我们?|^当|[时前后]$"


class ReminderStatus(Choice):
    PENDING = "pending"
    SUGGESTED = "suggested"
    FIRED = "fired"
    DISMISSED = "dismissed"
    EXPIRED = "expired"

    @property
    def is_open(self) -> bool:
        return self in (ReminderStatus.PENDING, ReminderStatus.SUGGESTED)


class ReminderSource(Choice):
    EXPLICIT = "explicit"
    OPEN_LOOP = "open_loop"
    CORRECTION = "correction"
    SUPERSEDING = "superseding"
    WORKFLOW = "workflow"
    QUIET_MEMORY = "quiet_memory"


@dataclass(frozen=True, kw_only=True)
class Reminder:
    id: int = 0
    uuid: str = ""
    """The store gives both, when it first saves the reminder."""
    trigger: str
    action: str
    scope: str
    status: ReminderStatus = ReminderStatus.PENDING
    source: ReminderSource = ReminderSource.EXPLICIT
    subject: str | None = None
    """What a prediction is about, so that it is made only once."""
    memory_id: int | None = None
    confidence: float = 1.0
    evidence: str = ""
    occurrences: int = 0
    author: str = "mnemo"
    created_at: datetime
    expires_at: datetime | None = None
    suggested_at: datetime | None = None
    accepted_at: datetime | None = None
    fired_at: datetime | None = None

    def has_lapsed(self, now: datetime) -> bool:
        return self.status.is_open and self.expires_at is not None and self.expires_at <= now

    def view(self) -> dict[str, Any]:
        """What an agent is told."""
        told = ["id", "trigger", "action", "scope", "status"]
        if self.status is ReminderStatus.SUGGESTED:
            told += ["source", "confidence", "evidence"]
        return {name: getattr(self, name) for name in told}


def trigger_words(trigger: str) -> list[str]:
    """The words that a text must hold. A trigger made only of framing is taken as it is."""
    written = tokens.words(trigger)
    unframed = (part for word in written for part in re.split(_CJK_FRAMING, word))
    return [word for word in unframed if word and not re.fullmatch(_FRAMING, word)] or written


def sets_off(trigger: str, terms: set[str]) -> bool:
    """Whether a text with these `tokens.terms` holds every word of the trigger, in any order."""
    wanted = trigger_words(trigger)
    return bool(wanted) and all(_occurs(word, terms) for word in wanted)


def _occurs(word: str, terms: set[str]) -> bool:
    if not tokens.is_cjk(word) or len(word) == 1:
        # Porter's stems of "deploy" and "deployment" differ in this last letter.
        stem = tokens.stem(word)
        return not terms.isdisjoint((stem, re.sub("i$", "y", stem), re.sub("y$", "i", stem)))
    # An unspaced run may be several words, so each character needs only one of its two pairs.
    found = [False, *(pair in terms for pair in tokens.bigrams(word)), False]
    return all(found[place] or found[place + 1] for place in range(len(word)))
