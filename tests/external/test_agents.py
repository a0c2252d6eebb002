"""What real agents send to their model once mnemo is installed.

MNEMO_TEST_CLIENTS may name a folder in which the clients, about 1 GB, are kept between runs.
"""

import json
import re

import pytest

from benchmarks.harness import MNEMO
from mnemo_tui.agents.shells import Shell
from mnemo_tui.core.model.choices import Category, Status
from mnemo_tui.core.model.selection import Selection
from mnemo_tui.services.memories import checkpoints, queries
from tests.external.clients import AGENTS
from tests.install.setups import set_up, write
from tests.support import eventually

pytestmark = pytest.mark.external


def trust_in_codex(home, project):
    with (home / ".codex/config.toml").open("a") as config:
        config.write(f'\n[projects.{json.dumps(str(project.cwd))}]\ntrust_level = "trusted"\n')


@pytest.mark.parametrize("name", AGENTS)
def test_brief_skills_and_block_reach_the_model(name, clients, project, cli):
    cli("add", "Always answer in British English", "--scope", "global")
    cli("add", "Larkspur's staging server listens on port 8410", cwd=project.cwd)
    checkpoints.save(project, "Split the billing module", open_loops=["Refunds are untested"])
    cli("sync")

    first = clients.ask(name, "hello")[-1]

    for expected in ("port 8410", "Refunds are untested", "memory-partner", "memory-kernel"):
        assert expected in first
    assert "Warm-up is automatic" in first
    assert first.count("Always answer in British English") == 1


@pytest.mark.parametrize("name", AGENTS)
def test_a_project_install_is_enough(name, clients, project, cli, home):
    cli("uninstall", "--yes")
    cli("add", "Larkspur's staging server listens on port 8410", cwd=project.cwd)
    cli("install", *AGENTS, "--project", "--yes", cwd=project.cwd)
    trust_in_codex(home, project)

    requests = clients.ask(name, "hello", tool="store_memory", arguments={"text": "Queue is NATS"})

    for expected in ("port 8410", "Warm-up is automatic", "memory-kernel"):
        assert expected in requests[-1]
    assert queries.count(project, Selection(author=f"agent:{name}")) == 1


@pytest.mark.parametrize("name", AGENTS)
def test_user_and_project_installs_together_bring_nothing_twice(name, clients, project, cli, home):
    cli("add", "Larkspur's staging server listens on port 8410", cwd=project.cwd)
    cli("install", name, "--project", "--yes", cwd=project.cwd)
    trust_in_codex(home, project)

    request = clients.ask(name, "hello")[-1]

    assert request.count("listens on port 8410") == request.count("Warm-up is automatic") == 1
    assert len(re.findall("- memory-kernel:|<name>memory-kernel<", request)) == 1


@pytest.mark.parametrize(("writer", "reader"), zip(AGENTS, [*AGENTS[1:], AGENTS[0]], strict=True))
def test_what_one_agent_stores_another_recalls(writer, reader, clients, project, cli):
    text = "Invoices are retried by the nightly worker, three times at most"
    clients.ask(writer, "hello", tool="store_memory", arguments={"text": text})
    [stored] = queries.find(project, Selection())
    assert (stored.author, stored.scope) == (f"agent:{writer}", "larkspur")

    # With no room in the brief, the memory can arrive only by the way under test.
    cli("config", "set", "hooks.brief_chars", "260")
    before, after = clients.ask(
        reader, "hello", tool="search_memory", arguments={"query": "invoice retries"}
    )[-2:]
    assert text not in before
    assert text in after
    assert text in clients.ask(reader, "Which worker retries the invoices?")[-1]


@pytest.mark.parametrize("name", AGENTS)
def test_a_stated_preference_is_captured_when_the_session_ends(name, clients, project, cli):
    cli("add", "We always deploy from the release branch", cwd=project.cwd)

    clients.ask(name, "I prefer tabs over spaces in Makefiles.")

    pending = Selection(statuses=(Status.PENDING_REVIEW,))
    [captured] = eventually(lambda: queries.find(project, pending))
    assert captured.text == "I prefer tabs over spaces in Makefiles."


@pytest.mark.parametrize("name", AGENTS)
def test_a_full_chinese_brief_arrives_whole(name, clients, project, add):
    for number in range(200):
        text = f"第{number}号服务在发布之前必须先清理缓存，然后通知值班的同事确认监控没有异常"
        add(text, category=Category.PROJECT, scope="global", reviewed=False)

    request = clients.ask(name, "hello")[-1]

    shown = request.count("必须先清理缓存")
    assert shown > 40
    assert f"Cut to fit: {200 - shown} memories" in request


def test_claude_briefs_a_subagent_and_again_after_compaction(clients, project, cli):
    cli("add", "Larkspur's staging server listens on port 8410", cwd=project.cwd)
    task = {
        "description": "Look",
        "prompt": "Count the marmots",
        "subagent_type": "general-purpose",
    }

    requests = clients.ask("claude", "open the aviary", tool="Agent", arguments=task)
    [subagent] = [each for each in requests if "marmots" in each and "toolu_1" not in each]
    assert "port 8410" in subagent
    assert "Task: open the aviary" in subagent

    cli("add", "Larkspur's queue is NATS", cwd=project.cwd)
    clients.ask("claude", "/compact", "--continue")
    assert "queue is NATS" in clients.ask("claude", "hello", "--continue")[-1]


def test_the_agents_still_run_after_an_uninstall_and_know_nothing_of_mnemo(clients, cli):
    for name in AGENTS:
        clients.ask(name, "hello")

    cli("uninstall", "--yes")

    for name in AGENTS:
        request = clients.ask(name, "hello")[-1]
        assert not any(
            word in request for word in ("mnemo-memory", "memory-kernel", "store_memory")
        )


@pytest.mark.parametrize("name", AGENTS)
def test_a_program_that_is_gone_blocks_no_prompt(name, clients, home):
    for file in (
        ".claude.json",
        ".claude/settings.json",
        ".codex/hooks.json",
        ".gemini/settings.json",
    ):
        (home / file).write_bytes(
            (home / file).read_bytes().replace(MNEMO.encode(), b"/gone/mnemo")
        )

    assert "open the aviary" in clients.ask(name, "open the aviary")[-1]


def test_claude_runs_the_hooks_that_windows_gets(bare_clients, project, cli, monkeypatch):
    monkeypatch.setattr(Shell, "of_this_system", lambda: Shell.POWERSHELL)
    set_up(project, "claude")
    cli("add", "Larkspur's staging server listens on port 8410", cwd=project.cwd)

    assert "port 8410" in bare_clients.ask("claude", "hello")[-1]


def test_claude_reads_the_block_once_through_an_import(bare_clients, project, cli):
    write(project.cwd, {"AGENTS.md": "Mind the marmots.\n", "CLAUDE.md": "@AGENTS.md\n"})
    cli("install", "claude", "codex", "--project", "--yes", cwd=project.cwd)

    request = bare_clients.ask("claude", "hello")[-1]

    assert request.count("Mind the marmots") == request.count("Warm-up is automatic") == 1


def test_the_inspector_passes_every_schema_in_strict_mode(clients, home):
    config = home / "inspector.json"
    server = {"command": MNEMO, "args": ["serve", "--tools", "core,facts,graph,admin"]}
    config.write_text(json.dumps({"mcpServers": {"mnemo": server}}), encoding="utf-8")
    options = ["--config", config, "--server", "mnemo", "--method", "tools/list", "--strict"]

    result = clients.run("mcp-inspector", "--cli", *options)

    names = {tool["name"] for tool in json.loads(result.stdout)["tools"]}
    assert {"store_memory", "fact_store", "create_entities", "auto_capture"} <= names
    assert "warning" not in result.stderr.lower()


@pytest.mark.parametrize("name", ["claude", "gemini"])
@pytest.mark.parametrize("linked", [True, False])
def test_an_at_sign_in_a_memory_loads_no_file(name, linked, clients, project, cli):
    (project.cwd / "note.cfg").write_text("CANARY")
    for text in ("See @note.cfg now", "Run `cat @note.cfg now`", "**@note.cfg**", "Use a@note.cfg"):
        cli("add", text, "--scope", "project", "--privacy", "shared", cwd=project.cwd)
    if linked:
        cli("link", project.cwd / f"{name.upper()}.md")

    first = clients.ask(name, "hello")[-1]

    assert "note.cfg now" in first
    assert "CANARY" not in first
