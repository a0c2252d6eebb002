from dataclasses import replace
from datetime import timedelta

import pytest

from mnemo_tui.core.config import RecallSettings
from mnemo_tui.core.model import decay, inference
from mnemo_tui.core.model.choices import Tier
from mnemo_tui.core.model.draft import Origin
from mnemo_tui.core.model.memory import Emotion
from mnemo_tui.services.memories import editing

SETTINGS = RecallSettings()


@pytest.fixture
def plain(add):
    return add("The queue is NATS")


def later(memory, days):
    return memory.created_at + timedelta(days=days)


@pytest.mark.parametrize(
    ("tier", "floor"), [(Tier.CORE, 0.85), (Tier.WORKING, 0.65), (Tier.PERIPHERAL, 0.45)]
)
def test_each_tier_falls_halfway_to_its_floor_in_a_half_life(plain, tier, floor):
    memory = replace(plain, tier=tier)
    factors = [decay.freshness(memory, later(plain, days), SETTINGS) for days in (0, 60, 9000)]
    assert factors == pytest.approx([1, (1 + floor) / 2, floor])


def test_use_slows_decay_and_a_pin_stops_it(plain):
    now = later(plain, 90)
    used = replace(plain, access_count=8, last_accessed_at=later(plain, 70))
    assert decay.freshness(plain, now, SETTINGS) < decay.freshness(used, now, SETTINGS) < 1
    assert decay.freshness(replace(plain, pinned=True), now, SETTINGS) == 1


@pytest.mark.parametrize(
    "text",
    [
        "That outage was a nightmare and I was furious",
        "I absolutely love it, it finally works",
        "这次事故太痛苦了，非常崩溃",
    ],
)
def test_strong_feeling_fades_20_to_30_percent_slower_unless_switched_off(add, plain, text):
    felt, now = add(text), later(plain, 30)
    stretch = decay.half_life(felt, now, SETTINGS) / decay.half_life(plain, now, SETTINGS)
    assert 1.2 <= round(stretch, 6) <= 1.3
    assert decay.retention(felt, now, SETTINGS) > decay.retention(plain, now, SETTINGS)
    off = RecallSettings(emotion=False)
    assert decay.freshness(felt, now, off) == decay.freshness(plain, now, off)
    assert decay.retention(felt, now, off) == decay.retention(plain, now, off)


@pytest.mark.parametrize(
    ("text", "valence", "arousal"),
    [
        ("I am not happy with it", -0.3, 0),
        ("我不喜欢这个", -0.3, 0),
        ("not urgent, and not painful", 0, 0),
        ("紧急！服务崩溃", -0.3, 0.5),
        ("the glove has greater reach", 0, 0),
    ],
)
def test_emotion(text, valence, arousal):
    assert inference.infer_emotion(text) == Emotion(valence, arousal)


def test_emotion_follows_an_edit_and_an_imported_one_is_kept(mnemo, add, plain):
    assert editing.edit(mnemo, plain.id, text="I hate this queue").emotion.valence < 0
    given = Emotion(0.9, 0.1, "user")
    assert add("I hate mornings", origin=Origin(emotion=given)).emotion == given


def test_a_tier_is_earned_by_use_and_lost_by_idleness(plain):
    busy = replace(plain, access_count=12, importance=0.8, last_accessed_at=plain.created_at)
    assert decay.deserved_tier(plain, later(plain, 1)) is Tier.PERIPHERAL
    assert decay.deserved_tier(replace(plain, access_count=3), later(plain, 1)) is Tier.WORKING
    assert decay.deserved_tier(busy, later(plain, 1)) is Tier.CORE
    assert decay.deserved_tier(busy, later(plain, 61)) is Tier.WORKING
