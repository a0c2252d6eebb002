"""Running the server on standard input and output. docs/tools.md says why no SDK does this."""

import os
import sys
import threading
from collections.abc import Iterator, Sequence
from typing import BinaryIO, NoReturn

from mnemo_tui.mcp import jsonrpc
from mnemo_tui.mcp.jsonrpc import Json
from mnemo_tui.mcp.server import Server
from mnemo_tui.mcp.tool import Toolset
from mnemo_tui.services.context import Mnemo

_PARENT_CHECK_SECONDS = 0.5
# The client's first requests follow the handshake at once, and should not share the processor.
_BACKGROUND_DELAY_SECONDS = 0.25
_GRACE_SECONDS = 0.2


class _Output:
    """Whole messages from any thread. Sets `over` when nobody reads them any more."""

    def __init__(self, stream: BinaryIO, over: threading.Event) -> None:
        self._stream = stream
        self._over = over
        self._lock = threading.Lock()

    def send(self, message: Json | list[Json]) -> None:
        line = jsonrpc.encode(message)
        with self._lock:
            try:
                self._stream.write(line)
                self._stream.flush()
            except OSError:
                self._over.set()


def serve(mnemo: Mnemo, toolsets: Sequence[Toolset]) -> NoReturn:
    """Answer requests until the input closes or the parent process dies, then end the process."""
    parent, over = os.getppid(), threading.Event()
    requests, replies = _claim_streams()
    server = Server(mnemo, toolsets, _Output(replies, over).send)
    threads = [
        threading.Thread(target=_answer_all, args=(server, requests, over), daemon=True),
        threading.Thread(target=_work_behind, args=(mnemo, server, over), daemon=True),
    ]
    for thread in threads:
        thread.start()
    try:
        # A killed parent does not close our input if another of its children inherited the pipe.
        while not over.wait(_PARENT_CHECK_SECONDS) and os.getppid() == parent:
            server.rest_if_idle()
        over.set()
        for thread in threads:
            thread.join(_GRACE_SECONDS)
        if not any(thread.is_alive() for thread in threads):
            mnemo.close()
    finally:
        # Every acknowledged write is on disk, and all other work is built to survive a kill.
        os._exit(0)


def lines(stream: BinaryIO) -> Iterator[bytes]:
    """The lines that are not blank. An oversized one loses its middle, which is never held."""
    while line := stream.readline(jsonrpc.MAX_LINE_BYTES + 1):
        end = line[-jsonrpc.EDGE_BYTES :]
        is_cut = len(line) > jsonrpc.MAX_LINE_BYTES and not line.endswith(b"\n")
        while is_cut and not end.endswith(b"\n") and (more := stream.readline(1 << 16)):
            end = (end + more)[-jsonrpc.EDGE_BYTES :]
        if line.strip():
            yield line + end if is_cut else line.rstrip(b"\r\n")


def _claim_streams() -> tuple[BinaryIO, BinaryIO]:
    """Move the protocol to private descriptors, out of reach of libraries and child processes."""
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    return requests, replies


def _answer_all(server: Server, requests: BinaryIO, over: threading.Event) -> None:
    try:
        for line in lines(requests):
            server.receive(line)
        server.finish()
    finally:
        over.set()


def _work_behind(mnemo: Mnemo, server: Server, over: threading.Event) -> None:
    server.greeted.wait()
    if over.wait(_BACKGROUND_DELAY_SECONDS):
        return
    try:
        from mnemo_tui.services.maintenance import background

        with background.running(mnemo):
            over.wait()
    except Exception as error:
        mnemo.log_failure("serve", error)
