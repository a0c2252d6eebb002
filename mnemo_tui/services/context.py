"""The handle that every service takes: one store, as seen by one actor from one folder."""

import threading
from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, TypeVar

from mnemo_tui.core.config import Config
from mnemo_tui.core.errors import ReadOnlyError
from mnemo_tui.core.model.actor import USER, Actor
from mnemo_tui.core.times import Clock, to_utc
from mnemo_tui.files import error_log
from mnemo_tui.files.config_file import ConfigFile
from mnemo_tui.files.paths import Paths
from mnemo_tui.store.database import TIMEOUT_SECONDS, Database
from mnemo_tui.store.migrations import migrate, refuse_emptied

if TYPE_CHECKING:
    from mnemo_tui.files.git.checkout import Checkout

T = TypeVar("T")


def system_clock() -> datetime:
    return datetime.now(UTC)


class _Shared:
    """What all handles on one store have in common within a process."""

    def __init__(self, database: Database, config_file: ConfigFile) -> None:
        self.database = database
        self.config_file = config_file
        self.migrated = False
        self.cache: dict[object, Any] = {}
        self.lock = threading.RLock()

    def go_on_read_only(self) -> None:
        from mnemo_tui.store.read_only import ReadOnlyDatabase

        self.database = ReadOnlyDatabase(self.database.path, self.database.timeout)
        migrate(self.database, backups=None)  # This only checks the format.


@dataclass(frozen=True)
class Mnemo:
    """A handle on the store, for one actor in one folder.

    It is safe to share between threads. Nothing is opened until it is needed.
    """

    paths: Paths
    actor: Actor
    cwd: Path
    clock: Clock
    session: str | None
    _shared: _Shared
    is_awaited: bool = False
    """An agent stands still until this work is done, as it does for a hook or a tool."""

    @classmethod
    def open(
        cls,
        paths: Paths,
        *,
        actor: Actor = USER,
        cwd: Path | None = None,
        clock: Clock = system_clock,
        timeout: float = TIMEOUT_SECONDS,
    ) -> Self:
        shared = _Shared(Database(paths.database, timeout), ConfigFile(paths.config))
        return cls(paths, actor, cwd or Path.cwd(), clock, None, shared)

    def acting_as(self, actor: Actor, session: str | None = None) -> Self:
        return replace(self, actor=actor, session=session)

    def awaited(self) -> Self:
        return replace(self, is_awaited=True)

    def at(self, cwd: Path) -> Self:
        return replace(self, cwd=cwd)

    @property
    def db(self) -> Database:
        if not self._shared.migrated:
            refuse_emptied(self.paths.database, self.paths.backups)
            try:
                migrate(self._shared.database, self.paths.backups)
            except ReadOnlyError:
                self._shared.go_on_read_only()
            self._shared.migrated = True
        return self._shared.database

    @property
    def config(self) -> Config:
        """The current settings. They are read afresh each time, so take them once before a loop."""
        return self._shared.config_file.read()

    @cached_property
    def checkout(self) -> "Checkout | None":
        from mnemo_tui.files.git.checkout import find_checkout

        return find_checkout(self.cwd)

    @property
    def root(self) -> Path:
        """The root of the work tree, or outside one the folder itself."""
        return self.checkout.root if self.checkout else self.cwd

    @property
    def branch(self) -> str | None:
        return self.checkout.branch if self.checkout else None

    def now(self) -> datetime:
        return to_utc(self.clock())

    def cached(self, key: object, make: Callable[[], T]) -> T:
        """One object for each key while the store is open: a loaded model, an index, a limiter."""
        with self._shared.lock:
            if key not in self._shared.cache:
                self._shared.cache[key] = make()
            value: T = self._shared.cache[key]
            return value

    def drop_cached(self) -> None:
        """Let go of all that `cached` holds. Whoever is using one of those objects keeps it."""
        with self._shared.lock:
            self._shared.cache.clear()

    def log_failure(self, source: str, error: BaseException) -> None:
        error_log.record(self.paths.log, source, error)

    def close(self) -> None:
        self._shared.database.close()
