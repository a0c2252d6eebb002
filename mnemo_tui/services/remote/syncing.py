"""Syncing with the remote: when, how often to try, and what to say if it fails."""

import random
import time
from contextlib import suppress

from mnemo_tui.core.actor import Actor
from mnemo_tui.core.errors import MnemoError, RefusedError, describe
from mnemo_tui.core.progress import Progress, unreported
from mnemo_tui.files.git_clone import Clone
from mnemo_tui.files.git_process import GitError
from mnemo_tui.services import embeddings
from mnemo_tui.services.context import Mnemo
from mnemo_tui.services.remote.connection import configured, connected, note, reach, skipped_files
from mnemo_tui.services.remote.exchange import exchange
from mnemo_tui.services.remote.resolving import conflicts
from mnemo_tui.services.remote.results import SyncReport, Tally
from mnemo_tui.services.remote.snapshot import Snapshot
from mnemo_tui.store import remote as rows

_ATTEMPTS = 8
# The next search makes a few missing vectors itself, which spares a small sync loading the model.
_EMBEDDED_BY_A_SEARCH = 50


def sync(mnemo: Mnemo, *, interactive: bool = False, progress: Progress = unreported) -> SyncReport:
    """Only when `interactive` may git ask for credentials."""
    configured(mnemo)
    mnemo = mnemo.acting_as(Actor("remote"))
    with connected(mnemo, interactive=interactive) as clone:
        note(mnemo, tried_at=mnemo.now())
        try:
            tally = _insist(mnemo, clone, progress)
        except (MnemoError, OSError) as error:
            note(mnemo, problem=describe(error))
            raise
        finally:
            # This also covers a forgetting that found the copy in use by this sync.
            if rows.has_unsent_forgetting(mnemo.db):
                clone.discard()
    if tally.received > _EMBEDDED_BY_A_SEARCH:
        embeddings.fill(mnemo, progress)
    return SyncReport(
        sent=tally.sent,
        received=tally.received,
        erased=tally.erased,
        conflicts=len(conflicts(mnemo)),
        problems=skipped_files(mnemo),
        notes=tuple(tally.notes),
    )


def sync_if_due(mnemo: Mnemo) -> SyncReport | None:
    """For background work: it neither waits for another sync nor raises. `status` has failures."""
    settings, remote = mnemo.config.remote, rows.get(mnemo.db)
    if not settings.background or remote is None:
        return None
    minutes = (mnemo.now() - remote.tried_at).total_seconds() / 60 if remote.tried_at else None
    if minutes is None or not 0 <= minutes < settings.interval_minutes:
        with suppress(MnemoError), connected(mnemo, patience=0):
            return sync(mnemo)
    return None


def clean_history(mnemo: Mnemo, *, interactive: bool = False) -> None:
    """Sync, then replace the branch's history by one commit that holds its current files."""
    configured(mnemo)
    with connected(mnemo, interactive=interactive) as clone:
        sync(mnemo, interactive=interactive)
        try:
            tip = clone.fetch(reach(clone))
            if others := Snapshot.open(clone, tip).other_files():
                raise RefusedError(
                    f"the repository holds other files, such as {others[0]}, whose history would "
                    "go too; move to a repository of your own with `mnemo remote remove` and `add`"
                )
            if tip.commit:
                commit = clone.commit_afresh(tip.commit, "Start a clean history", mnemo.now())
                clone.push(commit, over=tip)
                clone.keep_only(commit)
                if tip.commit == configured(mnemo).seen:
                    note(mnemo, seen=commit)
        except GitError as error:
            raise MnemoError(
                f"the history was not replaced ({error}); the branch must allow a forced push"
            ) from None


def _insist(mnemo: Mnemo, clone: Clone, progress: Progress) -> Tally:
    """Try again if another machine pushed first, and once with a new copy in case ours is bad."""
    tally = Tally()
    tip, renewed, failure = reach(clone), False, ""
    for attempt in range(_ATTEMPTS):
        try:
            exchange(mnemo, clone, clone.fetch(tip), tally, progress)
        except GitError as error:
            failure = str(error)
        else:
            return tally
        time.sleep(random.uniform(0, 0.05 * attempt))
        earlier, tip = tip, reach(clone)
        if tip == earlier:
            if renewed:
                break
            clone.discard()
            renewed = True
    raise MnemoError(
        f"the sync with {clone.url} failed ({failure}). Nothing is lost: "
        "the changes made here go with the next `mnemo remote sync`"
    )
