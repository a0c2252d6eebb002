"""How well outdated memories are told from intact ones, on the history of real repositories.

    python -m benchmarks.freshness REPOSITORY...

Memories about files and functions are stored at an old commit, and the clone then moves to the
newest. A file has vanished if its path is gone, and a function if no source file defines its name.
"""

import argparse
import json
import random
import re
from collections import Counter
from pathlib import Path

from benchmarks.harness import Scratch, scratch
from mnemo_tui.services.health import lint
from mnemo_tui.services.memories import queries
from mnemo_tui.services.memories.labels import Labels
from mnemo_tui.services.transfer import run_import
from tests.support import git

_SOURCE = re.compile(r"[\w./-]+\.(?:py|rs|go|tsx?|jsx?)")
_DEFINITION = re.compile(
    r"^\s*(?:(?:pub(?:\(\w+\))?|export|default|async|unsafe|const) )*"
    r"(?:(?:def|fn|function|func(?: \([^)]*\))?) (\w{4,})"
    r"|const (\w{4,})\b[^\n]*= *(?:async )?[(<])",
    re.MULTILINE,
)
_WORDINGS = {
    "file": (
        "The logic that we discussed lives in {}.",
        "Read `{}` before changing how requests are handled",
        "改这部分之前先看{}里的实现",
    ),
    "function": (
        "`{}` is slow on large inputs",
        "Call {}() only after the setup has finished",
        "The timeout came from {}, which retries for ever",
        "{} 这个函数不是线程安全的",
    ),
}
_EACH = 100


def things_in(clone: Path) -> dict[str, set[str]]:
    files = set(filter(_SOURCE.fullmatch, git(clone, "ls-files").splitlines()))
    texts = (
        (clone / each).read_text("utf-8", "replace") for each in files if (clone / each).is_file()
    )
    functions = {"".join(found) for text in texts for found in _DEFINITION.findall(text)}
    return {"file": files, "function": functions}


def measure(home: Scratch, repository: Path, commits: int) -> Counter[tuple[str, str]]:
    """Count the memories that are vanished or intact, and those of them that are flagged."""
    clone, dice = home.home / "clone", random.Random(1)
    git(home.home, "clone", "--quiet", repository, clone)
    newest, now = git(clone, "rev-parse", "HEAD"), things_in(clone)
    git(
        clone,
        "reset",
        "--quiet",
        "--hard",
        git(clone, "rev-list", "-1", f"--skip={commits}", "HEAD"),
    )
    truths = {}
    for kind, names in things_in(clone).items():
        for truth, group in (("vanished", names - now[kind]), ("intact", names & now[kind])):
            for name in dice.sample(sorted(group), min(_EACH, len(group))):
                truths[dice.choice(_WORDINGS[kind]).format(name)] = f"{truth} {kind}"
    notes = home.home / "notes.jsonl"
    notes.write_text(
        "".join(json.dumps({"text": text, "scope": "project"}) + "\n" for text in truths)
    )
    mnemo = home.open().at(clone)
    run_import.run(mnemo, notes)
    git(clone, "merge", "--quiet", "--ff-only", newest)

    counts: Counter[tuple[str, str]] = Counter()
    memories = queries.find(mnemo, lint.in_use(mnemo, None))
    for memory in memories:
        counts[truths[memory.text], "memories"] += 1
        counts[truths[memory.text], "marked for agents"] += bool(Labels(mnemo).of(memory).outdated)
    findings = lint.run(mnemo).findings
    flagged = {each.memory_ids[0] for each in findings if each.check in ("outdated", "dead_path")}
    counts.update((truths[each.text], "found by lint") for each in memories if each.id in flagged)
    mnemo.close()
    return counts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repositories", nargs="+", type=Path)
    parser.add_argument("--commits", type=int, default=400, help="how far back to start")
    options = parser.parse_args()
    for repository in options.repositories:
        with scratch() as home:
            counts = measure(home, repository.absolute(), options.commits)
        print(repository)
        for truth in sorted({truth for truth, _ in counts}):
            columns = ("memories", "marked for agents", "found by lint")
            print(f"  {truth:18}", ", ".join(f"{counts[truth, each]} {each}" for each in columns))


if __name__ == "__main__":
    main()
