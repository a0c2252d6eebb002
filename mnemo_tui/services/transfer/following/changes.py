"""Notices that a followed file has changed. Hooks call this, so it imports little."""

import math
import time
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from mnemo_tui.core.model.choices import GLOBAL
from mnemo_tui.services.context import Mnemo
from mnemo_tui.store import followed as rows
from mnemo_tui.store.followed import Copy, Followed

if TYPE_CHECKING:
    from mnemo_tui.services.transfer.report import ImportReport

MISSING = "missing"


def catch_up(mnemo: Mnemo, seconds: float = math.inf) -> "dict[Path, ImportReport]":
    """Bring in what has changed in the followed files, and report on each that has.

    Nearly always nothing has, and then this costs a `stat` for each. A failure is logged and
    tried again next time, since whoever calls this came for something else. So is whatever
    `seconds` leaves no time for.
    """
    reports = {}
    waiting, deadline = list(_changed(mnemo)), time.monotonic() + seconds
    while waiting and time.monotonic() < deadline:
        from mnemo_tui.services.transfer.following import reading

        followed, copy = waiting.pop(0)
        try:
            if followed.is_folder:
                waiting += reading.enter_folder(mnemo, followed, copy)
            elif report := reading.read_again(mnemo, followed, copy):
                reports[copy.path] = report
        except Exception as error:
            mnemo.log_failure(f"following {copy.path}", error)
    return reports


def stamp_of(path: Path) -> str:
    try:
        status = path.stat()
    except OSError:
        return MISSING
    return f"{status.st_mtime_ns} {status.st_ctime_ns} {status.st_size} {status.st_ino}"


def _changed(mnemo: Mnemo) -> Iterator[tuple[Followed, Copy]]:
    everything = {each.id: each for each in rows.all_followed(mnemo.db)}
    if not everything:
        return
    known = [each for each in rows.copies(mnemo.db) if each.followed_id in everything]
    yield from ((everything[e.followed_id], e) for e in known if stamp_of(e.path) != e.stamp)
    # This may be a worktree, a clone or a new place of a project, where nothing was read yet.
    seen = {(each.followed_id, each.path) for each in known}
    here = ((e, mnemo.root / e.name) for e in everything.values() if e.project != GLOBAL)
    unseen = [(each, path) for each, path in here if (each.id, path) not in seen and path.exists()]
    if unseen:
        from mnemo_tui.services import projects

        project = projects.current(mnemo)
        yield from ((e, Copy(e.id, path, "")) for e, path in unseen if e.project == project)
