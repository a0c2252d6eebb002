"""How long `mnemo remote sync` takes for ten changes, against a local bare repository.

Times are of the whole command, start of the process included.
"""

import argparse
import json
import random
from collections import defaultdict

from benchmarks.corpus import texts, write_import_file
from benchmarks.harness import Scratch, median_ms, scratch, seconds
from mnemo_tui.core.model.draft import Draft
from mnemo_tui.services import forget
from mnemo_tui.services.memories import editing
from mnemo_tui.services.transfer import run_import
from tests.support import add_memory, git

CHANGES = 10


def sync(machine: Scratch, **expected: int) -> float:
    def run() -> None:
        report = json.loads(machine.run("remote", "sync", "--json"))
        assert all(report[name] == count for name, count in expected.items()), report

    return seconds(run)


def change(machine: Scratch, ids: list[int], round_number: int) -> None:
    """Half edits, half additions."""
    mnemo = machine.open()
    for memory_id, text in zip(ids, texts(len(ids), seed=100 + round_number), strict=True):
        editing.edit(mnemo, memory_id, text=f"Edited: {text}")
        add_memory(mnemo, Draft(text=f"Added: {text}"))
    mnemo.close()


def measure(size: int, rounds: int) -> dict[str, float]:
    chance, times = random.Random(size), defaultdict(list)
    with scratch() as laptop, scratch() as desktop:
        hub = laptop.home / "hub.git"
        git(laptop.home, "init", "--bare", hub)
        mnemo = laptop.open()
        run_import.run(mnemo, write_import_file(laptop.home / "memories.jsonl", size))
        for machine in (laptop, desktop):
            machine.run("remote", "add", hub)
        times["first_send"].append(sync(laptop, sent=size))
        times["first_receive"].append(sync(desktop, received=size))
        for number in range(rounds):
            change(laptop, chance.sample(range(1, size + 1), CHANGES // 2), number)
            times["send_ten"].append(sync(laptop, sent=CHANGES))
            times["receive_ten"].append(sync(desktop, received=CHANGES))
            times["nothing_to_do"].append(sync(desktop, sent=0, received=0))
        change(laptop, chance.sample(range(2, size + 1), CHANGES // 2), rounds)
        forget.forget(mnemo, [1], confirm=True)
        mnemo.close()
        times["send_ten_and_a_forgetting"].append(sync(laptop))
        times["receive_ten_and_a_forgetting"].append(sync(desktop, erased=1))
    return {f"{name}_ms": median_ms(samples) for name, samples in times.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", type=int, nargs="+", default=[1_000, 10_000])
    parser.add_argument("--rounds", type=int, default=5)
    options = parser.parse_args()
    for size in options.sizes:
        print(json.dumps({"memories": size} | measure(size, options.rounds)), flush=True)


if __name__ == "__main__":
    main()
