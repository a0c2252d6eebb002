"""`llm.agent`, with a script in the agent's place. tests/external runs the real ones."""

import json
import os
import subprocess
import sys

import pytest

from mnemo_tui.core.model.actor import Actor
from mnemo_tui.core.model.choices import Privacy, Status
from mnemo_tui.core.model.draft import Draft
from mnemo_tui.files import error_log
from mnemo_tui.services import llm as jobs
from mnemo_tui.services import settings
from mnemo_tui.services.memories import admission
from mnemo_tui.services.sessions import distil, lifecycle, notes
from tests.support import MNEMO, eventually

pytestmark = pytest.mark.skipif(os.name == "nt", reason="the stand-in is a script with a #! line")

TASK = "Find out why partial refunds fail"
CAUSE = "Refunds failed because the ledger rounds cents down."
DRAFT = Draft(text="Use pnpm, never npm")
SCRIPT = """\
import json, os, pathlib, subprocess, sys, time
here = pathlib.Path(__file__).parent
child = subprocess.Popen(["sleep", "600"])
call = {"input": sys.stdin.read(), "env": dict(os.environ), "child": child.pid, "cwd": os.getcwd()}
with (here / "calls").open("a") as calls:
    print(json.dumps(call), file=calls)
print((here / "answer").read_text() or time.sleep(600))
"""


class StandIn:
    def __init__(self, folder):
        self.folder = folder
        (folder / "claude").write_text(f"#!{sys.executable} -IS\n{SCRIPT}", encoding="utf-8")
        (folder / "claude").chmod(0o755)
        (folder / "calls").touch()

    def answer(self, text):
        """With no text, it hangs."""
        (self.folder / "answer").write_text(text, encoding="utf-8")

    @property
    def calls(self):
        return [
            json.loads(line)
            for line in (self.folder / "calls").read_text(encoding="utf-8").split("\n")[:-1]
        ]


@pytest.fixture
def claude(mnemo, tmp_path, monkeypatch):
    (tmp_path / "bin").mkdir()
    monkeypatch.setenv("PATH", f"{tmp_path / 'bin'}{os.pathsep}{os.environ['PATH']}")
    settings.change(mnemo, "llm.agent", "claude")
    return StandIn(tmp_path / "bin")


@pytest.fixture
def session(mnemo, make_repo):
    working = mnemo.at(make_repo("shop")).awaited().acting_as(Actor("agent", "codex"), "s1")
    lifecycle.prompt(working, "codex", TASK)
    notes.end_turn(working, f"{CAUSE} I switched to integers.")
    return working


def is_cleaned_up(call):
    state = subprocess.run(["ps", "-o", "stat=", "-p", str(call["child"])], capture_output=True)
    return state.stdout.strip()[:1] in (b"", b"Z") and not os.path.lexists(call["cwd"])


def test_a_finished_session_is_distilled_once_into_proposals_that_it_supports(
    mnemo, session, claude
):
    claude.answer(json.dumps([CAUSE, "Deploys happen on Tuesdays at 9"]))
    assert distil.run(mnemo) == []
    lifecycle.end(session)
    assert claude.calls == []

    [proposal] = distil.run(mnemo)

    assert (proposal.text, proposal.scope) == (CAUSE, "shop")
    assert (proposal.status, proposal.source.session) == (Status.PENDING_REVIEW, "s1")
    assert distil.run(mnemo) == []
    [call] = claude.calls
    assert call["env"]["MNEMO_HOOKS"] == "off"
    assert eventually(lambda: is_cleaned_up(call))


def test_an_endpoint_distils_a_session_that_was_killed(mnemo, session, llm, clock):
    llm.script = [json.dumps([CAUSE])]
    clock.advance(minutes=30)

    assert [each.text for each in distil.run(mnemo)] == [CAUSE]


def test_nothing_private_is_sent(mnemo, session, claude, add, clock):
    claude.answer("[]")
    add("I switched to integers", privacy=Privacy.PRIVATE)
    other = session.acting_as(session.actor, "s2")
    lifecycle.prompt(other, "codex", "Plan the move to Zanzibar")
    admission.store(other, Draft(text="The move is in May", privacy=Privacy.EPHEMERAL))
    notes.end_turn(other, "It is planned.")
    clock.advance(minutes=30)

    distil.run(mnemo)

    [call] = claude.calls
    assert f"{CAUSE} [private]" in call["input"]


def test_it_is_not_asked_while_an_agent_waits_or_from_within_a_call(
    mnemo, claude, serve, monkeypatch
):
    claude.answer("0.9")
    assert jobs.rate_importance(mnemo, DRAFT) == 0.9

    serve().call("store_memory", text=DRAFT.text)
    for name, value in claude.calls[0]["env"].items():
        monkeypatch.setenv(name, value)
    assert jobs.rate_importance(mnemo, DRAFT) is None

    assert len(claude.calls) == 1


def test_the_calls_of_a_day_are_capped(mnemo, claude, clock):
    claude.answer("0.9")
    settings.change(mnemo, "llm.daily_calls", "2")

    assert [jobs.rate_importance(mnemo, DRAFT) for _ in range(3)] == [0.9, 0.9, None]
    clock.advance(days=1)
    assert jobs.rate_importance(mnemo, DRAFT) == 0.9


def test_an_agent_that_hangs_is_given_up_on(mnemo, claude):
    claude.answer("")
    settings.change(mnemo, "llm.timeout_seconds", "0.2")

    assert jobs.rate_importance(mnemo, DRAFT) is None
    assert "no answer within 0.2 s" in error_log.read(mnemo.paths.log)[0].message


def test_killing_mnemo_leaves_no_process_behind(claude, hook):
    claude.answer("")
    hook("UserPromptSubmit", prompt=TASK)
    hook("Stop", last_assistant_message=CAUSE)
    hook("SessionEnd")
    with subprocess.Popen([*MNEMO, "dream"]) as dreaming:
        [call] = eventually(lambda: claude.calls)
        dreaming.kill()

    assert eventually(lambda: is_cleaned_up(call))


def test_install_offers_it_with_its_cost_and_yes_does_not_accept(mnemo, claude, cli):
    settings.reset(mnemo, "llm.agent")

    assert "at most 30 calls a day" in cli("install", "claude", "--yes").stderr
    assert mnemo.config.llm.agent == ""
    cli("uninstall", "--yes")
    cli("install", "claude", stdin="y\ny\n")
    assert mnemo.config.llm.agent == "claude"


def test_an_agent_that_cannot_serve_is_named(cli, no_agents_on_the_path):
    assert "claude or codex" in cli("config", "set", "llm.agent", "gemini", code=1).stderr
    cli("config", "set", "llm.agent", "codex")
    assert "not on the PATH" in cli("doctor").stdout
