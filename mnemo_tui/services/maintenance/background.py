"""What a long-running process does beside its job. There is no daemon: they take turns."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from mnemo_tui.core.model.actor import USER
from mnemo_tui.services.context import Mnemo

_FIRST_CHORES_SECONDS = 3.0
_CHORES_SECONDS = 30.0
_EXIT_SECONDS = 1.0

_Loop = Callable[[Mnemo, threading.Event], None]


@contextmanager
def running(mnemo: Mnemo, *, watch: bool = True) -> Iterator[None]:
    """Watch the linked files and do the chores on threads, until the block ends."""
    stop = threading.Event()
    # An agent's server does this for the user, in every project.
    owner = mnemo.acting_as(USER)
    loops = (_watch_files, _do_chores) if watch else (_do_chores,)
    threads = [
        threading.Thread(target=_guarded, args=(loop, owner, stop), daemon=True) for loop in loops
    ]
    for thread in threads:
        thread.start()
    try:
        yield
    finally:
        stop.set()
        # Each step of their work is safe to cut off, so a slow one is not waited for.
        deadline = time.monotonic() + _EXIT_SECONDS
        for thread in threads:
            thread.join(max(0.0, deadline - time.monotonic()))


def _guarded(loop: _Loop, mnemo: Mnemo, stop: threading.Event) -> None:
    """Run a loop until `stop` is set.

    A loop that fails, on a bad config for instance, is logged and starts again later.
    """
    while not stop.is_set():
        try:
            loop(mnemo, stop)
        except Exception as error:
            mnemo.log_failure("background", error)
        stop.wait(_CHORES_SECONDS)


def _watch_files(mnemo: Mnemo, stop: threading.Event) -> None:
    if mnemo.config.sync.watch:
        from mnemo_tui.services.filesync import watcher

        watcher.watch(mnemo, stop)


def _do_chores(mnemo: Mnemo, stop: threading.Event) -> None:
    if stop.wait(_FIRST_CHORES_SECONDS):
        return
    from mnemo_tui.files.locks import LockedError, holding
    from mnemo_tui.services import embeddings, remote
    from mnemo_tui.services.capture import prompt_buffer
    from mnemo_tui.services.freshness import anchoring
    from mnemo_tui.services.maintenance import chores
    from mnemo_tui.services.sessions import distil
    from mnemo_tui.services.transfer.following import changes

    with suppress(LockedError), holding(mnemo.paths.home / "chores.lock", timeout=0):
        chores.run_due(mnemo)
        chores.attempt(mnemo, "capture", prompt_buffer.flush_old)
        chores.attempt(mnemo, "remote", remote.sync_if_due)
        chores.attempt(mnemo, "following", changes.catch_up)
        chores.attempt(mnemo, "anchors", anchoring.catch_up)
        chores.attempt(mnemo, "model", embeddings.fill)
    # It may take minutes, so it leaves the other chores to whichever process is free.
    chores.attempt(mnemo, "llm", distil.run)
