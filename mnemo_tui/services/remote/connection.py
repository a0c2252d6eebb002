"""The configured remote, held by one process at a time."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from mnemo_tui.core.errors import BusyError, MnemoError, NotFoundError
from mnemo_tui.files import locks
from mnemo_tui.files.git_clone import Clone, Tip
from mnemo_tui.files.git_process import GitError
from mnemo_tui.services.context import Mnemo
from mnemo_tui.store import remote as rows
from mnemo_tui.store.remote import Remote

_PATIENCE_SECONDS = 120.0


def configured(mnemo: Mnemo) -> Remote:
    remote = rows.get(mnemo.db)
    if remote is None:
        raise NotFoundError("there is no remote; `mnemo remote add URL` sets one up")
    return remote


def skipped_files(mnemo: Mnemo) -> tuple[str, ...]:
    return tuple(f"{path}: {reason}" for path, reason in rows.skipped(mnemo.db).items())


def note(mnemo: Mnemo, **news: Any) -> None:
    with mnemo.db.write():
        rows.save(mnemo.db, replace(configured(mnemo), **news))


@contextmanager
def connected(
    mnemo: Mnemo, *, interactive: bool = False, patience: float = _PATIENCE_SECONDS
) -> Iterator[Clone]:
    try:
        with locks.holding(mnemo.paths.home / "remote.lock", patience):
            yield Clone(mnemo.paths.home / "remote.git", configured(mnemo).url, interactive)
    except locks.LockedError:
        raise BusyError("another sync is still running; try again when it has finished") from None


def reach(clone: Clone) -> Tip:
    try:
        return clone.find_tip()
    except GitError as error:
        raise MnemoError(
            f"cannot reach {clone.url} ({error}). Nothing is lost: check the address, "
            "the network and git's credentials, then run `mnemo remote sync`"
        ) from None
