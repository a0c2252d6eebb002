"""How the time of each command grows with the store."""

import argparse
import json
from itertools import count

from benchmarks import corpus
from benchmarks.harness import Scratch, median_ms, scratch, seconds

_RUNS = 5


def measure(size: int) -> dict[str, float]:
    """Milliseconds for each command, start-up included."""
    with corpus.filled(size) as place:
        numbers, questions = count(), iter(corpus.questions(_RUNS))

        def add() -> None:
            place.run("add", f"The canary release waits {next(numbers)} minutes")

        def add_then_sync() -> float:
            add()
            return seconds(lambda: place.run("sync"))

        place.run("link", place.home / "CLAUDE.md")
        return {
            "add": median_ms([seconds(add) for _ in range(_RUNS)]),
            "search": median_ms(
                [seconds(lambda: place.run("search", next(questions))) for _ in range(_RUNS)]
            ),
            "sync": median_ms([add_then_sync() for _ in range(_RUNS)]),
            "lint": _once(place, "lint", "--json"),
            "export": _once(place, "export"),
            "forget": _once(place, "forget", 1, "--yes"),
        }


def measure_import(size: int) -> float:
    """Without the model, whose share is the same for every memory."""
    with scratch() as place:
        place.run("config", "set", "model.name", place.home / "no-model")
        return _once(place, "import", corpus.write_import_file(place.home / "notes.jsonl", size))


def _once(place: Scratch, *arguments: object) -> float:
    return median_ms([seconds(lambda: place.run(*arguments))])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", type=int, nargs="+", default=[10_000, 100_000])
    for size in parser.parse_args().sizes:
        print(
            json.dumps({"memories": size, **measure(size), "import": measure_import(size)}),
            flush=True,
        )


if __name__ == "__main__":
    main()
