"""The rules of ranking that need no arrays: weights, a memory's standing, and the final list."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import datetime
from itertools import chain
from typing import Self

from mnemo_tui.core.config import RecallSettings
from mnemo_tui.core.model import decay
from mnemo_tui.core.model.memory import Emotion, Memory
from mnemo_tui.core.model.source import NO_LABEL, Label
from mnemo_tui.core.search.query import Query
from mnemo_tui.core.text import date_phrases, stop_words, tokens

_NEAR_DUPLICATE = 0.75
_OTHER_SCOPE_SHARE = 0.75


@dataclass(frozen=True)
class Weights:
    """What each signal can add to a score. docs/recall.md shows what each is worth."""

    # Meaning, in a store of preferences and events.
    meaning: float = 0.46
    closest_word: float = 0.36
    word_by_word: float = 0.14
    topic: float = 0.35
    # Meaning, in a store of working notes: memories of any other category.
    note_meaning: float = 0.18
    query_covered: float = 0.62
    note_covered: float = 0.42
    association: float = 0.08
    # The rest hold in any store.
    keywords: float = 0.14
    keywords_unread: float = 0.54
    """Added to `keywords` as far as the model could not read the query or the memory."""
    translation: float = 0.1
    translation_unread: float = 0.35
    """Added to `translation` likewise."""
    category: float = 0.45
    literal: float = 0.15
    subject: float = 0.1
    date: float = 0.24
    tells_when: float = 0.12
    neighbours: float = 0.27
    session: float = 0.21
    substance: float = 0.06
    link: float = 0.45
    # These scale the score instead of adding to it.
    trust: float = 0.4
    freshness: float = 0.05
    retention: float = 0.03
    mood: float = 0.04

    @property
    def all_meaning(self) -> float:
        return self.meaning + self.closest_word + self.word_by_word


@dataclass(frozen=True)
class Hit:
    memory: Memory
    score: float
    """Between 0 and 1."""
    signals: dict[str, float]
    """Each signal's share. They add up to the score."""
    label: Label = NO_LABEL

    def adjusted(self, signal: str, score: float) -> "Hit":
        """Give the hit another score, and the difference to a signal."""
        if score == self.score:
            return self
        share = self.signals.get(signal, 0) + score - self.score
        return replace(self, score=score, signals=self.signals | {signal: share})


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


def score_adjustments(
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
    said: list[_Wording] = []
    for each in ranked:
        is_full = len(chosen) == limit
        if is_full and not _brings_a_scope(each, chosen):
            continue
        wording = _Wording(each.memory.text)
        if any(map(wording.repeats, said)):
            continue
        if is_full:
            return [*chosen[:-1], each]
        chosen.append(each)
        said.append(wording)
    return chosen


class _Wording:
    def __init__(self, text: str) -> None:
        self.text = text
        parts = (word if tokens.is_cjk(word) else [word] for word in tokens.words(text))
        self.terms = [
            tokens.stem(term)
            for term in chain.from_iterable(parts)
            if term not in stop_words.ENGLISH and term not in stop_words.CHINESE
        ]
        self.distinct = set(self.terms)

    def repeats(self, better: Self) -> bool:
        """Whether `better` says all that this does, in nearly the same words and their order."""
        if not self.distinct <= better.distinct:
            return False
        rest = iter(better.terms)
        in_order = all(term in rest for term in self.terms)
        close = len(self.terms) >= _NEAR_DUPLICATE * len(better.terms)
        return in_order and close and _say_the_same(self.text, better.text)


def _say_the_same(first: str, second: str) -> bool:
    # Slow to load, and few searches find two hits this close.
    from mnemo_tui.core.text import compare

    return compare.is_restatement(first, second) or not compare.differs_materially(first, second)


def _brings_a_scope(candidate: Hit, chosen: list[Hit]) -> bool:
    *others, last = (each.memory.scope for each in chosen)
    is_new = candidate.memory.scope not in (*others, last)
    return is_new and last in others and candidate.score >= _OTHER_SCOPE_SHARE * chosen[-1].score
