"""Adding and removing the remote, and its state."""

import os

from mnemo_tui.core.errors import MnemoError, RefusedError
from mnemo_tui.core.remote.privacy import check_url
from mnemo_tui.files.git.clone import Clone
from mnemo_tui.services.context import Mnemo
from mnemo_tui.services.remote.conflicts import open_conflicts
from mnemo_tui.services.remote.results import RemoteStatus
from mnemo_tui.services.remote.snapshot import Snapshot
from mnemo_tui.services.remote_clone import configured, connected, reach, skipped_files
from mnemo_tui.store import remote as rows
from mnemo_tui.store.remote import Remote


def add(mnemo: Mnemo, url: str, *, interactive: bool = False) -> list[str]:
    """Record the remote and return any warnings about it. Nothing is sent until the first sync."""
    url = url.strip()
    check_url(url)
    url = _anchored(mnemo, url)
    with mnemo.db.write():
        existing = rows.get(mnemo.db)
        if existing and existing.url != url:
            raise RefusedError(f"the remote is {existing.url}; run `mnemo remote remove` first")
        if not existing:
            rows.save(mnemo.db, Remote(url))
            rows.queue_everything(mnemo.db)
    try:
        with connected(mnemo, interactive=interactive) as clone:
            return _warnings(clone)
    except MnemoError as error:
        return [str(error)]


def remove(mnemo: Mnemo) -> str:
    """Stop syncing, and return the URL. Memories stay, both here and there."""
    configured(mnemo)
    with connected(mnemo) as clone:
        clone.discard()
        with mnemo.db.write():
            rows.remove(mnemo.db)
        return clone.url


def status(mnemo: Mnemo) -> RemoteStatus | None:
    """What the store knows, without asking git or the network."""
    remote = rows.get(mnemo.db)
    if remote is None:
        return None
    return RemoteStatus(
        url=remote.url,
        branch=remote.branch,
        last_sync=remote.synced_at,
        unsent=rows.count_outbox(mnemo.db),
        conflicts=len(open_conflicts(mnemo)),
        problem=remote.problem,
        skipped=skipped_files(mnemo),
        background=mnemo.config.remote.background,
    )


def _anchored(mnemo: Mnemo, url: str) -> str:
    """Make a path absolute. As in git, a colon before any slash marks a host or a scheme."""
    if ":" in url.split("/")[0]:
        return url
    return str((mnemo.cwd / os.path.expanduser(url)).resolve())  # noqa: PTH111


def _warnings(clone: Clone) -> list[str]:
    snapshot = Snapshot.open(clone, clone.fetch(reach(clone)))
    if not (others := snapshot.other_files()):
        return []
    return [
        f"the repository holds other files, such as {others[0]}. mnemo leaves them alone, but "
        "whoever can read the repository can read your memories; a private one of their own is best"
    ]
