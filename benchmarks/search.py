"""Search time and memory through MCP, against server-memory on the same texts.

python -m benchmarks.search [--sizes 10000 100000]
"""

import argparse
import json
from collections import defaultdict
from contextlib import ExitStack
from functools import partial

from benchmarks import corpus
from benchmarks.harness import Client, median_ms, seconds

_TEXTS_TO_AN_ENTITY = (1, 5)
_TURN = 10


def search_times(client: Client, tool: str, questions: list[str]) -> list[float]:
    return [seconds(partial(client.call, tool, query=question)) for question in questions]


def measure(size: int, queries: list[str]) -> dict[str, object]:
    """The servers take turns, so that a change in the machine's load falls on all of them."""
    first, *questions = queries
    with corpus.filled(size) as place, ExitStack() as servers:
        if not json.loads(place.run("model", "--json"))["ready"]:
            raise SystemExit("the model is missing; run `mnemo model download` first")
        place.run("model", "download")
        ours = servers.enter_context(place.serve())
        cold = search_times(ours, "search_memory", [first])
        theirs = {
            count: servers.enter_context(place.serve_server_memory(corpus.texts(size), count))
            for count in _TEXTS_TO_AN_ENTITY
        }
        warm, after_write, baselines = [], [], defaultdict(list)
        for start in range(0, len(questions), _TURN):
            turn = questions[start : start + _TURN]
            warm += search_times(ours, "search_memory", turn)
            for count, server in theirs.items():
                baselines[count] += search_times(server, "search_nodes", turn)
        for text, question in zip(corpus.texts(5, seed=3), questions, strict=False):
            place.run("add", text)
            after_write += search_times(ours, "search_memory", [question])
        megabytes = ours.megabytes()
    return {
        "memories": size,
        "median_ms": median_ms(warm),
        "p95_ms": median_ms([sorted(warm)[len(warm) * 95 // 100]]),
        "server_memory_ms_by_texts_to_an_entity": {
            count: median_ms(times) for count, times in baselines.items()
        },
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
        for kind in (corpus.questions, corpus.keywords):
            figures = measure(size, kind(options.rounds + 1))
            print(json.dumps({"queries": kind.__name__} | figures), flush=True)


if __name__ == "__main__":
    main()
