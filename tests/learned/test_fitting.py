import numpy as np
import pytest

from mnemo_tui.core.learned import features
from mnemo_tui.core.learned.head import Head
from training import examples
from training.fitting import Example, fit, threshold_passing

TEXTS = {
    "fruit": ["ripe apples", "a sweet pear", "两个苹果"],
    "tool": ["heavy hammers", "a blunt saw", "一把锤子"],
    "beast": ["hungry tigers", "a shy otter", "三只老虎"],
}


def test_a_saved_head_knows_other_forms_of_the_words_that_it_was_fitted_on():
    taught = [Example(label, features.of_text(text)) for label in TEXTS for text in TEXTS[label]]
    head = Head.from_bytes(fit(taught * 2, list(TEXTS), freedom=100).to_bytes())

    for text, label in {"APPLE": "fruit", "hammering": "tool", "老虎来了": "beast"}.items():
        found = head.probabilities(features.of_text(text))
        assert max(found, key=found.get) == label
        assert sum(found.values()) == pytest.approx(1)


def test_a_word_that_no_example_holds_is_judged_by_its_meaning():
    warmth = {"fire": 1.0, "sun": 0.8, "火焰": 0.9, "ice": -1.0, "snow": -0.8}
    meanings = {features.of_term(word): np.array([value]) for word, value in warmth.items()}
    taught = [Example("hot", features.of_text("fire")), Example("cold", features.of_text("ice"))]
    head = fit(taught, ["cold", "hot"], freedom=100, meanings=meanings)

    hot = [word for word in warmth if head.probability(features.of_text(word)) > 0.6]
    assert hot == ["fire", "sun", "火焰"]


def test_a_head_can_rest_on_signals_alone():
    taught = [Example("yes" if n > 4 else "no", signals={"size": n}) for n in range(10)]
    head = fit(taught, ["no", "yes"], freedom=10)

    assert head.probability(signals={"size": 3}) < 0.1 < 0.9 < head.probability(signals={"size": 6})


def test_a_threshold_lets_no_more_negatives_pass_than_allowed():
    negatives = [n / 100 for n in range(100)]

    assert sum(each >= threshold_passing(negatives, 0.05) for each in negatives) == 5


def test_new_examples_move_no_old_one_to_another_part():
    few, many = (examples.split(range(count), str) for count in (100, 200))

    assert all(old and set(old) < set(new) for old, new in zip(few, many, strict=True))
