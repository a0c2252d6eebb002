import json
import subprocess
import sys

import pytest

from mnemo_tui.core.model.choices import Privacy, Status
from mnemo_tui.files import error_log
from mnemo_tui.services import filesync, reminders, settings
from mnemo_tui.services.memories import editing
from mnemo_tui.services.sessions import auto_recall

FACT = "Invoices are retried by the nightly billing worker"
QUESTION = "Which worker retries the invoices in billing?"
PROMPT = "UserPromptSubmit"


def imported_for(name, **fields):
    event = json.dumps({"hook_event_name": name, "session_id": "s1", **fields})
    command = [sys.executable, "-X", "importtime", "-m", "mnemo_tui", "hook"]
    result = subprocess.run(command, input=event, capture_output=True, encoding="utf-8", check=True)
    return {line.rpartition("|")[2].strip() for line in result.stderr.splitlines()}


@pytest.mark.parametrize(
    ("name", "source"),
    [
        ("SessionStart", "startup"),
        ("SessionStart", "compact"),
        ("SubagentStart", ""),
        ("sessionStart", ""),
    ],
)
def test_the_brief_is_injected(name, source, hook, add):
    add(FACT)

    assert FACT in hook(name, source=source)


def test_the_project_is_the_one_in_the_event(hook, add, make_repo):
    repo = make_repo("api")
    add(FACT, scope="api")

    assert FACT not in hook("SessionStart")
    assert FACT in hook("SessionStart", cwd=str(repo))
    assert FACT in hook("sessionStart", cwd=None, workspace_roots=[str(repo)])


def test_a_prompt_brings_up_a_memory_once_a_session(with_model, mnemo, hook, add):
    memory = add(FACT)

    assert f"[#{memory.id}, " in hook(PROMPT, prompt=QUESTION)
    assert hook(PROMPT, prompt=QUESTION) == ""
    assert FACT in hook("BeforeAgent", prompt=QUESTION, session_id="s2")


def test_a_reworded_memory_is_news_again(with_model, mnemo, agent, add, clock):
    memory, session = add(FACT), agent.acting_as(agent.actor, "s1")
    auto_recall.for_session(session, QUESTION, None)
    clock.advance(minutes=1)

    editing.edit(mnemo, memory.id, text=FACT.replace("nightly", "hourly"))

    assert "hourly" in auto_recall.for_session(session, QUESTION, None).text


def test_the_brief_counts_as_told_but_a_subagents_does_not(with_model, hook, add):
    add(FACT)

    hook("SessionStart")
    hook("SubagentStart", session_id="s2")

    assert hook(PROMPT, prompt=QUESTION) == ""
    assert FACT in hook(PROMPT, prompt=QUESTION, session_id="s2")


def test_compaction_lets_a_memory_be_told_again_and_resuming_does_not(with_model, mnemo, hook, add):
    settings.change(mnemo, "hooks.brief_chars", "260")
    add(FACT)
    hook(PROMPT, prompt=QUESTION)

    hook("SessionStart", source="resume")
    assert hook(PROMPT, prompt=QUESTION) == ""
    hook("SessionStart", source="compact")
    assert FACT in hook(PROMPT, prompt=QUESTION)


def test_gemini_gets_the_brief_with_the_prompt_after_a_manual_compression(hook, add):
    add(FACT)

    hook("PreCompress", trigger="auto")
    assert hook("BeforeAgent", prompt="thanks") == ""
    hook("PreCompress", trigger="manual")
    assert FACT in hook("BeforeAgent", prompt="thanks")
    assert hook("BeforeAgent", prompt="thanks") == ""


def test_our_own_text_in_a_prompt_is_no_query(with_model, hook, add):
    add(FACT)
    brief = hook("SessionStart", session_id="other")

    assert hook("BeforeAgent", prompt=f"<hook_context>{brief}</hook_context>\n\nhello") == ""


def test_only_active_and_not_private_memories_come_unasked(with_model, hook, add):
    for status in set(Status) - {Status.ACTIVE}:
        add(FACT, status=status)
    add(FACT, privacy=Privacy.PRIVATE)

    assert hook(PROMPT, prompt=QUESTION) == ""


def test_what_the_agent_loads_from_a_file_is_not_recalled(with_model, mnemo, hook, add, home):
    add(FACT)
    filesync.link_file(mnemo, home / ".claude/CLAUDE.md")

    assert hook(PROMPT, "claude", prompt=QUESTION) == ""
    assert hook(PROMPT, prompt=QUESTION, transcript_path="/u/.claude/projects/a/s.jsonl") == ""
    assert FACT in hook(PROMPT, "codex", prompt=QUESTION)


def test_recall_keeps_to_its_budget_and_can_be_switched_off(with_model, mnemo, add):
    for number in range(8):
        add(f"{FACT} in region {number}")
    found = len(auto_recall.preview(mnemo, QUESTION).memories)
    assert 3 <= found <= 5

    settings.change(mnemo, "hooks.recall_chars", "400")
    recall = auto_recall.preview(mnemo, QUESTION)
    assert len(recall.text) <= 400
    assert (len(recall.memories), len(recall.cut)) == (2, found - 2)

    settings.change(mnemo, "hooks.recall", "off")
    assert auto_recall.preview(mnemo, QUESTION).text == ""


@pytest.mark.parametrize("prompt", ["deploy", "thanks"])
def test_a_reminder_fires_even_on_a_prompt_that_recall_skips(prompt, mnemo, hook):
    reminders.set_reminder(mnemo, prompt, "Warm the cache first")
    auto_recall.preview(mnemo, prompt)

    assert "Warm the cache first" in hook(PROMPT, prompt=prompt)
    assert hook(PROMPT, prompt=prompt) == ""


@pytest.mark.parametrize(("stored", "prompt"), [([], QUESTION), ([FACT], "git commit")])
def test_no_model_loads_for_an_empty_store_or_a_command(stored, prompt, with_model, add):
    for text in stored:
        add(text)

    assert "numpy" not in imported_for(PROMPT, prompt=prompt)


def test_cursor_hears_nothing_from_the_hooks_it_borrows_from_claude(hook, add):
    add(FACT)

    assert hook("sessionStart", "claude") == ""
    assert FACT in hook("sessionStart", "cursor")


@pytest.mark.parametrize(
    "value", [None, 5, ["x"], "\ud800\0", "x" * 300_000], ids=lambda value: ascii(value)[:12]
)
def test_odd_prompts_and_sessions_are_no_failure(value, mnemo, hook):
    assert hook(PROMPT, prompt=value, session_id=value) == ""
    assert hook("SessionEnd", session_id=value) == ""
    assert hook("Stop") == ""
    assert error_log.read(mnemo.paths.log) == []


@pytest.mark.parametrize(
    ("arguments", "stdin", "broken"),
    [
        (["--bogus"], "", None),
        ([], "not json", None),
        (["--agent", "emacs"], '{"hook_event_name": "SessionStart"}', None),
        ([], '{"hook_event_name": "SessionStart"}', "config.toml"),
        ([], '{"hook_event_name": "SessionStart"}', "mnemo.db"),
    ],
)
def test_a_failing_hook_exits_0_prints_nothing_and_logs(arguments, stdin, broken, cli, mnemo):
    if broken:
        mnemo.paths.home.mkdir()
        (mnemo.paths.home / broken).write_text("= damaged =" * 50, encoding="utf-8")

    assert cli("hook", *arguments, stdin=stdin).stdout == ""
    assert [each.source for each in error_log.read(mnemo.paths.log)] == ["hook"]


def test_a_locked_store_still_answers_and_doctor_shows_what_was_missed(mnemo, cli, add):
    add(FACT)
    event = {"hook_event_name": PROMPT, "session_id": "s1", "prompt": QUESTION}

    with mnemo.db.write():
        assert FACT in cli("hook", stdin=json.dumps(event)).stdout

    assert "hook" in cli("doctor").stdout


@pytest.mark.parametrize("name", ["SessionStart", PROMPT])
def test_the_start_and_a_skipped_prompt_load_nothing_heavy(name, with_model, add):
    add(FACT)

    loaded = imported_for(name, prompt="thanks")

    assert "sqlite3" in loaded
    assert not loaded & {"numpy", "onnxruntime", "textual", "tomlkit", "rich", "watchdog"}
    assert not loaded & {"click", "subprocess", "uuid", "mnemo_tui.services.reminders"}
