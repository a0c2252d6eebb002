"""The shipped weights still fit the code that reads for them, on examples they never saw."""

from statistics import mean

import pytest

from mnemo_tui.core.capture.statements import extract
from mnemo_tui.core.model import inference
from mnemo_tui.core.search.query import has_subject, refine
from training import examples


def test_capture_keeps_most_lasting_statements_and_little_else():
    prompts = examples.split(examples.rows("prompts"), lambda row: row["text"]).test

    assert mean(bool(extract(row["text"])) for row in prompts if row["lasting"]) > 0.6
    assert mean(bool(extract(row["text"])) for row in prompts if not row["lasting"]) < 0.05


def test_most_inferred_categories_agree_with_their_labels():
    memories = examples.memories().test

    assert mean(inference.infer_category(m["text"]) == m["category"] for m in memories) > 0.55


def test_at_most_one_repository_fact_in_fifty_is_taken_for_the_persons():
    facts = [each["text"] for each in examples.memories().test if not each.get("personal")]

    assert mean(map(inference.is_about_person, facts)) <= 0.02


@pytest.mark.parametrize(
    "text",
    [
        "The user prefers uv over pip",
        "I prefer tabs",
        "用户更喜欢用 uv 而不是 pip",
        "我更喜欢制表符",
    ],
)
def test_a_plain_preference_is_about_the_person(text):
    assert inference.is_about_person(text)


def test_work_is_searched_and_most_chatter_is_not():
    prompts = examples.needs().test

    assert mean(has_subject(refine(text)) for text, kind in prompts if kind == "work") > 0.97
    assert mean(has_subject(refine(text)) for text, kind in prompts if kind == "chatter") < 0.3


def test_the_date_of_an_observation_does_not_make_it_an_event():
    for text in ("Lives in Porto", "The API listens on port 8080"):
        assert inference.infer_category(f"[2026-05-01] {text}") == inference.infer_category(text)
