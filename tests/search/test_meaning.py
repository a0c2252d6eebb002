"""Search and automatic recall with the real model."""

import subprocess
import sys

import pytest

from mnemo_tui.core.model.choices import Category, Privacy
from mnemo_tui.models import model_files
from mnemo_tui.services import embeddings, settings
from mnemo_tui.services.memories import editing, queries
from mnemo_tui.services.search import explicit, for_prompt

pytestmark = pytest.mark.usefixtures("with_model")

NOTES = {
    "packages": "uses pnpm",
    "diet": "I am allergic to peanuts",
    "logs": "日志统一写到标准输出",
    "backups": "Database backups are kept for 30 days",
    "ticket": "BKG-412 is about waitlists",
    "other ticket": "BKG-413 is about gift cards",
}
RULE = "Commit messages are one imperative line"


@pytest.fixture
def notes(add):
    add(RULE, category=Category.WORKFLOW)
    return {key: add(text) for key, text in NOTES.items()}


def injected(mnemo, prompt):
    return [hit.memory.text for hit in for_prompt.matches(mnemo, prompt, 5)]


def test_meaning_translation_and_identifiers(notes, find):
    expected = {
        "add a dependency": "packages",
        "suggest a snack": "diet",
        "where does logging go": "logs",
        "数据库备份保留多久": "backups",
        "BKG-413": "other ticket",
    }
    assert {query: find(query)[0] for query in expected} == {
        query: NOTES[key] for query, key in expected.items()
    }


def test_a_task_finds_the_rule_that_governs_it_though_they_share_no_subject(mnemo, add):
    rule = add("Schema changes go through a reviewed migration", category=Category.WORKFLOW)
    for text in ("Guests pick a nickname for the chat", "Dates are stored in UTC", RULE):
        add(text, category=Category.PROJECT)

    hits = explicit.search(mnemo, "add a nickname column to the users table")

    signals = next(hit.signals for hit in hits[:2] if hit.memory.id == rule.id)
    assert max(signals, key=signals.get) == "association"


def test_the_gate_can_return_nothing(notes, find):
    for query in ("the capital of Mongolia", "qzqzq xkcdw", "唐朝的皇帝", "Привет мир"):
        assert find(query) == []


def test_asking_for_everything_widens_the_net(add, find):
    for text in ("I own a beagle", "My pets are all rescues", "Feed the goldfish on Sundays"):
        add(text)
    assert set(find("list all my pets")) >= set(find("my pets"))
    assert len(find("list all my pets")) == 3


def test_a_prompt_gets_only_strong_matches_and_counts_no_use(mnemo, notes):
    assert injected(mnemo, "add lodash as a dependency") == [NOTES["packages"]]
    assert queries.get(mnemo, notes["packages"].id).access_count == 0
    for prompt in ("thanks!", "/backups database", "how many days are in a leap year"):
        assert injected(mnemo, prompt) == []


def test_talk_about_the_conversation_brings_nothing(mnemo, notes, add):
    add("We changed the login flow last spring")
    add("The staging build is still broken on arm64")
    add("Die Rechnungen werden jede Nacht erneut verschickt, das ist so gewollt")
    for prompt in ("what did you change so far", "still broken", "Danke, das sieht gut aus"):
        assert injected(mnemo, prompt) == []


def test_a_long_traceback_is_matched_by_its_last_line(mnemo, notes, add):
    case = add('"remaining connection slots are reserved" means that the pool leaks; restart it')
    frames = "".join(
        f'  File "/srv/app/layer{n}.py", line {n}, in step\n    return inner(request)\n'
        for n in range(60)
    )
    noise = "".join(f"12:00:{n} INFO handled request {n} in time\n" for n in range(60))
    error = "OperationalError: FATAL: remaining connection slots are reserved"
    for pasted in (f"Traceback (most recent call last):\n{frames}", noise):
        assert injected(mnemo, f"this again\n{pasted}{error}") == [case.text]


def test_a_chinese_prompt_gets_what_search_ranks_first(mnemo, notes, find):
    for prompt in ("数据库备份保留多久", "给下单流程加点日志，输出到哪里"):
        assert injected(mnemo, prompt)[0] == find(prompt)[0]


@pytest.mark.parametrize("model", ["another", "none"])
def test_a_prompt_is_helped_whatever_the_model(mnemo, notes, tmp_path, model):
    default = model_files.locate(mnemo.config.model.name, mnemo.paths.model_cache)
    if model == "another":
        (tmp_path / "model.onnx").symlink_to(default.weights)
        (tmp_path / "tokenizer.json").symlink_to(default.tokenizer)
    settings.change(mnemo, "model.name", str(tmp_path))

    assert (embeddings.model(mnemo) is None) == (model == "none")
    assert injected(mnemo, "how long do we keep the database backups") == [NOTES["backups"]]
    assert injected(mnemo, "how many days are in a leap year") == []


def test_a_private_memory_is_never_injected(mnemo, notes, find):
    editing.edit(mnemo, notes["diet"].id, privacy=Privacy.PRIVATE)
    assert injected(mnemo, "am I allergic to peanuts") == []
    assert find("am I allergic to peanuts") == [NOTES["diet"]]


def test_a_bare_command_brings_only_its_workflow_rule(mnemo, notes, add):
    add("The first commit was in 2019", category=Category.EVENT)
    for command in ("git commit", "git commit -m 'fix it'", "提交代码"):
        assert injected(mnemo, command) == [RULE]
    for command in ("git status", "运行测试", "continue"):
        assert injected(mnemo, command) == []


def test_a_skipped_prompt_and_the_status_load_no_numpy(notes):
    script = """
import sys
from mnemo_tui.files.paths import Paths
from mnemo_tui.services import embeddings
from mnemo_tui.services.context import Mnemo
from mnemo_tui.services.search.for_prompt import matches
mnemo = Mnemo.open(Paths.locate())
assert matches(mnemo, "git commit", 5) and not matches(mnemo, "hello", 5)
assert embeddings.status(mnemo).ready
assert not {"numpy", "onnxruntime", "tokenizers", "huggingface_hub"} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", script], check=True)


def test_a_hit_on_a_stray_word_loses_to_those_on_the_topic(mnemo, add):
    stray = add("My desk is a cheap folding table", category=Category.EVENT)
    for text in (
        "The orders table is partitioned by month",
        "Every database table has a created_at column",
        "Add an index before joining on a new column",
        "Schema migrations must not lock a large table",
        "Foreign keys are named after the table they point to",
        "The audit table is append only",
        "Drop unused columns one release after the code",
        "Postgres vacuums the events table every night",
        "I book a table for lunch on Fridays",
        "The kitchen table seats six",
        "Table tennis is on Thursdays",
    ):
        add(text, category=Category.EVENT)
    hits = explicit.search(mnemo, "how do I change a database table", limit=12)
    topic = {hit.memory.id: hit.signals.get("topic", 0) for hit in hits}
    assert topic[stray.id] < 0 < topic[hits[1].memory.id]
