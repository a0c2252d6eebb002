"""Locks between processes. The system frees one when its holder dies."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from mnemo_tui.core.errors import BusyError
from mnemo_tui.files.paths import make_private_folder

if TYPE_CHECKING:
    from filelock import BaseFileLock


class LockedError(BusyError):
    """Another process or thread holds the lock."""


@contextmanager
def holding(path: Path, timeout: float = 20.0) -> Iterator[None]:
    """Keep other processes and threads out. The thread that holds a lock may take it again."""
    make_private_folder(path.parent)
    lock = _lock_at(path)
    try:
        lock.acquire(timeout=timeout, poll_interval=0.01)
    except TimeoutError:
        raise LockedError(f"another mnemo process holds {path}; try again") from None
    try:
        yield
    finally:
        lock.release()


@cache
def _lock_at(path: Path) -> "BaseFileLock":
    from filelock import FileLock

    return FileLock(path, mode=0o600)
