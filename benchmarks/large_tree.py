"""Hooks and searches in a repository of many files, whose memories name its paths and symbols.

    python -m benchmarks.large_tree [--against PATH/TO/ANOTHER/mnemo]

One memory in twenty is made outdated by a commit. The programs take turns.
"""

import argparse
import json
import subprocess
import uuid
from collections import defaultdict
from contextlib import ExitStack
from functools import partial
from pathlib import Path

from benchmarks.harness import MNEMO, Client, Scratch, median_ms, scratch, seconds

_MEMORIES = 400


def file_of(number: int) -> str:
    return f"src/area{number % 50}/part{number // 500}/handler_{number}.py"


def git(home: Scratch, *arguments: str) -> None:
    command = ["git", "-C", str(home.home / "tree"), "-c", "gc.auto=0", *arguments]
    subprocess.run(command, env=home.environment, check=True, capture_output=True)


def plant(home: Scratch, files: int) -> Path:
    root = home.home / "tree"
    for number in range(files):
        path = root / file_of(number)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(f"def handle_case_{number}(request):\n    return request\n" * 20)
    for command in (["init"], ["add", "."], ["commit", "-m", "Start"]):
        git(home, *command)
    return root


def outdate(home: Scratch, root: Path) -> None:
    for number in range(0, _MEMORIES, 40):
        (root / file_of(number)).rename(root / f"src/moved_{number}.py")
        (root / file_of(number + 20)).write_text("pass\n")
    for command in (["add", "--all"], ["commit", "-m", "Rework"]):
        git(home, *command)


def run(program: str, home: Scratch, root: Path, *arguments: str, given: object) -> None:
    subprocess.run(
        [program, *arguments],
        input=json.dumps(given),
        env=home.environment,
        cwd=root,
        capture_output=True,
        text=True,
        check=True,
    )


def timings(programs: list[str], files: int, runs: int) -> dict[tuple[str, str], list[float]]:
    texts = [f"handle_case_{n}() in {file_of(n)} retries request {n}" for n in range(_MEMORIES)]
    samples = defaultdict(list)
    with ExitStack() as stack:
        homes = {program: stack.enter_context(scratch()) for program in programs}
        root = plant(homes[MNEMO], files)
        for program, home in homes.items():
            run(program, home, root, "import", "-", "--scope", "project", given=texts)
        outdate(homes[MNEMO], root)
        servers = {
            program: stack.enter_context(Client([program, "serve"], home.environment, root))
            for program, home in homes.items()
        }
        for turn in range(runs):
            question = f"why does request {20 * turn % _MEMORIES} retry"
            events = {"start hook": "", "skipped prompt": "thanks", "searched prompt": question}
            for program in programs[:: 1 if turn % 2 else -1]:
                for kind, prompt in events.items():
                    name = "UserPromptSubmit" if prompt else "SessionStart"
                    event = {
                        "hook_event_name": name,
                        "session_id": str(uuid.uuid4()),
                        "prompt": prompt,
                    }
                    send = partial(run, program, homes[program], root, "hook", given=event)
                    samples[kind, program].append(seconds(send))
                search = partial(servers[program].call, "search_memory", query=question)
                samples["search", program].append(seconds(search))
    return samples


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--against", nargs="*", default=[], help="other mnemo commands to time")
    parser.add_argument("--files", type=int, default=50_000)
    parser.add_argument("--runs", type=int, default=21)
    options = parser.parse_args()
    samples = timings([MNEMO, *options.against], options.files, options.runs)
    for (kind, program), times in sorted(samples.items()):
        print(f"{kind:16} {median_ms(times):7.1f} ms, first {1000 * times[0]:6.0f} ms  {program}")


if __name__ == "__main__":
    main()
