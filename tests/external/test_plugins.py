"""The plugins in the real agents, added from a copy of this repository."""

import os
import shutil
from pathlib import Path

import pytest

from benchmarks.harness import MNEMO
from mnemo_tui.agents import catalog
from scripts import plugins
from tests.external.clients import AGENTS, running

pytestmark = pytest.mark.external

BRIEFED = "Larkspur's staging server listens on port 8410"
WARNING = "`make seed` wipes the local database"
TOOL_PREFIX = {"claude": "mcp__plugin_mnemo_mnemo__"}


@pytest.fixture(params=AGENTS)
def name(request, bare_clients, tmp_path, home):
    """An agent that has the plugin, on a PATH without the program."""
    copy, run = tmp_path / "mnemo", bare_clients.run
    for file in (*plugins.files(), "skills/memory-kernel/SKILL.md"):
        (copy / file).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(plugins.ROOT / file, copy / file)
    others = (each for each in os.get_exec_path() if not Path(each, plugins.PROGRAM).exists())
    bare_clients.variables["PATH"] = os.pathsep.join(others)
    if request.param == "claude":
        run("claude", "plugin", "validate", copy)
        run("claude", "plugin", "marketplace", "add", copy)
        run("claude", "plugin", "install", "mnemo@mnemo")
    elif request.param == "codex":
        config = home / ".codex/config.toml"
        config.write_bytes(config.read_bytes().replace(b"features.plugins = false\n", b""))
        run("codex", "plugin", "marketplace", "add", copy)
        run("codex", "plugin", "add", "mnemo@mnemo")
    else:
        run("gemini", "extensions", "validate", copy)
        run("gemini", "extensions", "install", copy, "--consent")
    return request.param


@pytest.fixture
def with_program(name, bare_clients, project, cli):
    variables = bare_clients.variables
    variables["PATH"] = f"{Path(MNEMO).parent}{os.pathsep}{variables['PATH']}"
    variables |= project.paths.as_environment()
    cli("add", BRIEFED, cwd=project.cwd)
    return bare_clients


def test_the_plugin_alone_brings_hooks_skills_and_tools(name, with_program, project, cli):
    store = TOOL_PREFIX.get(name, "") + "store_memory"
    calls = [(store, {"text": WARNING}), running(name, "make seed")]

    first, *_ = (each for each in with_program.ask(name, "hello", calls=calls) if '"tools"' in each)

    assert first.count(BRIEFED) == 1
    assert "memory-partner" in first
    assert "memory-kernel" in first
    assert cli.json("list", "--author", f"agent:{name}", cwd=project.cwd)
    cli("config", "set", "hooks.brief_chars", "260")
    *_, before, after = with_program.ask(name, "hello", calls=calls[1:])
    assert (before.count(WARNING), after.count(WARNING)) == (0, 1)


def test_with_an_install_too_nothing_comes_twice(name, with_program, project, cli):
    def counts(prompt):
        request = with_program.ask(name, prompt)[-1]
        marks = (
            BRIEFED,
            "<mnemo-memory>",
            'store_memory"',
            "memory-kernel/SKILL",
            "memory-kernel:",
        )
        return [request.count(each) for each in marks]

    alone = counts("I prefer tabs over spaces in Makefiles.")
    cli("install", name, "--yes")
    cli("unlink", catalog.named(name).user_instructions[-1])  # No plugin has the block.

    assert counts("From now on, always write commit messages in English.") == alone
    both, plugin_only = (
        [told["moment"] for told in cli.json("sessions", each["id"])["deliveries"]]
        for each in cli.json("sessions", cwd=project.cwd)
    )
    assert both == plugin_only


def test_without_the_program_the_plugin_says_how_to_get_it(name, bare_clients):
    request = bare_clients.ask(name, "hello")[-1]

    assert "uv tool install" in request + bare_clients.output
