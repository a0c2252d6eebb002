"""Hooks and servers are spelled for each agent's shell, and doctor starts them as it would."""

import json
import os
import shutil
import subprocess
import sys

import pytest

from mnemo_tui.agents import catalog
from mnemo_tui.agents.launch import Launch
from mnemo_tui.agents.shells import Shell
from mnemo_tui.hooks.event import Event
from mnemo_tui.services import install
from mnemo_tui.services.maintenance import doctor
from tests.install.setups import read, set_up, snapshot, take_down, write
from tests.support import posix_only

AWKWARD = ["C:\\Users\\Zoë O'Neil’s\\$HOME & co", "a;b `c` (d) %PATH%", "中文"]


def start_hook(home, name):
    [entry] = read(home / name)["hooks"]["SessionStart"]
    return entry["hooks"][0]


def agent_checks(mnemo):
    return [each for each in doctor.examine(mnemo) if each.name == "agents"]


@pytest.fixture
def on_windows(monkeypatch):
    monkeypatch.setattr(Shell, "of_this_system", lambda: Shell.POWERSHELL)


@pytest.fixture
def program(home, monkeypatch):
    """A copy of the command that a test can break."""
    script = home / "my tools" / "mnemo"
    write(script.parent, {"mnemo": f'#!/bin/sh\nexec "{sys.executable}" -m mnemo_tui "$@"\n'})
    script.chmod(0o700)
    monkeypatch.setattr(Launch, "of_this_program", lambda paths: Launch((str(script),), paths))
    return script


@pytest.mark.parametrize("shell", [pytest.param(Shell.POSIX, marks=posix_only), Shell.POWERSHELL])
def test_words_pass_through_a_shell_unchanged_and_a_failure_is_mild(shell):
    greeting = shell.running("echo hello")
    # Wine has a stand-in for PowerShell that does nothing.
    if not (shutil.which(greeting[0]) and subprocess.run(greeting, capture_output=True).stdout):
        pytest.skip("this shell is not installed")
    echo = [sys.executable, "-c", "import json, sys; print(json.dumps(sys.argv[1:]))", *AWKWARD]

    def run(words):
        line = shell.failing_mildly(shell.line(words))
        return subprocess.run(shell.running(line), capture_output=True, stdin=subprocess.DEVNULL)

    assert (json.loads(run(echo).stdout), run(echo).returncode) == (AWKWARD, 0)
    assert run(["no such program"]).returncode == 1
    assert run([sys.executable, "-c", "exit(2)"]).returncode == 1


def test_on_windows_each_agent_gets_the_form_that_it_needs(on_windows, mnemo, home):
    before = snapshot(home)

    set_up(mnemo, "claude", "codex", "gemini", "cursor")

    claude = start_hook(home, ".claude/settings.json")
    assert [claude["command"], *claude["args"]] == Launch.of_this_program(mnemo.paths).hook(
        "claude"
    )
    for name in (".codex/hooks.json", ".gemini/settings.json"):
        assert start_hook(home, name)["command"].startswith("& '")
    assert not set_up(mnemo, "claude", "codex", "gemini", "cursor").changes
    take_down(mnemo)
    assert snapshot(home) == before


def test_an_entry_quoted_for_cmd_is_a_fault_and_is_replaced(on_windows, mnemo, home):
    set_up(mnemo, "claude")
    fresh = read(home / ".claude/settings.json")
    line = subprocess.list2cmdline(Launch.of_this_program(mnemo.paths).hook("claude"))
    older = {"SessionStart": [{"hooks": [{"type": "command", "command": line, "timeout": 10}]}]}
    write(home, {".claude/settings.json": json.dumps({"hooks": fresh["hooks"] | older})})

    assert install.states(mnemo)[0].problems
    set_up(mnemo, "claude")
    assert read(home / ".claude/settings.json") == fresh


@posix_only
def test_a_program_that_is_gone_never_blocks_gemini(program, mnemo, home):
    set_up(mnemo, "gemini")
    program.unlink()

    line = start_hook(home, ".gemini/settings.json")["command"]

    assert subprocess.run(line, shell=True, capture_output=True).returncode == 1


@posix_only
def test_a_hook_that_could_block_gemini_is_due_an_update(mnemo, home):
    set_up(mnemo, "gemini")
    settings = home / ".gemini/settings.json"
    settings.write_bytes(settings.read_bytes().replace(b" || exit 1", b""))

    gemini = install.states(mnemo)[2]

    assert (gemini.problems, bool(gemini.upgrade)) == ((), True)
    assert [each.detail for each in agent_checks(mnemo) if "gemini" in each.detail] == [
        "gemini is due an update"
    ]


@posix_only
def test_doctor_starts_every_hook_and_server(program, mnemo, monkeypatch):
    monkeypatch.setenv("PATH", os.defpath)
    set_up(mnemo, *catalog.NAMES)
    [sound] = agent_checks(mnemo)
    assert (sound.status, sound.detail) == ("ok", ", ".join(catalog.NAMES))

    program.write_bytes(b"#!/bin/sh\necho 'No module named mnemo_tui' >&2; exit 1\n")

    faults = agent_checks(mnemo)
    assert len(faults) == 2 * len(catalog.NAMES)
    assert all("No module named mnemo_tui" in each.detail for each in faults)


@pytest.mark.parametrize(("root", "cwd"), [("/c:/code/api", "c:/code/api"), ("/code", "/code")])
def test_cursor_names_a_windows_folder_with_a_leading_slash(root, cwd):
    event = Event.parse({"hook_event_name": "sessionStart", "workspace_roots": [root]}, "cursor")

    assert event.cwd.as_posix() == cwd


def test_opencode_gets_a_script_and_someone_elses_is_left_alone(mnemo, home):
    script = home / ".config/opencode/plugins/mnemo.js"
    set_up(mnemo, "opencode")
    words = json.dumps(Launch.of_this_program(mnemo.paths).hook("opencode"))
    assert f"const COMMAND = {words};" in script.read_text(encoding="utf-8")
    take_down(mnemo)
    assert snapshot(home) == {}

    write(script.parent, {"mnemo.js": "// mine"})
    assert "someone else's script" in set_up(mnemo, "opencode").problems[0]
    take_down(mnemo)
    assert script.read_bytes() == b"// mine"
