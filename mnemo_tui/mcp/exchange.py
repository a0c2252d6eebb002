"""A request on its way to being answered, alone or in a batch."""

import threading
import time
from collections.abc import Callable

from mnemo_tui.mcp import jsonrpc, protocol_versions
from mnemo_tui.mcp.jsonrpc import Json, Request, RpcError

Send = Callable[[Json | list[Json]], None]
Respond = Callable[[Json | None], None]
"""Called once for each message: with its answer, or with None if it gets none."""

_PROGRESS_PAUSE_SECONDS = 0.5


class Cancelled(BaseException):
    """Unwinds a long job. Like KeyboardInterrupt, it must get past `except Exception`."""


class Exchange:
    """One request that is being answered.

    It ends once: by a result, an error or a cancellation, whichever comes first.
    """

    def __init__(self, request: Request, *, stateless: bool, respond: Respond, send: Send) -> None:
        self.id = request.id
        self.method = request.method
        self.params = request.params
        self.meta = jsonrpc.member(request.params, "_meta")
        self.stateless = stateless
        self.is_over = False
        self._respond = respond
        self._send = send
        self._lock = threading.Lock()
        self._reports = 0
        self._reported_at = time.monotonic()

    def succeed(self, result: Json) -> None:
        if self.stateless:
            result = protocol_versions.stateless_result(self.method, result)
        self._end(jsonrpc.success(self.id, result))

    def fail(self, error: RpcError) -> None:
        self._end(jsonrpc.failure(self.id, error))

    def cancel(self) -> None:
        self._end(None)

    def notify(self, method: str, params: Json) -> None:
        """Send a notification that belongs to this request, unless it is over."""
        with self._lock:
            if not self.is_over:
                self._send(jsonrpc.notification(method, params))

    def progress(self, step: str, done: int, total: int) -> None:
        """The `Progress` of a tool call, and the point at which a cancelled one stops."""
        if self.is_over:
            raise Cancelled
        token = self.meta.get("progressToken")
        if jsonrpc.is_id(token) and time.monotonic() - self._reported_at > _PROGRESS_PAUSE_SECONDS:
            # The number must rise throughout, while `done` starts again with each step.
            self._reports, self._reported_at = self._reports + 1, time.monotonic()
            report = {"progress": self._reports, "message": f"{step} {done:,}/{total:,}"}
            self.notify("notifications/progress", {"progressToken": token, **report})

    def _end(self, answer: Json | None) -> None:
        with self._lock:
            if self.is_over:
                return
            self.is_over = True
            self._respond(answer)


class Batch:
    """Gathers the answers to some messages, and sends them as one array."""

    def __init__(self, size: int, send: Send) -> None:
        self._awaited = size
        self._answers: list[Json] = []
        self._send = send
        self._lock = threading.Lock()

    def respond(self, answer: Json | None) -> None:
        with self._lock:
            self._awaited -= 1
            if answer:
                self._answers.append(answer)
            if self._answers and not self._awaited:
                self._send(self._answers)
