"""Whose memories a file shows: its project's, or else the global ones."""

from dataclasses import replace

from mnemo_tui.core.links import Link
from mnemo_tui.files.linked import real_path
from mnemo_tui.services import projects
from mnemo_tui.services.context import Mnemo
from mnemo_tui.store import links as link_rows


def project_around(mnemo: Mnemo, link: Link) -> Mnemo | None:
    """`mnemo` as it is in the file's project, if the file has one."""
    if link.stays_global:
        return None
    # A symlink from elsewhere into a repository still ends in a file that gets committed.
    folders = dict.fromkeys((link.path.parent, real_path(link.path).parent))
    return next(filter(projects.current, map(mnemo.at, folders)), None)


def rescoped(mnemo: Mnemo, link: Link) -> Link:
    """After `git init` around it a file may be committed, so global memories must leave it."""
    place = project_around(mnemo, link) if link.is_user_level else None
    scope = place and projects.current(place)
    return replace(link, scope=scope) if scope else link


def record(mnemo: Mnemo, link: Link) -> None:
    """Store what `rescoped` found, and the project itself if it is new."""
    place = project_around(mnemo, link)
    with mnemo.db.write():
        if scope := place and projects.register(place):
            link_rows.set_scope(mnemo.db, link.id, scope)
