"""Many processes on one store."""

import json
import random
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from itertools import count

import pytest

from mnemo_tui.core.model.draft import Draft
from mnemo_tui.core.model.selection import Selection
from mnemo_tui.services import filesync
from mnemo_tui.services.maintenance import doctor
from mnemo_tui.services.memories import queries
from mnemo_tui.services.memories.gate import ChangeWriter
from tests.support import MNEMO, add_memory, eventually
from tests.terminal import Terminal


def stored_texts(mnemo):
    return {memory.id: memory.text for memory in queries.find(mnemo, Selection(statuses=None))}


def write_import_file(path, size):
    lines = (json.dumps({"text": f"Imported fact number {number}"}) for number in range(size))
    path.write_text("\n".join(lines), encoding="utf-8")
    return path


def test_four_servers_start_at_once_on_a_new_store(mnemo, serve):
    def write(writer):
        server = serve()
        for number in range(25):
            server.call("store_memory", text=f"Writer {writer} owns shard {number}")

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(write, range(4)))
    assert len(stored_texts(mnemo)) == 100


def test_a_long_job_lets_other_writers_in(mnemo):
    got_in = threading.Event()
    change = ChangeWriter(mnemo, "import")

    def interrupt():
        add_memory(mnemo, Draft(text="Squeezed in"))
        got_in.set()

    def write(number):
        if number == 0:
            threading.Thread(target=interrupt).start()
        if not got_in.is_set():
            change.create(Draft(text=f"Bulk {number}"))
        return got_in.is_set()

    assert change.for_each(range(30_000), write)[-1]


@pytest.mark.skipif(sys.platform == "win32", reason="the app needs a pseudo-terminal")
def test_nothing_acknowledged_is_lost_when_everyone_is_killed_at_random(mnemo, home, serve, cli):
    chance, acknowledged = random.Random(9), {}
    source, linked = write_import_file(home / "facts.jsonl", 1500), home / "CLAUDE.md"
    linked.write_text("# Mine\n")
    agents_done = threading.Event()

    def agent(name, lives):
        numbers = count()
        for delay in lives:
            server = serve()
            for call in count():
                if call == 5:
                    threading.Timer(delay, server.process.kill).start()
                text = f"Agent {name} measured {next(numbers)} requests a second"
                try:
                    acknowledged[server.call("store_memory", text=text)["id"]] = text
                    server.call("search_memory", query="measured requests")
                except (ConnectionError, json.JSONDecodeError):
                    break

    def bystander(arguments, delays):
        for delay in delays:
            with Terminal([*MNEMO, *arguments]) as terminal:
                agents_done.wait(delay)
                assert not terminal.process.poll()

    def delays(longest):
        return [chance.uniform(longest / 4, longest) for _ in range(2)]

    with ThreadPoolExecutor(12) as pool:
        others = [
            pool.submit(cli, "link", linked),
            pool.submit(bystander, ["import", source], delays(4)),
            pool.submit(bystander, ["watch"], delays(5)),
            pool.submit(bystander, [], delays(8)),
        ]
        try:
            for job in [pool.submit(agent, name, delays(0.4)) for name in range(8)]:
                job.result()
        finally:
            agents_done.set()
        for job in others:
            job.result()

    cli("import", source)
    texts = stored_texts(mnemo)
    assert len(acknowledged) >= 80
    assert acknowledged.items() <= texts.items()
    assert sum(text.startswith("Imported") for text in texts.values()) == 1500
    eventually(lambda: filesync.sync(mnemo)[0].state == "synced")
    assert linked.read_text(encoding="utf-8").startswith("# Mine\n")
    assert [check for check in doctor.examine(mnemo) if check.status == "fault"] == []
