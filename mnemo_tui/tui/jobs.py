"""Work that must not hold up the screen.

A method marked `@job`, `@latest` or `@coalesced` runs beside the UI, awaits services that run on
other threads, and shows any failure as a message.
"""

import asyncio
import time
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial, wraps
from typing import Any, Concatenate, ParamSpec, TypeVar

from textual.dom import DOMNode
from textual.message import Message

from mnemo_tui.services.context import Mnemo

P = ParamSpec("P")
R = TypeVar("R")
Node = TypeVar("Node", bound=DOMNode)

_READERS = 8
TYPING_PAUSE_SECONDS = 0.3
"""Work that the next key would only outdate waits this long."""

_SLOW_SECONDS = 0.15
_HANDOVER_TURNS = 20
"""Turns of the event loop within which a reply leads to the next call."""


@dataclass
class Failed(Message):
    error: Exception


def job(
    method: Callable[Concatenate[Node, P], Awaitable[None]],
) -> Callable[Concatenate[Node, P], None]:
    """Make a method run as a worker. Every call runs to its end."""
    return _as_worker(method, exclusive=False)


def latest(
    method: Callable[Concatenate[Node, P], Awaitable[None]],
) -> Callable[Concatenate[Node, P], None]:
    """Make a method run as a worker, one call at a time.

    A new call cancels the one before, so a stale reply is never seen.
    """
    return _as_worker(method, exclusive=True)


def coalesced(method: Callable[[Node], Awaitable[None]]) -> Callable[[Node], None]:
    """Make a method run as a worker whose runs never overlap.

    Calls made during a run are served by one more run, so a stream of them starves nothing.
    """
    wanted_again: dict[Node, bool] = {}

    @wraps(method)
    async def run(node: Node) -> None:
        is_running = node in wanted_again
        wanted_again[node] = True
        if is_running:
            return
        try:
            while wanted_again[node]:
                wanted_again[node] = False
                await method(node)
        finally:
            del wanted_again[node]

    return job(run)


def _as_worker(
    method: Callable[Concatenate[Node, P], Awaitable[None]], *, exclusive: bool
) -> Callable[Concatenate[Node, P], None]:
    @wraps(method)
    def start(node: Node, /, *arguments: P.args, **options: P.kwargs) -> None:
        async def guarded() -> None:
            try:
                await method(node, *arguments, **options)
            except Exception as error:
                node.app.post_message(Failed(error))

        node.run_worker(guarded, group=method.__name__, exclusive=exclusive)  # type: ignore[arg-type]

    return start


class Services:
    """Calls services on other threads, passing the store as their first argument."""

    def __init__(self, mnemo: Mnemo, after_write: Callable[[], None]) -> None:
        self._mnemo = mnemo
        self._after_write = after_write
        self._readers = ThreadPoolExecutor(_READERS, "mnemo-read")
        self._writer = ThreadPoolExecutor(1, "mnemo-write")
        self._running: set[asyncio.Future[Any]] = set()

    @property
    def is_busy(self) -> bool:
        return bool(self._running)

    async def wait_until_idle(self, seconds: float) -> None:
        """Wait until a chain of calls, each started by the reply before it, has ended."""
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                quiet_turns = 0
                while quiet_turns < _HANDOVER_TURNS:
                    quiet_turns = 0 if self._running else quiet_turns + 1
                    await (asyncio.wait(self._running) if self._running else asyncio.sleep(0))

    def _submit(self, threads: ThreadPoolExecutor, work: Callable[[], R]) -> asyncio.Future[R]:
        future = asyncio.wrap_future(threads.submit(work))
        self._running.add(future)
        future.add_done_callback(self._running.discard)
        return future

    async def call(
        self,
        service: Callable[Concatenate[Mnemo, P], R],
        /,
        *arguments: P.args,
        **options: P.kwargs,
    ) -> R:
        """Run a service on a reader's thread.

        This is for reads, and for long work that should not keep the user's edits waiting.
        """
        work = partial(service, self._mnemo, *arguments, **options)
        return await self._submit(self._readers, work)

    async def write(
        self,
        service: Callable[Concatenate[Mnemo, P], R],
        /,
        *arguments: P.args,
        **options: P.kwargs,
    ) -> R:
        """Run a service on the writer's thread.

        Writes happen in the order they were asked for, even if nobody waits any more.
        """
        work = partial(service, self._mnemo, *arguments, **options)
        result = await asyncio.shield(self._submit(self._writer, work))
        self._after_write()
        return result

    def close(self) -> None:
        self._readers.shutdown(cancel_futures=True)
        self._writer.shutdown()


class _Abandoned(BaseException):
    """Unwinds a service that nobody waits for. Not an Exception, so that no service handles it."""


@dataclass(eq=False)
class LongWork:
    """What the status bar shows of a slow service. `report` is that service's `Progress`."""

    title: str
    done: int = 0
    total: int = 0
    is_over: bool = False
    task: asyncio.Task[object] | None = field(default_factory=asyncio.current_task)
    _began: float = field(default_factory=time.monotonic)

    @property
    def is_slow(self) -> bool:
        return time.monotonic() - self._began > _SLOW_SECONDS

    def report(self, step: str, done: int, total: int) -> None:
        if self.is_over:
            raise _Abandoned
        self.done, self.total = done, total

    def stop(self) -> None:
        self.is_over = True
        if self.task:
            self.task.cancel()
