"""Lint's quality on labelled pairs, its noise on real instruction files, and its speed.

A pairs file is a JSON array of {"a", "b", "label"}: contradiction, duplicate or compatible.
It needs both models: `mnemo model download --judge`.
"""

import argparse
import json
import statistics
import time
from collections import Counter, defaultdict
from collections.abc import Iterable
from pathlib import Path

from benchmarks import corpus
from benchmarks.harness import Scratch, scratch
from mnemo_tui.core.config import ModelSettings
from training import examples

_PAIR_CHECKS = ("contradiction", "duplicate")
_MODELS = ("both", "embedding", "none")


def quality(pairs: list[dict[str, str]], models: str) -> dict[str, float]:
    """Each pair stands alone in a project. It is found only if reported under its own label."""
    said: defaultdict[str, set[str]] = defaultdict(set)
    with scratch() as place:
        _fill(place, ((pair[side], f"pair{n}") for n, pair in enumerate(pairs) for side in "ab"))
        for finding in _lint(place, models)["findings"]:
            if finding["check"] in _PAIR_CHECKS:
                said[finding["scope"]].add(finding["check"])
    outcomes = [(pair["label"], said[f"pair{number}"]) for number, pair in enumerate(pairs)]
    found = [checks == {label} for label, checks in outcomes if label in _PAIR_CHECKS]
    alarms = [bool(checks) for label, checks in outcomes if label not in _PAIR_CHECKS]
    return {"found": _share(found), "false_alarms": _share(alarms)}


def in_one_store(pairs: list[dict[str, str]]) -> dict[str, float]:
    """The first texts are stored, an agent stores each second one, and then lint runs."""
    related = [pair for pair in pairs if pair["label"] in _PAIR_CHECKS]
    with scratch() as place:
        _fill(place, ((pair["a"], "global") for pair in pairs))
        with place.serve() as server:
            replies = [server.call("store_memory", text=p["b"], scope="global") for p in related]
        ids = {each["text"]: each["id"] for each in json.loads(place.run("list", "--json"))}
        findings = _lint(place, "both")["findings"]
    said = {(each["check"], *sorted(each["memory_ids"])) for each in findings}
    listed, found = [], []
    for pair, reply in zip(related, replies, strict=True):
        partner = ids[pair["a"]]
        listed.append(partner in [reply["id"], *(each["id"] for each in reply["similar"])])
        found.append(partner == reply["id"] or (pair["label"], partner, reply["id"]) in said)
    return {"partner_in_similar": _share(listed), "found": _share(found)}


def noise(files: list[Path], models: str) -> dict[str, int]:
    """Each file is imported into a store of its own. A well-kept one should give no finding."""
    counts: Counter[str] = Counter()
    for file in files:
        with scratch() as place:
            place.run("import", file.resolve())
            report = _lint(place, models)
        counts.update(report["counts"], memories=report["scanned"])
    return {name: counts[name] for name in ("memories", *_PAIR_CHECKS)}


def speed(place: Scratch) -> dict[str, object]:
    """The whole command, start-up included: the first run, and one with nothing changed."""
    seconds = []
    for _ in range(2):
        started = time.perf_counter()
        report = _lint(place, "both")
        seconds.append(round(time.perf_counter() - started, 1))
    return {"memories": report["scanned"], "seconds": seconds, "findings": report["counts"]}


def _fill(place: Scratch, texts_and_scopes: Iterable[tuple[str, str]]) -> None:
    rows = (
        {"text": text, "scope": scope, "category": "general"} for text, scope in texts_and_scopes
    )
    source = place.home / "texts.jsonl"
    source.write_text("\n".join(map(json.dumps, rows)), encoding="utf-8")
    place.run("import", source)


def _lint(place: Scratch, models: str) -> dict:
    cache = place.paths.model_cache if models == "both" else place.home / models
    if models == "embedding":
        name = f"models--{ModelSettings().name.replace('/', '--')}"
        cache.mkdir()
        (cache / name).symlink_to(place.paths.model_cache / name)
    return json.loads(place.run("--model-cache", cache, "lint", "--scope", "all", "--json"))


def _share(outcomes: list[bool]) -> float:
    return round(statistics.mean(outcomes), 3)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, nargs="?", help="a folder of *-pairs.json files")
    parser.add_argument("--pairs", type=Path, help="another pairs file")
    parser.add_argument("--files", type=Path, nargs="*", default=[], help="instruction files")
    parser.add_argument(
        "--sizes", type=int, nargs="*", default=[1000, 10_000], help="stores to time"
    )
    arguments = parser.parse_args()
    in_folder = sorted(arguments.data.glob("*-pairs.json")) if arguments.data else []
    for file in [arguments.pairs] if arguments.pairs else in_folder:
        pairs = json.loads(file.read_text(encoding="utf-8"))
        for models in _MODELS:
            print(json.dumps({"set": file.name, "models": models} | quality(pairs, models)))
        print(json.dumps({"set": file.name, "in_one_store": in_one_store(pairs)}))
    for models in _MODELS if arguments.files else ():
        print(json.dumps({"models": models} | noise(arguments.files, models)))
    varied = [m["text"] for part in examples.projects() for p in part for m in p["memories"]]
    for size in arguments.sizes:
        with corpus.filled(size) as place:
            print(json.dumps({"texts": "templates"} | speed(place)))
        if size <= len(varied):
            with scratch() as place:
                _fill(place, ((text, "global") for text in varied[:size]))
                print(json.dumps({"texts": "varied"} | speed(place)))


if __name__ == "__main__":
    main()
