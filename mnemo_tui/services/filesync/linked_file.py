"""Finding a linked file and its project, and opening it unless it cannot be trusted."""

import os
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path

from mnemo_tui.core.errors import InvalidError, MnemoError, NotFoundError
from mnemo_tui.core.filesync.document import Document, check_no_git_markers, parse_block
from mnemo_tui.core.filesync.link import Link
from mnemo_tui.core.filesync.wording import fingerprint
from mnemo_tui.files.atomic import FileChangedError
from mnemo_tui.files.git.moves import TrackedFile
from mnemo_tui.files.linked import Snapshot, as_on_disk, real_path
from mnemo_tui.services import projects
from mnemo_tui.services.context import Mnemo
from mnemo_tui.store import links as link_rows


class HeldError(MnemoError):
    """Nothing moves into or out of the file until it recovers or the user confirms."""


class VacantError(HeldError):
    """Our part of the file is gone, so writing it afresh overwrites nothing."""


class WaitingError(HeldError):
    """git is at work in the file's repository."""


@dataclass(frozen=True)
class Opened:
    file: Snapshot
    document: Document

    def write(self, document: Document) -> "Opened":
        """Refuse to write what the next pass would read as something else."""
        text = document.render()
        if document.begin and text != self.file.text:
            again = parse_block(text, document.newline)
            if again is None or _reading(again) != _reading(document):
                raise HeldError(
                    "an open code fence or an indented line would swallow part of the block; "
                    "close the fence, or remove that line"
                )
        return Opened(self.file.write(text), document)


def _reading(document: Document) -> tuple[object, ...]:
    return document.text, *((fingerprint(each.text), each.category) for each in document.bullets)


def parse(link: Link, text: str, newline: str = "\n") -> Document | None:
    """Parse a linked file's text, or give None if our part is not in it."""
    if not text.strip():
        return None
    return Document(prose=text, newline=newline) if link.skill else parse_block(text, newline)


def in_git(link: Link) -> TrackedFile | None:
    """Give the file as git sees it, or None outside a work tree."""
    return TrackedFile.find(real_path(link.path))


def open_file(mnemo: Mnemo, link: Link) -> Opened:
    """Read and parse a linked file.

    Raise a `HeldError`, an `InvalidError` or an `OSError` if the file cannot be trusted.
    """
    if is_foreign(mnemo, link):
        raise HeldError(
            f"its folder no longer holds the project {link.scope}; the link follows when you next "
            "use mnemo in that project, and `mnemo unlink FILE` lets it go"
        )
    target = real_path(link.path)
    if target != link.target and not target.is_relative_to(link.path.parent):
        raise HeldError(f"it now leads to {target}; `mnemo sync --release FILE` accepts that")
    file = Snapshot.take(link.path)
    document = parse(link, file.text, file.decoded.newline)
    if document is None:
        fault = "it has no mnemo block" if file.text.strip() else "it is empty"
        raise VacantError(
            f"{'it is missing' if file.data is None else fault}; "
            "`mnemo sync --release FILE` writes it afresh, and `mnemo unlink FILE` lets it go"
        )
    return Opened(file, document)


@contextmanager
def settled(mnemo: Mnemo, link: Link) -> Iterator[Opened]:
    """Like `open_file`, but git must leave the file alone until the `with` block ends.

    What git says in there is then true of the very text that was read.
    """
    tracked = in_git(link)
    before = tracked and tracked.activity()
    try:
        opened = open_file(mnemo, link)
        check_no_git_markers(opened.file.text)
    finally:
        # Asked after the read, this also catches a git command that began during it.
        if tracked and (operation := tracked.operation_under_way()):
            raise WaitingError(f"git is in the middle of {operation}; sync goes on when that ends")
    yield opened
    if tracked and tracked.activity() != before:
        raise FileChangedError(f"{link.path}: it or its repository changed meanwhile; try again")


def handwritten(mnemo: Mnemo, scopes: Collection[str] | None) -> list[tuple[Path, str, str]]:
    """Each readable instruction file's path, scope and own text, with its line numbers kept."""
    found = []
    for link in link_rows.all_links(mnemo.db):
        if not link.skill and (scopes is None or link.scope in scopes):
            with suppress(HeldError, InvalidError, OSError):
                found.append((link.path, link.scope, open_file(mnemo, link).document.handwritten))
    return found


def absolute(mnemo: Mnemo, path: Path) -> Path:
    """The path with its folders resolved. The file itself may still be a symlink."""
    path = mnemo.cwd / os.path.expanduser(path)  # noqa: PTH111 (pathlib raises for `~name`)
    return as_on_disk(real_path(path.parent) / path.name)


def find_link(mnemo: Mnemo, path: Path) -> Link | None:
    """Find a file's link. A symlink and its target are one file."""
    path = absolute(mnemo, path)
    known = link_rows.all_links(mnemo.db)
    by_name = (each for each in known if each.path == path)
    target = as_on_disk(real_path(path))
    by_target = (each for each in known if as_on_disk(real_path(each.path)) == target)
    return next(by_name, None) or next(by_target, None)


def require_link(mnemo: Mnemo, path: Path) -> Link:
    if link := find_link(mnemo, path):
        return link
    raise NotFoundError(f"{path} is not linked; `mnemo sync` lists the linked files")


def is_linked(mnemo: Mnemo, path: Path) -> bool:
    return find_link(mnemo, path) is not None


def project_around(mnemo: Mnemo, link: Link) -> Mnemo | None:
    """`mnemo` as it is in the file's project, if the file has one."""
    if link.stays_global:
        return None
    return next(filter(projects.current, _at_both_ends(mnemo, link)), None)


def is_foreign(mnemo: Mnemo, link: Link) -> bool:
    """Whether something other than the link's project has taken the place of its folder."""
    if link.is_user_level or not link.path.parent.exists():
        return False
    return link.scope not in map(projects.current, _at_both_ends(mnemo, link))


def _at_both_ends(mnemo: Mnemo, link: Link) -> Iterator[Mnemo]:
    """Give `mnemo` in the file's folder, and then in that of its target.

    A symlink from elsewhere into a repository still ends in a file that gets committed.
    """
    return map(mnemo.at, dict.fromkeys((link.path.parent, real_path(link.path).parent)))


def rescoped(mnemo: Mnemo, link: Link) -> Link:
    """Give a user-level link the scope of the project that now surrounds it, if any.

    After `git init` around it a file may be committed, so global memories must leave it.
    """
    place = project_around(mnemo, link) if link.is_user_level else None
    scope = place and projects.current(place)
    return replace(link, scope=scope) if scope else link


def save_scope(mnemo: Mnemo, link: Link) -> None:
    """Store what `rescoped` found, and the project itself if it is new."""
    place = project_around(mnemo, link)
    with mnemo.db.write():
        if scope := place and projects.register(place):
            link_rows.set_scope(mnemo.db, link.id, scope)
