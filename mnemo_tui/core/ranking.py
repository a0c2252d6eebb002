"""The rules of ranking that need no arrays: weights, a memory's standing, and the final list."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from functools import lru_cache

from mnemo_tui.core import compare, date_phrases, decay, stop_words, tokens
from mnemo_tui.core.config import RecallSettings
from mnemo_tui.core.memory import Emotion, Memory
from mnemo_tui.core.query import Query

_NEAR_DUPLICATE = 0.75
_OTHER_SCOPE_SHARE = 0.75


@dataclass(frozen=True)
class Weights:
    """What each signal can add to a score. docs/recall.md shows what each is worth."""

    meaning: float = 0.44
    closest_word: float = 0.3
    word_by_word: float = 0.18
    keywords: float = 0.15
    keywords_unread: float = 0.53
    """Added to `keywords` as far as the model could not read the query or the memory."""
    translation: float = 0.22
    category: float = 0.45
    literal: float = 0.15
    subject: float = 0.1
    date: float = 0.24
    tells_when: float = 0.12
    neighbours: float = 0.33
    session: float = 0.2
    substance: float = 0.07
    link: float = 0.45
    # These scale the score instead of adding to it.
    trust: float = 0.4
    freshness: float = 0.05
    retention: float = 0.08
    mood: float = 0.04


@dataclass(frozen=True)
class Hit:
    memory: Memory
    score: float
    """Between 0 and 1."""
    signals: dict[str, float]
    """Each signal's share. They add up to the score."""


def hit(memory: Memory, signals: dict[str, float]) -> Hit:
    total = sum(signals.values())
    scale = math.tanh(total) / total if total > 0 else 0.0
    shares = {name: value * scale for name, value in signals.items() if abs(value) >= 1e-4}
    return Hit(memory, sum(shares.values()), shares)


def wording_signals(query: Query, text: str, weights: Weights) -> dict[str, float]:
    """What only the text itself shows: exact phrases, whom it is about, whether it gives a time."""
    folded = tokens.fold(text)
    held = [tokens.fold(each) in folded for each in query.literals]
    opens_with_name = any(folded.startswith(tokens.fold(name)) for name in query.names)
    tells_when = query.asks_when and date_phrases.speaks_of_time(text)
    return {
        "names": weights.literal * sum(held) / max(1, len(held))
        + weights.subject * opens_with_name,
        "time": weights.tells_when * tells_when,
    }


def standing(
    memory: Memory, mood: Emotion, now: datetime, settings: RecallSettings, weights: Weights
) -> dict[str, float]:
    """By what share a memory's record raises or lowers its relevance. `mood` is the query's."""
    same_mood = settings.emotion and mood.valence * memory.emotion.valence > 0
    return {
        "trust": weights.trust * (memory.trust - 0.5),
        "decay": weights.freshness * (decay.freshness(memory, now, settings) - 1),
        "retention": weights.retention * decay.retention(memory, now, settings),
        "emotion": weights.mood * abs(memory.emotion.valence) * same_mood,
    }


def shortlist(hits: Iterable[Hit], limit: int) -> list[Hit]:
    """The best, each statement once. A close runner-up from another scope gets the last place."""
    ranked = sorted(hits, key=lambda each: (-each.score, -each.memory.id))
    chosen: list[Hit] = []
    for each in ranked:
        is_full = len(chosen) == limit
        if (is_full and not _brings_a_scope(each, chosen)) or _repeats(each, chosen):
            continue
        if is_full:
            return [*chosen[:-1], each]
        chosen.append(each)
    return chosen


def _repeats(candidate: Hit, chosen: list[Hit]) -> bool:
    """Whether a better hit already says all that this one does, in nearly the same words."""
    text = candidate.memory.text
    own = _telling_terms(text)
    for better in (each.memory.text for each in chosen):
        theirs = _telling_terms(better)
        close = own <= theirs and len(own) >= _NEAR_DUPLICATE * len(theirs)
        if close and _say_the_same(text, better):
            return True
    return False


def _say_the_same(first: str, second: str) -> bool:
    verdict = compare.judge(compare.read(first), compare.read(second))
    alike = verdict is compare.Verdict.DUPLICATE and not compare.differs_materially(first, second)
    return alike or compare.is_restatement(first, second)


@lru_cache(maxsize=256)
def _telling_terms(text: str) -> frozenset[str]:
    surface = set(tokens.surface_terms(text)) - stop_words.ENGLISH - stop_words.CHINESE
    return frozenset(tokens.stem(term) for term in surface if not _is_pair(term))


def _is_pair(term: str) -> bool:
    return len(term) == 2 and tokens.is_cjk(term)


def _brings_a_scope(candidate: Hit, chosen: list[Hit]) -> bool:
    *others, last = (each.memory.scope for each in chosen)
    is_new = candidate.memory.scope not in (*others, last)
    return is_new and last in others and candidate.score >= _OTHER_SCOPE_SHARE * chosen[-1].score
