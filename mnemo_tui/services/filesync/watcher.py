"""Syncing as things change. One process leads, and another takes over when it ends."""

import threading
import time
from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import Path
from typing import TYPE_CHECKING

from mnemo_tui.core.errors import NotFoundError
from mnemo_tui.core.filesync.link import FileReport, FileState
from mnemo_tui.files import locks
from mnemo_tui.services.context import Mnemo
from mnemo_tui.services.filesync import run
from mnemo_tui.store import links as link_rows

if TYPE_CHECKING:
    from mnemo_tui.files.watching import FileWatch

OnReports = Callable[[list[FileReport]], None]

_TICK_SECONDS = 0.12
_SWEEP_SECONDS = 0.45
_STANDBY_SECONDS = 0.4
_RESCAN_SECONDS = 30.0
_AFTER_FAILURE_SECONDS = 5.0
_UNFINISHED = (FileState.WAITING, FileState.PENDING)


def watch(mnemo: Mnemo, stop: threading.Event, on_reports: OnReports | None = None) -> None:
    """Block until `stop` is set. `on_reports` hears of each pass that this process makes."""
    while not stop.is_set():
        try:
            # With nothing linked, a server loads neither the lock nor the watching library.
            if link_rows.any_exist(mnemo.db):
                _try_to_lead(mnemo, stop, on_reports)
            stop.wait(_STANDBY_SECONDS)
        except Exception as error:
            # A busy store or a bad config may well be mended while this process lives on.
            mnemo.log_failure("watcher", error)
            stop.wait(_AFTER_FAILURE_SECONDS)


def _try_to_lead(mnemo: Mnemo, stop: threading.Event, on_reports: OnReports | None) -> None:
    with suppress(locks.LockedError), locks.holding(mnemo.paths.home / "watch.lock", timeout=0):
        from mnemo_tui.files.watching import FileWatch

        def warn(error: OSError) -> None:
            mnemo.log_failure("watcher (polling instead)", error)

        with closing(FileWatch(warn)) as files:
            leader = _Leader(mnemo, files)
            while not stop.is_set():
                if (reports := leader.step()) and on_reports:
                    on_reports(reports)


class _Leader:
    def __init__(self, mnemo: Mnemo, files: "FileWatch") -> None:
        self._mnemo = mnemo
        self._files = files
        self._commit_mark: int | None = None
        self._news_mark: object = None
        self._next_sweep = self._next_rescan = 0.0
        self._waiting: set[Path] = set()

    def step(self) -> list[FileReport]:
        """Wait for an event or for one tick, and sync whatever may have changed."""
        due = self._files.hinted(timeout=_TICK_SECONDS)
        now = time.monotonic()
        if self._store_has_news() or now >= self._next_rescan:
            self._next_rescan = now + _RESCAN_SECONDS
            self._files.follow(link.path for link in link_rows.all_links(self._mnemo.db))
            return self._sync(None)
        if now >= self._next_sweep:
            self._next_sweep = now + _SWEEP_SECONDS
            due |= self._files.sweep() | self._waiting
        return self._sync(due) if due else []

    def _store_has_news(self) -> bool:
        db = self._mnemo.db
        before, self._commit_mark = self._commit_mark, db.commit_mark()
        if before == self._commit_mark:
            return False
        known, self._news_mark = self._news_mark, link_rows.news_mark(db)
        return known != self._news_mark

    def _sync(self, paths: set[Path] | None) -> list[FileReport]:
        try:
            reports = run.sync(self._mnemo, paths)
        except NotFoundError:
            # One of them was unlinked a moment ago, which the next step sees as news.
            return []
        still_waiting = {each.path for each in reports if each.state in _UNFINISHED}
        self._waiting = still_waiting if paths is None else self._waiting - paths | still_waiting
        return reports
