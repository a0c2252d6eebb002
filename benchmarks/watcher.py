"""How long an edit takes to cross between a linked file and the store, and the cost of waiting."""

import argparse
import json
import random
import subprocess
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from benchmarks import corpus
from benchmarks.harness import MNEMO, Scratch, median_ms, seconds
from mnemo_tui.core.model.draft import Draft
from mnemo_tui.services import filesync
from mnemo_tui.services.context import Mnemo
from mnemo_tui.services.filesync import watcher
from mnemo_tui.services.memories import editing, queries
from tests.support import add_memory

_GIVE_UP_SECONDS = 30


def until(condition: Callable[[], bool]) -> float:
    """The seconds that pass before the condition holds."""
    started = time.perf_counter()
    while not condition():
        if time.perf_counter() - started > _GIVE_UP_SECONDS:
            raise TimeoutError("the edit never crossed")
        time.sleep(0.003)
    return time.perf_counter() - started


@contextmanager
def watching(place: Scratch) -> Iterator[None]:
    """Run `mnemo watch`, and wait for its first report."""
    with subprocess.Popen(
        [MNEMO, "watch"], env=place.environment, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
    ) as process:
        try:
            assert process.stdout
            process.stdout.readline()
            threading.Thread(target=process.stdout.read, daemon=True).start()
            yield
        finally:
            process.terminate()


def crossings(mnemo: Mnemo, file: Path, rounds: int) -> dict[str, dict[str, float]]:
    """Edit one memory on each side in turn, at random moments of the watcher's cycle."""
    chance = random.Random(1)
    memory = add_memory(mnemo, Draft(text="Larkspur listens on port 0", scope="global"))

    def to_file(text: str) -> float:
        editing.edit(mnemo, memory.id, text=text)
        return until(lambda: text in file.read_text(encoding="utf-8"))

    def to_store(old: str, text: str) -> float:
        file.write_text(file.read_text(encoding="utf-8").replace(old, text), encoding="utf-8")
        return until(lambda: queries.get(mnemo, memory.id).text == text)

    samples: dict[str, list[float]] = {"store_to_file_ms": [], "file_to_store_ms": []}
    for number in range(rounds):
        stored, typed = (f"Larkspur listens on port {port + number}" for port in (8000, 9000))
        time.sleep(chance.uniform(0.3, 0.6))
        samples["store_to_file_ms"].append(to_file(stored))
        time.sleep(chance.uniform(0.3, 0.6))
        samples["file_to_store_ms"].append(to_store(stored, typed))
    return {
        name: {"median": median_ms(times), "worst": round(1000 * max(times), 1)}
        for name, times in samples.items()
    }


def idle_cpu_percent(mnemo: Mnemo, duration: float) -> float:
    """Of one core. The watcher runs in this process, which otherwise only sleeps."""
    stop, ready = threading.Event(), threading.Event()
    thread = threading.Thread(target=watcher.watch, args=(mnemo, stop, lambda _: ready.set()))
    thread.start()
    ready.wait(_GIVE_UP_SECONDS)
    started = time.process_time()
    time.sleep(duration)
    used = time.process_time() - started
    stop.set()
    thread.join()
    return round(100 * used / duration, 2)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--memories", type=int, default=10_000)
    parser.add_argument("--files", type=int, default=3)
    parser.add_argument("--rounds", type=int, default=20)
    parser.add_argument("--idle-seconds", type=float, default=35, help="past one full rescan")
    options = parser.parse_args()
    with corpus.filled(options.memories) as place, closing(place.open()) as mnemo:
        files = [place.home / f"agent-{number}" / "AGENTS.md" for number in range(options.files)]
        for file in files:
            filesync.link_file(mnemo, file, user_level=True)
        passes = [seconds(lambda: filesync.sync(mnemo, files[:1])) for _ in range(options.rounds)]
        with watching(place):
            latencies = crossings(mnemo, files[-1], options.rounds)
        idle = idle_cpu_percent(mnemo, options.idle_seconds)
    figures = {"pass_ms": median_ms(passes), **latencies, "idle_cpu_percent": idle}
    print(json.dumps(vars(options) | figures, indent=2))


if __name__ == "__main__":
    main()
