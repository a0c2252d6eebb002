"""Lint's quality on labelled pairs, and its speed and noise on a large store.

A pairs file is a JSON array of {"a", "b", "label"}: contradiction, duplicate or compatible.
"""

import argparse
import json
import statistics
import time
from collections import defaultdict
from pathlib import Path

from benchmarks import corpus
from benchmarks.harness import scratch

_PAIR_CHECKS = ("contradiction", "duplicate")


def quality(pairs_file: Path, *, with_model: bool) -> dict[str, float]:
    """Each pair stands alone in a project. It is found only if reported under its own label."""
    pairs = json.loads(pairs_file.read_text(encoding="utf-8"))
    rows = (
        {"text": pair[side], "scope": f"pair{number}", "category": "general"}
        for number, pair in enumerate(pairs)
        for side in "ab"
    )
    said: defaultdict[str, set[str]] = defaultdict(set)
    with scratch() as place:
        options = () if with_model else ("--model-cache", place.home / "no-models")
        source = place.home / "pairs.jsonl"
        source.write_text("\n".join(map(json.dumps, rows)), encoding="utf-8")
        place.run(*options, "import", source)
        report = json.loads(place.run(*options, "lint", "--scope", "all", "--json"))
    for finding in report["findings"]:
        if finding["check"] in _PAIR_CHECKS:
            said[finding["scope"]].add(finding["check"])
    outcomes = [(pair["label"], said[f"pair{number}"]) for number, pair in enumerate(pairs)]
    found = [checks == {label} for label, checks in outcomes if label in _PAIR_CHECKS]
    alarms = [bool(checks) for label, checks in outcomes if label not in _PAIR_CHECKS]
    return {
        "found": round(statistics.mean(found), 3),
        "false_alarms": round(statistics.mean(alarms), 3),
    }


def speed(size: int) -> dict[str, object]:
    """The whole command, start-up included."""
    with corpus.filled(size) as place:
        started = time.perf_counter()
        output = place.run("lint", "--scope", "all", "--json")
        seconds = round(time.perf_counter() - started, 1)
    return {"memories": size, "seconds": seconds, "findings": json.loads(output)["counts"]}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, nargs="?", help="the folder that holds lint-pairs.json")
    parser.add_argument("--pairs", type=Path, help="another pairs file")
    parser.add_argument("--sizes", type=int, nargs="*", default=[10_000], help="stores to time")
    arguments = parser.parse_args()
    if pairs_file := arguments.pairs or (arguments.data and arguments.data / "lint-pairs.json"):
        for with_model in (True, False):
            print(json.dumps({"model": with_model} | quality(pairs_file, with_model=with_model)))
    for size in arguments.sizes:
        print(json.dumps(speed(size)))


if __name__ == "__main__":
    main()
