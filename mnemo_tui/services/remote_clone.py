"""The local copy of the configured remote, held by one process at a time."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from typing import Any

from mnemo_tui.core.errors import BusyError, MnemoError, NotFoundError
from mnemo_tui.files import locks
from mnemo_tui.files.git.clone import Clone, Tip
from mnemo_tui.files.git.process import GitError
from mnemo_tui.services.context import Mnemo
from mnemo_tui.store import remote as rows
from mnemo_tui.store.remote import Remote

_TIMEOUT_SECONDS = 120.0


def configured(mnemo: Mnemo) -> Remote:
    remote = rows.get(mnemo.db)
    if remote is None:
        raise NotFoundError("there is no remote; `mnemo remote add URL` sets one up")
    return remote


def skipped_files(mnemo: Mnemo) -> tuple[str, ...]:
    return tuple(f"{path}: {reason}" for path, reason in rows.skipped(mnemo.db).items())


def update_remote(mnemo: Mnemo, **news: Any) -> None:
    with mnemo.db.write():
        rows.save(mnemo.db, replace(configured(mnemo), **news))


@contextmanager
def connected(
    mnemo: Mnemo, *, interactive: bool = False, timeout: float = _TIMEOUT_SECONDS
) -> Iterator[Clone]:
    try:
        with locks.holding(mnemo.paths.home / "remote.lock", timeout):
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


def after_forgetting(mnemo: Mnemo) -> str | None:
    """Drop the local copy of the remote, which holds the text, and say what cannot be erased."""
    if rows.get(mnemo.db) is None:
        return None
    # A sync that is using the copy drops it when it ends.
    with suppress(BusyError), connected(mnemo, timeout=0) as clone:
        clone.discard()
    return (
        "The next `mnemo remote sync` removes it from the remote's current files and from your "
        "other machines, but git history still holds whatever was once pushed. "
        "`mnemo remote clean-history` starts a clean history."
    )
