"""Finding the link for a path that the user typed."""

import os
from pathlib import Path

from mnemo_tui.core.errors import NotFoundError
from mnemo_tui.core.links import Link
from mnemo_tui.files.linked import real_path
from mnemo_tui.services.context import Mnemo
from mnemo_tui.store import links as link_rows


def absolute(mnemo: Mnemo, path: Path) -> Path:
    """The path with its folders resolved. The file itself may still be a symlink."""
    path = mnemo.cwd / os.path.expanduser(path)  # noqa: PTH111 (pathlib raises for `~name`)
    return real_path(path.parent) / path.name


def find_link(mnemo: Mnemo, path: Path) -> Link | None:
    """A symlink and its target are one file."""
    path = absolute(mnemo, path)
    known = link_rows.all_links(mnemo.db)
    by_name = (each for each in known if each.path == path)
    by_target = (each for each in known if real_path(each.path) == real_path(path))
    return next(by_name, None) or next(by_target, None)


def require_link(mnemo: Mnemo, path: Path) -> Link:
    if link := find_link(mnemo, path):
        return link
    raise NotFoundError(f"{path} is not linked; `mnemo sync` lists the linked files")


def is_linked(mnemo: Mnemo, path: Path) -> bool:
    return find_link(mnemo, path) is not None
