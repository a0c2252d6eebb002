"""The real opencode, with the plugin that `mnemo install` gives it."""

import pytest

from mnemo_tui.core.model.choices import Status
from mnemo_tui.core.model.selection import Selection
from mnemo_tui.services.memories import queries

pytestmark = pytest.mark.external

FACT = "Invoices are retried by the nightly worker, three times at most"


@pytest.fixture
def ask(bare_clients, cli):
    cli("install", "opencode", "--yes")

    def run(prompt, **script):
        requests = bare_clients.ask("opencode", prompt, **script)
        return [each for each in requests if '"tools"' in each]

    return run


def test_the_brief_comes_once_with_a_project_install_too(ask, cli, project):
    cli("add", FACT, cwd=project.cwd)
    cli("install", "opencode", "--project", "--yes", cwd=project.cwd)

    [request] = ask("Which worker retries the invoices?")

    assert request.count(FACT) == 1
    assert "memory-kernel" in request


def test_recall_and_tool_warnings(ask, cli, project):
    (file := project.cwd / "ledger.py").write_bytes(b"")
    warnings = ["ledger.py is generated, so edit its template", "`make seed` wipes the database"]
    for text in (FACT, *warnings):
        cli("add", text, cwd=project.cwd)
    cli("config", "set", "hooks.brief_chars", "260")
    calls = [("read", {"filePath": str(file)}), ("bash", {"command": "make seed"})]

    requests = ask("Which worker retries the invoices?", calls=calls)

    counts = [[each.count(text) for text in (FACT, *warnings)] for each in requests]
    assert counts == [[1, 0, 0], [1, 1, 0], [1, 1, 1]]


def test_the_next_session_gets_its_note_and_a_preference_is_captured(ask, project):
    calls = [
        ("write", {"filePath": str(project.cwd / "refund.py"), "content": "new"}),
        ("mnemo_store_memory", {"text": "The queue is NATS"}),
    ]
    ask("I prefer tabs over spaces in Makefiles.", calls=calls, answer="The webhook is missing.")

    [request] = ask("go on")

    assert "Last answer: The webhook is missing." in request
    assert "Files edited: refund.py" in request
    assert queries.count(project, Selection(author="agent:opencode")) == 1
    assert queries.count(project, Selection(statuses=(Status.PENDING_REVIEW,))) == 1


def test_a_subagent_is_briefed_and_its_task_is_no_prompt_of_the_user(ask, cli, project):
    cli("add", FACT, cwd=project.cwd)
    task = {"description": "Look", "prompt": "Count the marmots", "subagent_type": "general"}

    _, subagent, _ = ask("open the aviary", calls=[("task", task)])

    assert "Count the marmots" in subagent
    assert FACT in subagent
    assert len(cli.json("sessions", cwd=project.cwd)) == 1


def test_a_compaction_renews_the_brief_and_its_summary_is_kept(ask, bare_clients):
    bare_clients.model.is_nearly_full = True
    calls = [("mnemo_store_memory", {"text": FACT})]

    first, *_, last = ask("Add partial refunds", calls=calls, answer="We chose cents.")

    assert "[#1, " not in first
    assert "[#1, " in last
    assert "Summary so far: We chose cents." in ask("go on")[0]


def test_it_still_runs_when_the_program_is_gone(ask, home):
    script = home / ".config/opencode/plugins/mnemo.js"
    script.write_bytes(script.read_bytes().replace(b'COMMAND = ["', b'COMMAND = ["/gone'))

    assert ask("hello")
