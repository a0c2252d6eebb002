"""Search time and memory through MCP, against server-memory on the same texts.

python -m benchmarks.search [--sizes 10000 100000]
"""

import argparse
import json
from functools import partial

from benchmarks import corpus
from benchmarks.harness import Client, median_ms, seconds


def search_times(client: Client, tool: str, questions: list[str]) -> list[float]:
    return [seconds(partial(client.call, tool, query=question)) for question in questions]


def measure(size: int, rounds: int) -> dict[str, float]:
    first, *questions = corpus.questions(rounds + 1)
    with corpus.filled(size) as place:
        if not json.loads(place.run("model", "--json"))["ready"]:
            raise SystemExit("the model is missing; run `mnemo model download` first")
        place.run("model", "download")
        with place.serve() as ours:
            cold = search_times(ours, "search_memory", [first])
            warm = search_times(ours, "search_memory", questions)
            after_write = []
            for text, question in zip(corpus.texts(5, seed=3), questions, strict=False):
                place.run("add", text)
                after_write += search_times(ours, "search_memory", [question])
            megabytes = ours.megabytes()
        with place.serve_server_memory(corpus.texts(size)) as theirs:
            baseline = search_times(theirs, "search_nodes", questions)
    return {
        "memories": size,
        "median_ms": median_ms(warm),
        "p95_ms": median_ms([sorted(warm)[len(warm) * 95 // 100]]),
        "server_memory_ms": median_ms(baseline),
        "ratio": round(median_ms(warm) / median_ms(baseline), 2),
        "first_search_ms": median_ms(cold),
        "after_another_process_wrote_ms": median_ms(after_write),
        "megabytes": round(megabytes),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", type=int, nargs="+", default=[10_000, 100_000])
    parser.add_argument("--rounds", type=int, default=100, help="searches to time")
    options = parser.parse_args()
    for size in options.sizes:
        print(json.dumps(measure(size, options.rounds)), flush=True)


if __name__ == "__main__":
    main()
