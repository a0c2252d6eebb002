"""Making backups of the store, and restoring one."""

import os
import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from itertools import count
from pathlib import Path
from uuid import uuid4

from mnemo_tui.core.errors import (
    DamagedError,
    InvalidError,
    NotFoundError,
    RefusedError,
    StoreError,
)
from mnemo_tui.core.model.choices import Privacy
from mnemo_tui.core.model.selection import Selection
from mnemo_tui.files.locks import holding
from mnemo_tui.files.paths import make_private_folder
from mnemo_tui.services.context import Mnemo
from mnemo_tui.store import (
    erased_wordings,
    integrity,
    links,
    memories,
    meta,
    selections,
    tombstones,
)
from mnemo_tui.store.database import Database
from mnemo_tui.store.migrations import migrate

_INTERVAL = timedelta(days=1)


@dataclass(frozen=True)
class Backup:
    path: Path
    at: datetime
    size: int

    @property
    def kind(self) -> str:
        """`daily`, `manual`, `before` (a migration), or `replaced` or `damaged` (by a restore)."""
        return self.path.name.partition("-")[0]


def listing(mnemo: Mnemo) -> list[Backup]:
    """List the backups, newest first. It works whatever state the store is in."""
    found = map(_described, mnemo.paths.backups.glob("*.db"))
    return sorted(found, key=lambda each: (each.at, each.path.stem), reverse=True)


def create(mnemo: Mnemo, target: Path | None = None) -> Backup:
    if target and not target.parent.is_dir():
        raise NotFoundError(f"there is no folder {target.parent}; create it first")
    with exclusive(mnemo):
        if target is None or target.is_dir():
            target = _unused_name(mnemo, target or mnemo.paths.backups, "manual")
        if target.exists():
            raise RefusedError(f"{target} already exists; name a new file")
        return _copy(mnemo, target)


def is_due(mnemo: Mnemo) -> bool:
    recent = (each for each in listing(mnemo) if mnemo.now() - each.at < _INTERVAL)
    return mnemo.config.backup.automatic and not any(each.kind == "daily" for each in recent)


def rotate(mnemo: Mnemo) -> None:
    """Make the day's backup if it is due. Old ones go only once the new one has proved sound."""
    if not is_due(mnemo) or memories.next_id(mnemo.db) == 1:
        return
    with exclusive(mnemo):
        if is_due(mnemo):
            _copy(mnemo, _unused_name(mnemo, mnemo.paths.backups, "daily"))
            daily = [each for each in listing(mnemo) if each.kind == "daily"]
            for old in daily[mnemo.config.backup.keep :]:
                old.path.unlink()


def locate(mnemo: Mnemo, file: Path | None) -> Path:
    """A path, a name in the backup folder, or by default the newest backup."""
    if file:
        candidates = [file, mnemo.paths.backups / file]
    else:
        candidates = [
            each.path for each in listing(mnemo) if each.kind not in ("replaced", "damaged")
        ]
    for candidate in candidates:
        if candidate.is_file():
            return candidate
    raise NotFoundError(f"there is no backup {file or 'yet'}; `mnemo backup list` shows them")


def restore(mnemo: Mnemo, source: Path) -> Backup | None:
    """Replace the store by a backup, and return the store that it replaced."""
    from mnemo_tui.services import filesync

    if mnemo.paths.database.exists() and source.samefile(mnemo.paths.database):
        raise InvalidError(f"{source} is the store itself, not a backup")
    with filesync.paused(mnemo), exclusive(mnemo), _partial(mnemo.paths.backups) as staged:
        shutil.copyfile(source, staged)
        with Database(staged) as incoming:
            _prepare(incoming, source)
            kept, counters = _set_aside(mnemo)
            is_readable = kept is not None and kept.kind == "replaced"
            privacies = _kept_back(mnemo) if is_readable else {}
            with incoming.write():
                integrity.raise_counters(incoming, counters)
                meta.put(incoming, meta.GENERATION, str(uuid4()))
                meta.put(incoming, meta.RESTORED, "yes")
                if is_readable:
                    erased_wordings.copy(mnemo.db, incoming)
                    links.copy_sightings(mnemo.db, incoming)
            _overwrite(mnemo.paths.database, incoming)
        _keep_back(mnemo, privacies)
    return kept


def _kept_back(mnemo: Mnemo) -> dict[str, Privacy]:
    """Give the privacy of each memory that may not leave, or that another machine withdrew."""
    db = mnemo.db
    erased = (each for each in erased_wordings.uuids(db) if not memories.by_uuid(db, each))
    withdrawn = {each: Privacy.PRIVATE for each in erased if not tombstones.exists(db, each)}
    kept = Selection(statuses=None, privacies=(Privacy.PRIVATE, Privacy.EPHEMERAL))
    return withdrawn | {each.uuid: each.privacy for each in selections.find(db, kept)}


def _keep_back(mnemo: Mnemo, privacies: Mapping[str, Privacy]) -> None:
    """Give these memories their privacy again.

    Going back in time must not publish what has been kept back since.
    """
    from mnemo_tui.services.memories.gate import ChangeWriter

    found = filter(None, (memories.by_uuid(mnemo.db, each) for each in privacies))
    exposed = [each for each in found if each.privacy.may_leave]
    change = ChangeWriter(mnemo, "keep private")
    change.for_each(exposed, lambda each: change.update(each, privacy=privacies[each.uuid]))


@contextmanager
def exclusive(mnemo: Mnemo) -> Iterator[None]:
    """Keep other processes from making, cleaning or restoring backups meanwhile."""
    folder = make_private_folder(mnemo.paths.backups)
    with holding(mnemo.paths.home / "backups.lock"):
        for abandoned in folder.glob("*.partial*"):
            abandoned.unlink()
        yield


def _prepare(incoming: Database, source: Path) -> None:
    try:
        integrity.check_pages(incoming)
        if not source.stat().st_size:
            raise StoreError("the file is empty")
        migrate(incoming, backups=None)
    except DamagedError:
        raise InvalidError(f"{source} is damaged or not a backup; nothing was restored") from None
    except StoreError as error:
        cause = str(error).replace(str(incoming.path), "it")
        raise InvalidError(f"{source} was not restored: {cause}") from None


def _set_aside(mnemo: Mnemo) -> tuple[Backup | None, dict[str, int]]:
    """Keep the store that is about to be replaced. Its id counters carry on, so no id is reused."""
    store, folder = mnemo.paths.database, mnemo.paths.backups
    if not store.exists():
        return None, {}
    try:
        return _copy(mnemo, _unused_name(mnemo, folder, "replaced")), integrity.counters(mnemo.db)
    except DamagedError:
        mnemo.close()
        kept = _unused_name(mnemo, folder, "damaged")
        for part, copy in zip(_files_of(store), _files_of(kept), strict=True):
            if part.exists():
                shutil.copy(part, copy)
        return _described(kept), {}


def _overwrite(store: Path, incoming: Database) -> None:
    """Write a database over the store.

    Copying through SQLite reaches the servers that have the store open; a new file does not.
    """
    try:
        incoming.copy_to(store)
    except DamagedError:
        _remove(store)
        incoming.copy_to(store)


def _copy(mnemo: Mnemo, target: Path) -> Backup:
    with _partial(target.parent) as staged:
        mnemo.db.copy_to(staged)
        with Database(staged) as copy:
            try:
                integrity.check_pages(copy, thorough=False)
            except DamagedError:
                integrity.check_pages(mnemo.db)
                raise
        os.utime(staged, (mnemo.now().timestamp(),) * 2)
        staged.replace(target)
    return _described(target)


@contextmanager
def _partial(folder: Path) -> Iterator[Path]:
    path = folder / f"{uuid4().hex}.partial"
    path.touch(mode=0o600)
    try:
        yield path
    finally:
        _remove(path)


def _files_of(database: Path) -> list[Path]:
    return [Path(f"{database}{suffix}") for suffix in ("", "-wal", "-shm")]


def _remove(database: Path) -> None:
    for part in _files_of(database):
        part.unlink(missing_ok=True)


def _unused_name(mnemo: Mnemo, folder: Path, kind: str) -> Path:
    stem = f"{kind}-{mnemo.now():%Y%m%d-%H%M%S}"
    names = (folder / f"{stem}{f'-{number}' if number > 1 else ''}.db" for number in count(1))
    return next(name for name in names if not name.exists())


def _described(path: Path) -> Backup:
    status = path.stat()
    return Backup(path, datetime.fromtimestamp(int(status.st_mtime), UTC), status.st_size)
