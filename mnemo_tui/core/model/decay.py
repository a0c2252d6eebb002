"""How memories fade. It is worked out when they are read, and never charged to a stored value."""

import math
from datetime import datetime
from typing import NamedTuple

from mnemo_tui.core.config import RecallSettings
from mnemo_tui.core.model.choices import Tier
from mnemo_tui.core.model.memory import Emotion, Memory
from mnemo_tui.core.times import days_between


class _Curve(NamedTuple):
    shape: float
    floor: float


_CURVES = {
    Tier.CORE: _Curve(0.8, 0.85),
    Tier.WORKING: _Curve(1.0, 0.65),
    Tier.PERIPHERAL: _Curve(1.3, 0.45),
}
_VITAL = 0.95
_GRACE_DAYS = 7
_USE_FADES_DAYS = 30
_MAX_REINFORCEMENT = 3.0
_DEMOTION_DAYS = 60
_EMOTION_STRETCH = 0.3
_FULL_INTENSITY = 0.75


def freshness(memory: Memory, now: datetime, settings: RecallSettings) -> float:
    """The Weibull factor: 1 when new, falling to the floor of the memory's tier."""
    if _is_exempt(memory, now):
        return 1.0
    shape, floor = _CURVES[memory.tier]
    spans = days_between(_confirmed_at(memory), now) / half_life(memory, now, settings)
    return floor + (1 - floor) * math.pow(0.5, spans**shape)


def half_life(memory: Memory, now: datetime, settings: RecallSettings) -> float:
    """Give a memory's half-life in days.

    Recent use lengthens it up to three times, and strong feeling by 20 to 30%.
    """
    recent_uses = memory.access_count * math.exp(-_idle_days(memory, now) / _USE_FADES_DAYS)
    reinforcement = min(_MAX_REINFORCEMENT, 1 + 0.5 * math.log1p(recent_uses))
    stretch = 1 + _EMOTION_STRETCH * _intensity(memory.emotion) if settings.emotion else 1
    return settings.half_life_days * reinforcement * stretch


def retention(memory: Memory, now: datetime, settings: RecallSettings) -> float:
    """How much a memory is worth keeping, from 0 to 1: its age, use, importance and salience."""
    youth = math.pow(0.5, days_between(_confirmed_at(memory), now) / 90)
    recency = math.pow(0.5, _idle_days(memory, now) / _USE_FADES_DAYS)
    use = min(1.0, math.log2(1 + memory.access_count) * recency)
    if not settings.emotion:
        return 0.2 * youth + 0.3 * use + 0.5 * memory.importance
    return 0.15 * youth + 0.25 * use + 0.45 * memory.importance + 0.15 * memory.emotion.salience


def deserved_tier(memory: Memory, now: datetime) -> Tier:
    """Give the tier that a memory has earned by importance and use.

    What use earned is lost a step after 60 idle days. The present tier plays no part, so applying
    this twice changes nothing more.
    """
    uses, importance = memory.access_count, memory.importance
    if memory.pinned or importance >= _VITAL:
        return Tier.CORE
    idle = _idle_days(memory, now) >= _DEMOTION_DAYS
    if uses >= 10 and importance >= 0.8:
        return Tier.WORKING if idle else Tier.CORE
    earned = importance >= 0.8 or (uses >= 3 and importance >= 0.5)
    return Tier.WORKING if earned and not idle else Tier.PERIPHERAL


def _is_exempt(memory: Memory, now: datetime) -> bool:
    just_used = memory.last_accessed_at is not None and _idle_days(memory, now) < _GRACE_DAYS
    return memory.pinned or just_used or (memory.tier is Tier.CORE and memory.importance >= _VITAL)


def _intensity(emotion: Emotion) -> float:
    return min(1.0, max(abs(emotion.valence), emotion.arousal) / _FULL_INTENSITY)


def _confirmed_at(memory: Memory) -> datetime:
    return max(memory.updated_at, memory.verified_at or memory.updated_at)


def _idle_days(memory: Memory, now: datetime) -> float:
    return days_between(memory.last_accessed_at or memory.created_at, now)
