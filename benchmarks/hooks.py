"""How long `mnemo hook` keeps an agent waiting, and how well automatic recall chooses."""

import argparse
import json
import statistics
import subprocess
import uuid
from collections import defaultdict
from functools import partial
from pathlib import Path

from benchmarks import corpus
from benchmarks.harness import Scratch, median_ms, scratch, seconds

_MOST_HELPFUL = 5


def send(home: Scratch, name: str, *options: str, **fields: str) -> str:
    """One event of a new session. Returns the injected text."""
    event = {"hook_event_name": name, "session_id": str(uuid.uuid4())} | fields
    reply = home.run("hook", *options, stdin=json.dumps(event))
    return str(json.loads(reply)["hookSpecificOutput"]["additionalContext"]) if reply else ""


def timings(size: int, runs: int) -> dict[str, float]:
    """Median milliseconds, as installed for Claude Code and inside a git repository.

    The kinds take turns, so that a busy moment falls on all of them alike.
    """
    samples = defaultdict(list)
    with corpus.filled(size) as home:
        repository = home.home / "project"
        for command in (["init"], ["commit", "--allow-empty", "-m", "Start"]):
            repository.mkdir(exist_ok=True)
            git = ["git", *command, "--quiet"]
            subprocess.run(git, cwd=repository, env=home.environment, check=True)
        home.run("install", "claude", "--yes")

        def hook(name: str, prompt: str) -> None:
            send(home, name, "--agent", "claude", prompt=prompt, cwd=str(repository))

        for question in corpus.questions(runs + 1):
            with home.serve_server_memory() as server:
                samples["server-memory start"].append(server.start_seconds)
            for kind, name, prompt in (
                ("start hook", "SessionStart", ""),
                ("skipped prompt", "UserPromptSubmit", "thanks"),
                ("searched prompt", "UserPromptSubmit", question),
            ):
                samples[kind].append(seconds(partial(hook, name, prompt)))
        # A hook that fails also exits 0, and sooner.
        if home.paths.log.exists():
            raise RuntimeError(home.paths.log.read_text(encoding="utf-8"))
    return {kind: median_ms(times[1:]) for kind, times in samples.items()}


def quality(data: Path) -> dict[str, float]:
    """`helped`: questions given a right memory among five at most. `silent`: others given none."""
    store = json.loads(data.read_text(encoding="utf-8"))[0]
    with scratch() as home:
        rows = (
            {"text": each["text"], "category": each["category"], "scope": "global"}
            for each in store["memories"]
        )
        home.run("import", "-", stdin="\n".join(map(json.dumps, rows)))

        def injected(prompt: str) -> set[str]:
            text = send(home, "UserPromptSubmit", prompt=prompt)
            return {each["key"] for each in store["memories"] if each["text"] in text}

        answers = [(injected(each["text"]), each["gold"]) for each in store["questions"]]
        helped = (
            len(keys) <= _MOST_HELPFUL and not keys.isdisjoint(gold) for keys, gold in answers
        )
        silent = (not injected(prompt) for prompt in store["irrelevant"])
        return {"helped": statistics.mean(helped), "silent": statistics.mean(silent)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", nargs="?", type=Path, help="a folder with recall/coding.json")
    parser.add_argument("--size", type=int, default=10_000, help="memories in the timed store")
    parser.add_argument("--runs", type=int, default=15)
    options = parser.parse_args()
    medians = timings(options.size, options.runs)
    for kind, milliseconds in medians.items():
        ratio = milliseconds / medians["server-memory start"]
        print(f"{kind:20} {milliseconds:8.1f} ms {ratio:6.2f}x")
    if options.data:
        for name, share in quality(options.data / "recall" / "coding.json").items():
            print(f"{name:20} {share:8.3f}")


if __name__ == "__main__":
    main()
