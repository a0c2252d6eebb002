"""How long `mnemo hook` keeps an agent waiting."""

import argparse
import json
import subprocess
import time
import uuid
from collections import defaultdict
from functools import partial
from pathlib import Path

from benchmarks import corpus
from benchmarks.harness import MNEMO, Client, Scratch, median_ms, seconds
from mnemo_tui.agents.base import HOOK_TOOL, Json
from mnemo_tui.mcp.server import IDLE_AFTER

_YARDSTICK = "server-memory start"


def send(home: Scratch, name: str, *options: str, **fields: str) -> str:
    """One event of a new session. Returns the injected text."""
    event = {"hook_event_name": name, "session_id": str(uuid.uuid4())} | fields
    reply = home.run("hook", *options, stdin=json.dumps(event))
    return str(json.loads(reply)["hookSpecificOutput"]["additionalContext"]) if reply else ""


def anchored_project(home: Scratch) -> Path:
    """A repository with 900 memories of its own: about its files, commands and errors."""
    repository, texts = home.home / "project", []
    for number in range(300):
        path = repository / f"part{number % 20}" / f"module{number}.py"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch()
        texts += [
            f"Never reformat part{number % 20}/module{number}.py, which a script parses",
            f"`make job{number}` overwrites the fixtures of part {number}",
            f'The error "shard {number} is locked" means that a worker has crashed',
        ]
    for command in (["init"], ["add", "."], ["commit", "-m", "Start"]):
        git = ["git", *command]
        subprocess.run(git, cwd=repository, env=home.environment, check=True, capture_output=True)
    lines = "\n".join(json.dumps({"text": text, "scope": "project"}) for text in texts)
    home.run("import", "-", stdin=lines, cwd=repository)
    return repository


def tool_call(command: str) -> list[Json]:
    """The two events of one command that prints 10 kB."""
    call = {"tool_name": "Bash", "tool_input": {"command": command}}
    output = {"tool_response": {"stdout": "tests/test_part.py::test_case PASSED\n" * 270}}
    return [
        {"hook_event_name": "PreToolUse", **call},
        {"hook_event_name": "PostToolUse", **call, **output},
    ]


def prompt(text: str) -> list[Json]:
    return [{"hook_event_name": "UserPromptSubmit", "prompt": text}]


def timings(size: int, runs: int) -> dict[str, float]:
    """Median milliseconds, as installed for Claude Code and inside a git repository.

    The kinds take turns, so that a busy moment falls on all of them alike.
    """
    samples = defaultdict(list)
    with corpus.filled(size) as home:
        repository = anchored_project(home)
        home.run("install", "claude", "--yes")
        with Client([MNEMO, "serve"], home.environment, repository, "claude-code") as server:

            def by_command(events: list[Json]) -> None:
                for event in events:
                    home.run("hook", "--agent", "claude", stdin=json.dumps(event))

            def by_server(events: list[Json]) -> None:
                for event in events:
                    server.request("tools/call", name=HOOK_TOOL, arguments=event)

            for number, question in enumerate(corpus.questions(runs + 1)):
                with home.serve_server_memory() as other:
                    samples[_YARDSTICK].append(other.start_seconds)
                silent = tool_call("make test part1 2>&1 | tail -300")
                for kind, route, events in (
                    ("command: start", by_command, [{"hook_event_name": "SessionStart"}]),
                    ("command: skipped prompt", by_command, prompt("thanks")),
                    ("command: searched prompt", by_command, prompt(question)),
                    ("command: silent tool event", by_command, silent[1:]),
                    ("server: skipped prompt", by_server, prompt("thanks")),
                    ("server: searched prompt", by_server, prompt(question)),
                    ("server: silent tool call", by_server, silent),
                    ("server: tool call with a memory", by_server, tool_call(f"make job{number}")),
                ):
                    # The server's session lasts, as a real one does.
                    session = "lasting" if route is by_server else f"session-{number}"
                    place = {"session_id": session, "cwd": str(repository)}
                    samples[kind].append(seconds(partial(route, [each | place for each in events])))
        # A hook that fails also exits 0, and sooner.
        if home.paths.log.exists():
            raise RuntimeError(home.paths.log.read_text(encoding="utf-8"))
        told = json.loads(home.run("sessions", "lasting", "--json"))["deliveries"]
        assert sum(each["moment"] == "command" for each in told) == runs + 1
    return {kind: median_ms(times[1:]) for kind, times in samples.items()}


def idle_megabytes(size: int) -> dict[str, float]:
    """A server's memory when it starts, after a search, and once it has rested."""
    with corpus.filled(size) as home, home.serve() as server:
        time.sleep(5)
        sizes = {"started": server.megabytes()}
        server.call("search_memory", query=corpus.questions(1)[0])
        sizes["after a search"] = server.megabytes()
        time.sleep(IDLE_AFTER.total_seconds() + 5)
        return sizes | {"after five idle minutes": server.megabytes()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", type=int, default=10_000, help="memories in the timed store")
    parser.add_argument("--runs", type=int, default=15)
    parser.add_argument(
        "--idle", action="store_true", help="measure an idle server's memory instead"
    )
    options = parser.parse_args()
    if options.idle:
        for state, megabytes in idle_megabytes(options.size).items():
            print(f"{state:32} {megabytes:8.0f} MB")
        return
    medians = timings(options.size, options.runs)
    for kind, milliseconds in medians.items():
        ratio = milliseconds / medians[_YARDSTICK]
        print(f"{kind:32} {milliseconds:8.1f} ms {ratio:6.3f}x")


if __name__ == "__main__":
    main()
