"""Noticing that files may have changed."""

import os
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from queue import Empty, SimpleQueue

from watchdog import events
from watchdog.observers import Observer
from watchdog.observers.api import ObservedWatch

from mnemo_tui.files.linked import real_path

# Reading a file raises events too, and answering those would never end.
_CHANGES: list[type[events.FileSystemEvent]] = [
    events.FileCreatedEvent,
    events.FileModifiedEvent,
    events.FileMovedEvent,
    events.FileDeletedEvent,
]

_SETTLE_SECONDS = 0.03
"""For an editor to finish its save."""

_Signature = tuple[int, ...] | None


class FileWatch(events.FileSystemEventHandler):
    """Tells which files have changed. Events give speed, and `sweep` finds what they miss.

    They miss a lot: a folder that was deleted and made again, a network share, and every file
    once the system has run out of watches.
    """

    def __init__(self, on_trouble: Callable[[OSError], None]) -> None:
        self._on_trouble = on_trouble
        self._observer = Observer()
        self._observer.start()
        self._hints: SimpleQueue[Path] = SimpleQueue()
        self._files: dict[Path, _Signature] = {}
        self._spellings: dict[str, Path] = {}
        self._folders: dict[Path, tuple[int, ObservedWatch | None]] = {}

    def close(self) -> None:
        self._observer.stop()
        self._observer.join()

    def follow(self, paths: Iterable[Path]) -> None:
        """Watch these files from now on: both ends of a symlink, each through its folder."""
        self._files = {path: self._files.get(path) or _signature(path) for path in paths}
        self._spellings = {
            str(spelling): path
            for path in self._files
            for spelling in (real_path(path.parent) / path.name, real_path(path))
        }
        folders = {Path(spelling).parent for spelling in self._spellings}
        alive = {emitter.watch for emitter in self._observer.emitters if emitter.is_alive()}
        for folder, (inode, watch) in list(self._folders.items()):
            if folder not in folders or inode != _inode(folder) or (watch and watch not in alive):
                self._drop(folder)
        for folder in folders - self._folders.keys():
            self._add(folder)

    def hinted(self, timeout: float) -> set[Path]:
        """The files that events have named since the last call. Waits a while for the first."""
        try:
            paths = {self._hints.get(timeout=timeout)}
        except Empty:
            return set()
        time.sleep(_SETTLE_SECONDS)
        paths.update(self._hints.get() for _ in range(self._hints.qsize()))
        paths &= self._files.keys()
        self._files.update({path: _signature(path) for path in paths})
        return paths

    def sweep(self) -> set[Path]:
        """The files whose size, times or identity changed without an event."""
        before, self._files = self._files, {path: _signature(path) for path in self._files}
        changed = {path for path in before if before[path] != self._files[path]}
        if changed:
            self.follow(self._files)
        return changed

    def on_any_event(self, event: events.FileSystemEvent) -> None:
        # An atomic save arrives as a move, with our file as its destination.
        for spelling in (event.src_path, event.dest_path):
            if path := self._spellings.get(os.fsdecode(spelling)):
                self._hints.put(path)

    def _add(self, folder: Path) -> None:
        if not folder.is_dir():
            return
        watch = None
        try:
            watch = self._observer.schedule(self, folder, event_filter=_CHANGES)
        except OSError as error:
            self._on_trouble(error)
        self._folders[folder] = (_inode(folder), watch)

    def _drop(self, folder: Path) -> None:
        _, watch = self._folders.pop(folder)
        if watch:
            with suppress(KeyError, OSError):
                self._observer.unschedule(watch)


def _signature(path: Path) -> _Signature:
    try:
        status = path.stat()
    except OSError:
        return None
    # `git init` leaves a file as it is, but changes which memories it may show.
    beside_git = os.path.lexists(path.parent / ".git")
    return (status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns, beside_git)


def _inode(folder: Path) -> int:
    return (_signature(folder) or (0,))[0]
