"""Doing the slow part of requests off the reading thread, in the order they came."""

import threading
from collections.abc import Callable
from queue import SimpleQueue

Job = Callable[[], None]

_TURN_SECONDS = 2.0
_MOST_AT_ONCE = 8


class Turns:
    """Runs jobs on threads, in order.

    A job starts when the one before it has ended, or has had its turn. So a search sent right
    after a write sees that write, yet a long job holds nothing up for long.
    """

    def __init__(self, turn_seconds: float = _TURN_SECONDS) -> None:
        self._turn_seconds = turn_seconds
        self._waiting: SimpleQueue[Job | None] = SimpleQueue()
        self._starter = threading.Thread(target=self._start_each, daemon=True)

    def add(self, job: Job) -> None:
        self._waiting.put(job)
        if not self._starter.is_alive():
            self._starter.start()

    def finish(self) -> None:
        """Wait for every job. None can be added afterwards."""
        if self._starter.is_alive():
            self._waiting.put(None)
            self._starter.join()

    def _start_each(self) -> None:
        from concurrent.futures import ThreadPoolExecutor, wait

        with ThreadPoolExecutor(_MOST_AT_ONCE) as workers:
            while job := self._waiting.get():
                wait([workers.submit(job)], self._turn_seconds)
