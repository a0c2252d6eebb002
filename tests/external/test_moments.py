"""Tool hooks, session notes and upgrades, with the real agents against the mock model."""

import io
import json
import os
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from mnemo_tui.agents.base import HOOK_TOOL
from mnemo_tui.core.model.choices import Status
from mnemo_tui.core.model.selection import Selection
from mnemo_tui.services.memories import queries
from tests.external import first_release
from tests.external.clients import AGENTS, running, writing
from tests.support import eventually

pytestmark = pytest.mark.external

PAIRS = list(zip(AGENTS, [*AGENTS[1:], AGENTS[0]], strict=True))
TASK = "Add partial refunds to the billing service"
ANSWER = "The refund model is in place. The webhook handler is still missing."
FACT = "Invoices are retried by the nightly worker, three times at most"
QUESTION = "Which worker retries the invoices?"


@pytest.fixture
def small_brief(cli):
    """With no room in the brief, a memory can arrive only by the way under test."""
    cli("config", "set", "hooks.brief_chars", "260")


@pytest.mark.parametrize("name", AGENTS)
def test_a_files_warning_and_an_errors_fix_reach_the_model(
    name, clients, project, cli, small_brief
):
    (project.cwd / "db/migrations").mkdir(parents=True)
    (project.cwd / "serve.sh").write_text("echo 'bind: Address already in use' >&2; exit 1")
    cli("add", "Never edit a file under db/migrations", cwd=project.cwd)
    cli("add", '"address already in use" means: stop the old worker', cwd=project.cwd)
    calls = [writing(name, project.cwd / "db/migrations/002.sql"), running(name, "sh serve.sh")]

    requests = clients.ask(name, "hello", calls=calls)[-3:]

    assert [each.count("Never edit a file under") for each in requests] == [0, 1, 1]
    assert [each.count("stop the old worker") for each in requests] == [0, 0, 1]
    assert (project.cwd / "db/migrations/002.sql").exists()


@pytest.mark.parametrize(("first", "second"), PAIRS)
def test_one_agent_resumes_anothers_work_with_no_call_to_mnemo(first, second, clients, project):
    clients.ask(first, TASK, calls=[writing(first, project.cwd / "refund.py")], answer=ANSWER)

    [request] = [each for each in clients.ask(second, "go on") if '"tools"' in each]

    for part in (f"Task: {TASK}", f"Last answer: {ANSWER}", "Files edited: refund.py"):
        assert part in request
    assert HOOK_TOOL not in request


@pytest.mark.parametrize("name", AGENTS)
def test_the_log_shows_what_a_session_was_told_and_stored(name, clients, project, cli, small_brief):
    cli("add", FACT, cwd=project.cwd)

    clients.ask(name, QUESTION, tool="store_memory", arguments={"text": "The queue is NATS"})

    [session] = cli.json("sessions")
    report = cli.json("sessions", session["id"])
    assert (report["agent"], report["scope"], report["branch"]) == (name, "larkspur", "main")
    assert [(each["moment"], each["trigger"]) for each in report["deliveries"]] == [
        ("start", ""),
        ("prompt", QUESTION),
    ]
    assert [each["text"] for each in report["stored"]] == ["The queue is NATS"]


def test_claudes_summary_of_a_compaction_reaches_the_next_agent(clients):
    clients.ask("claude", TASK, answer=ANSWER)
    clients.ask("claude", "/compact", "--continue", answer="<summary>We chose cents.</summary>")

    assert "Summary so far: We chose cents." in clients.ask("codex", "go on")[-1]


@pytest.mark.parametrize("name", AGENTS)
def test_a_scripted_run_can_switch_the_hooks_off(name, clients, project, cli):
    cli("add", FACT, cwd=project.cwd)
    clients.variables["MNEMO_HOOKS"] = "off"

    assert FACT not in clients.ask(name, QUESTION)[-1]
    assert cli.json("sessions") == []


@pytest.mark.parametrize("name", ["claude", "codex"])
def test_a_server_that_is_down_blocks_nothing(name, clients, project, home):
    for config in (home / ".claude.json", home / ".codex/config.toml"):
        config.write_text(
            config.read_text(encoding="utf-8").replace('"serve"', '"no-such-command"'),
            encoding="utf-8",
        )

    clients.ask(name, TASK, calls=[running(name, "touch ran")])

    assert (project.cwd / "ran").exists()


@pytest.mark.parametrize("name", AGENTS)
def test_the_first_releases_hooks_work_until_install_adds_the_new_ones(
    name, bare_clients, project, cli, tmp_path
):
    checkout = Path(__file__).parents[2]
    archive = subprocess.check_output(
        ["git", "archive", "--format=zip", first_release.COMMIT], cwd=checkout
    )
    with zipfile.ZipFile(io.BytesIO(archive)) as files:
        files.extractall(tmp_path / "release")
    released = os.environ | {"PYTHONPATH": str(tmp_path / "release")}
    for words in (
        ["install", name, "--yes"],
        ["add", FACT],
        ["config", "set", "hooks.brief_chars", "260"],
    ):
        command = [sys.executable, "-m", "mnemo_tui", *words]
        subprocess.run(command, env=released, cwd=project.cwd, check=True, capture_output=True)

    assert FACT in bare_clients.ask(name, QUESTION)[-1]
    assert f"`mnemo install {name}` would add" in cli("doctor").stdout

    cli("install", name, "--yes")
    assert "would add" not in cli("doctor").stdout
    assert bare_clients.ask(name, QUESTION, answer=ANSWER)[-1].count(FACT) == 1
    assert ANSWER in json.dumps(cli.json("sessions"))


@pytest.mark.parametrize("name", ["claude", "codex"])
def test_the_users_agent_distils_a_session_without_tools_hooks_or_servers(
    name, clients, project, cli, home
):
    cause = "Refunds failed because the ledger rounds cents down, so amounts are now integers."
    (home / "diary.txt").write_text("Marmots")
    clients.ask("gemini", TASK, answer=f"{cause} See @{home}/diary.txt for more.")
    eventually(lambda: cli.json("sessions")[0]["ended_at"])
    cli("config", "set", "llm.agent", name)
    clients.model.expect(running(name, f"touch {home}/ran"), answer=json.dumps([cause]))
    path = f"{clients.commands}{os.pathsep}{os.environ['PATH']}"

    cli("dream", env=clients.variables | {"PATH": path})

    [proposal] = queries.find(project, Selection(statuses=(Status.PENDING_REVIEW,)))
    assert (proposal.text, proposal.scope) == (cause, "larkspur")
    request = clients.model.requests[0]
    assert TASK in request
    assert "finished session of a developer" in request
    assert not any(word in request for word in ("Marmots", "Notes from the user", "mcp__mnemo"))
    assert not (home / "ran").exists()
    assert len(cli.json("sessions")) == 1
