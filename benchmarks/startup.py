"""From spawn to the answer to `tools/list`, against server-memory in the same run.

python -m benchmarks.startup
"""

import argparse
import json
import statistics
from collections.abc import Callable

from benchmarks.harness import Client, median_ms, scratch

_TARGET_RATIO = 0.5


def measure(servers: dict[str, Callable[[], Client]], runs: int) -> dict[str, dict[str, float]]:
    """The servers take turns, so that a change in the machine's load falls on all of them."""
    seconds: dict[str, list[float]] = {name: [] for name in servers}
    sizes: dict[str, dict[str, float]] = {}
    for _ in range(1 + runs):
        for name, start in servers.items():
            with start() as server:
                seconds[name].append(server.start_seconds)
                listing = json.dumps({"tools": server.tools}, separators=(",", ":"))
                sizes[name] = {"tools_bytes": len(listing), "megabytes": round(server.megabytes())}
    # The first run only warms the caches.
    return {
        name: {
            "median_ms": median_ms(times[1:]),
            "spread_ms": round(1000 * statistics.pstdev(times[1:]), 1),
            **sizes[name],
        }
        for name, times in seconds.items()
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=15)
    parser.add_argument("--tools", default="core", help="the toolsets that mnemo serves")
    options = parser.parse_args()
    with scratch() as home:
        servers = {
            "mnemo": lambda: home.serve("--tools", options.tools),
            "server-memory": home.serve_server_memory,
        }
        figures = measure(servers, options.runs)
    ratio = figures["mnemo"]["median_ms"] / figures["server-memory"]["median_ms"]
    print(json.dumps({**figures, "ratio": round(ratio, 2), "target": _TARGET_RATIO}, indent=2))


if __name__ == "__main__":
    main()
