"""Telling the client when a resource has changed, whichever process wrote."""

import threading
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from mnemo_tui.core.errors import MnemoError
from mnemo_tui.mcp.tool import Resource
from mnemo_tui.services.context import Mnemo

_POLL_SECONDS = 0.2


@dataclass
class _Watch:
    mnemo: Mnemo
    resource: Resource
    tell: Callable[[str], None]
    mark: int | None = None
    content: str | None = None

    def has_changed(self) -> bool:
        from mnemo_tui.services.memories import queries

        mark = queries.commit_mark(self.mnemo)
        if mark == self.mark:
            return False
        before, self.content = self.content, self.resource.read(self.mnemo)
        self.mark = mark
        return self.content != before


class Subscriptions:
    """The resources that a client follows.

    It polls the store, and only once something is subscribed.
    """

    def __init__(self) -> None:
        self._watches: dict[object, list[_Watch]] = {}
        self._closed = threading.Event()
        self._poller = threading.Thread(target=self._poll, daemon=True)
        self._lock = threading.Lock()

    def add(
        self, key: object, mnemo: Mnemo, resources: Iterable[Resource], tell: Callable[[str], None]
    ) -> None:
        """From now on, call `tell` with the URI of any of these resources that changes."""
        watches = [_Watch(mnemo, resource, tell) for resource in resources]
        for watch in watches:
            watch.has_changed()
        with self._lock:
            self._watches[key] = watches
            if watches and not self._poller.is_alive():
                self._poller.start()

    def remove(self, key: object) -> None:
        with self._lock:
            self._watches.pop(key, None)

    def close(self) -> None:
        """Tell of what has changed until now, and stop."""
        self._closed.set()
        if self._poller.is_alive():
            self._poller.join()

    def _poll(self) -> None:
        while not self._closed.wait(_POLL_SECONDS):
            self._check()
        self._check()

    def _check(self) -> None:
        with self._lock:
            watches = [watch for each in self._watches.values() for watch in each]
        for watch in watches:
            try:
                if watch.has_changed():
                    watch.tell(watch.resource.uri)
            except (MnemoError, OSError):
                # Reading the resource explains the failure, and the next round tries again.
                continue
