"""Keeping a link with its repository when that moves to another folder."""

from dataclasses import replace
from pathlib import Path

from mnemo_tui.core.filesync.link import Link
from mnemo_tui.files.git.checkout import find_checkout
from mnemo_tui.files.linked import real_path
from mnemo_tui.services import projects
from mnemo_tui.services.context import Mnemo
from mnemo_tui.services.filesync.linked_file import find_link, is_foreign
from mnemo_tui.store import links as link_rows


def follow_project(mnemo: Mnemo, link: Link) -> Link:
    """Move the link to where its project was last seen, if the project has left its old folder."""
    if link.is_user_level or (link.path.exists() and not is_foreign(mnemo, link)):
        return link
    # Being in a project is what records its folder.
    projects.current(mnemo)
    known = projects.all_projects(mnemo)
    recorded = {Path(path) for project in known for path in project.paths}
    old = next((each for each in link.path.parents if each in recorded), None)
    old = old or _checkout_root(link.path)
    if old is None or (old.exists() and projects.current(mnemo.at(old)) == link.scope):
        return link
    folders = [Path(path) for each in known if each.name == link.scope for path in each.paths]
    for folder in reversed(folders):
        path = folder / link.path.relative_to(old)
        inside = link.target.is_relative_to(old)
        target = folder / link.target.relative_to(old) if inside else link.target
        moved = replace(link, path=path, target=target)
        if _can_take(mnemo, moved):
            with mnemo.db.write():
                link_rows.update(mnemo.db, moved)
            return moved
    return link


def _checkout_root(path: Path) -> Path | None:
    checkout = find_checkout(path.parent)
    return checkout.root if checkout else None


def _can_take(mnemo: Mnemo, moved: Link) -> bool:
    if not moved.path.is_file() or find_link(mnemo, moved.path) or is_foreign(mnemo, moved):
        return False
    # Without the commit that the base belongs to, git could not say what has happened since.
    checkout, position = find_checkout(real_path(moved.path).parent), moved.position
    return not (checkout and position and position.commit) or checkout.holds_commit(position.commit)
