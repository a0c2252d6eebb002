"""The app in a real terminal: time to the first rows, from a key to its results, and to the end.

It reads what `mnemo` writes to a pseudo-terminal, so it runs where Python has `pty`.
"""

import argparse
import codecs
import os
import pty
import re
import select
import subprocess
import termios
import time
from collections.abc import Iterator
from typing import Self

from benchmarks import corpus
from benchmarks.harness import MNEMO, Scratch, median_ms
from mnemo_tui.core.model.selection import Order, Selection
from mnemo_tui.services.context import Mnemo
from mnemo_tui.services.memories import queries

_ROWS, _COLUMNS = 50, 200
_VISIBLE = 40
_TYPED = ("the service", "postgres", "s w", "kalo", "支付", "never re")
_ESCAPES = re.compile(r"\x1b\[[0-9;?<>=$ ]*[a-zA-Z]")
_TIMEOUT_SECONDS = 60
_PAUSE_SECONDS = 0.15


class Terminal:
    def __init__(self, place: Scratch) -> None:
        self._ours, theirs = pty.openpty()
        termios.tcsetwinsize(theirs, (_ROWS, _COLUMNS))
        self._decoder = codecs.getincrementaldecoder("utf-8")()
        self._since = time.perf_counter()
        self._process = subprocess.Popen(
            [MNEMO],
            stdin=theirs,
            stdout=theirs,
            stderr=theirs,
            cwd=place.home,
            env=place.environment | {"TERM": "xterm-256color"},
        )
        os.close(theirs)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._process.kill()
        self._process.wait()
        os.close(self._ours)

    def press(self, keys: str, pause: float = _PAUSE_SECONDS) -> None:
        """After a typist's pause, in which earlier output is dropped."""
        deadline = time.perf_counter() + pause
        while (left := deadline - time.perf_counter()) > 0:
            self._read(left)
        self._since = time.perf_counter()
        os.write(self._ours, keys.encode())

    def seconds_until(self, *texts: str) -> float:
        """From the start or the last key, until any of the texts is drawn."""
        seen = ""
        while not any(text in seen for text in texts):
            if time.perf_counter() - self._since > _TIMEOUT_SECONDS:
                raise TimeoutError(f"the app never showed {texts[0]!r}")
            seen = _ESCAPES.sub("", seen + self._read(1))
        return time.perf_counter() - self._since

    def _read(self, seconds: float) -> str:
        is_ready = select.select([self._ours], [], [], seconds)[0]
        return self._decoder.decode(os.read(self._ours, 1 << 16)) if is_ready else ""


def rows(mnemo: Mnemo, typed: str = "", order: Order = Order.NEWEST) -> list[str]:
    """The starts of the rows that the screen should show."""
    return [each.text[:45] for each in queries.find(mnemo, Selection(words=typed), order, _VISIBLE)]


def first_rows(place: Scratch, mnemo: Mnemo) -> float:
    newest = rows(mnemo)[0]
    with Terminal(place) as terminal:
        return terminal.seconds_until(newest)


def keystrokes(terminal: Terminal, mnemo: Mnemo) -> Iterator[float]:
    """Only a key that brings a new row onto the screen can be timed from outside."""
    for words in _TYPED:
        terminal.press("/", pause=1)
        for length in range(1, len(words) + 1):
            before = queries.find(mnemo, Selection(words=words[: length - 1]), Order.NEWEST, _ROWS)
            fresh = set(rows(mnemo, words[:length])) - {each.text[:45] for each in before}
            terminal.press(words[length - 1])
            if fresh:
                yield terminal.seconds_until(*fresh)
        terminal.press("\x1b")


def measure(size: int, runs: int) -> float:
    """Prints the figures, and returns the time to the first rows."""
    with corpus.filled(size) as place:
        mnemo = place.open()
        start = median_ms([first_rows(place, mnemo) for _ in range(runs)])
        with Terminal(place) as terminal:
            terminal.seconds_until(f"1 of {size:,}")
            oldest = rows(mnemo, order=Order.OLDEST)[0]
            terminal.press("G")
            to_end = terminal.seconds_until(oldest)
            terminal.press("g")
            keys = list(keystrokes(terminal, mnemo))
        mnemo.close()
    print(
        f"{size:>7,} memories: first rows {start:.0f} ms; key to results {median_ms(keys):.0f} ms "
        f"(slowest of {len(keys)}: {1000 * max(keys):.0f}); to the last row {1000 * to_end:.0f} ms"
    )
    return start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", type=int, nargs="+", default=[100, 100_000])
    parser.add_argument("--runs", type=int, default=7, help="starts at each size")
    options = parser.parse_args()
    starts = [measure(size, options.runs) for size in options.sizes]
    print(f"first rows, last size against first: {starts[-1] / starts[0]:.2f} times")


if __name__ == "__main__":
    main()
