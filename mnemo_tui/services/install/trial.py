"""Starting the installed hooks and servers as their agents would, to see that they answer."""

import json
import os
import subprocess
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

from mnemo_tui.agents import catalog, hook_entries, server_entry
from mnemo_tui.agents.base import HOOK_TOOL, PING, Agent
from mnemo_tui.agents.config import AgentConfig
from mnemo_tui.agents.launch import Launch
from mnemo_tui.agents.shells import Shell
from mnemo_tui.core.display import one_line
from mnemo_tui.core.errors import describe
from mnemo_tui.core.model.install_plan import Part, PartKind
from mnemo_tui.services.context import Mnemo

_SECONDS = 30
_EVENT = {"hook_event_name": PING}
_HANDSHAKE = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "doctor"}}
_REQUESTS = (
    {"id": 1, "method": "initialize", "params": _HANDSHAKE},
    {"method": "notifications/initialized"},
    {"id": 2, "method": "tools/call", "params": {"name": HOOK_TOOL, "arguments": _EVENT}},
)
_SERVER_INPUT = "".join(json.dumps({"jsonrpc": "2.0"} | each) + "\n" for each in _REQUESTS)


class _Run(NamedTuple):
    part: Part
    words: tuple[str, ...]
    variables: dict[str, str]
    given: str


def failures(mnemo: Mnemo, parts: list[Part]) -> dict[Part, str]:
    """Say why each failing part fails. Pass only parts that are as mnemo would write them."""
    runs = [run for part in parts for run in _runs(mnemo, part)]
    with ThreadPoolExecutor(4) as pool:
        causes = list(pool.map(_failure, runs))
    return {run.part: cause for run, cause in zip(runs, causes, strict=True) if cause}


def _runs(mnemo: Mnemo, part: Part) -> Iterator[_Run]:
    agent = catalog.named(part.agent)
    if part.kind is PartKind.HOOKS:
        for words in _hook_commands(mnemo, agent, part.path):
            yield _Run(part, words, dict(os.environ), json.dumps(_EVENT))
    elif entry := server_entry.installed(AgentConfig.read(part.path), agent):
        (program, variables), passed = entry, agent.passed_variables
        inherited = {name: os.environ[name] for name in os.environ if not passed or name in passed}
        yield _Run(part, tuple(program), inherited | variables, _SERVER_INPUT)


def _hook_commands(mnemo: Mnemo, agent: Agent, path: Path) -> set[tuple[str, ...]]:
    """List the commands that an agent's hooks run.

    A hook that calls the server is tried with the server.
    """
    if agent.hook_script:
        return {tuple(Launch.of_this_program(mnemo.paths).hook(agent.name))}
    shell = Shell.of_this_system()
    return {
        (each["command"], *each["args"]) if "args" in each else (*shell.running(each["command"]),)
        for each in hook_entries.installed(AgentConfig.read(path), agent)
        if "command" in each
    }


def _failure(run: _Run) -> str | None:
    try:
        done = subprocess.run(
            run.words,
            input=run.given,
            cwd=run.part.project or Path.home(),
            env=run.variables,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=_SECONDS,
        )
    except subprocess.TimeoutExpired:
        return f"no answer within {_SECONDS} s"
    except OSError as error:
        return describe(error)
    if done.returncode == 0 and PING in done.stdout:
        return None
    last_words = done.stderr.strip().rpartition("\n")[2] or "it gave no answer"
    return f"{one_line(last_words, 200)} (exit code {done.returncode})"
