"""Linking a file: which memories it is to show, and whether it may be written."""

from dataclasses import replace
from pathlib import Path

from mnemo_tui.core.errors import InvalidError, RefusedError
from mnemo_tui.core.limits import check_text
from mnemo_tui.core.links import FileReport, FileState, Found, Link
from mnemo_tui.core.memory import GLOBAL
from mnemo_tui.core.selection import Selection
from mnemo_tui.files.linked import real_path
from mnemo_tui.services import projects
from mnemo_tui.services.context import Mnemo
from mnemo_tui.services.sync import passes, placing
from mnemo_tui.services.sync.reading import (
    HeldError,
    absolute,
    find_link,
)
from mnemo_tui.store import selections


def is_linked(mnemo: Mnemo, path: Path) -> bool:
    return find_link(mnemo, path) is not None


def link(
    mnemo: Mnemo,
    path: Path,
    *,
    user_level: bool = False,
    protocol: bool = True,
    outside: bool = False,
    skill: str | None = None,
) -> FileReport:
    """Add the block to a file, or write a skill to it. Twice is the same as once.

    `user_level` makes it show global memories even inside a project.
    `outside` approves a project's symlink that leads out of the project.
    """
    path = absolute(mnemo, path)
    check_text(str(path), "file name")
    with passes.paused(mnemo):
        known = find_link(mnemo, path)
        if known and (known.skill != skill or (user_level and not known.is_user_level)):
            raise RefusedError(f"{path} is already linked in another way; unlink it first")
        try:
            linked = placing.place(
                mnemo, known or _new_link(mnemo, path, user_level, protocol, outside, skill)
            )
        except (InvalidError, HeldError) as error:
            raise InvalidError(f"{path}: {error}") from None
        report = passes.sync_link(mnemo, linked.id)
    if report.state is FileState.SYNCED and not (skill or report.shown or report.left_out):
        return replace(report, notes=(_why_empty(mnemo, linked), *report.notes))
    return report


def _new_link(
    mnemo: Mnemo,
    path: Path,
    user_level: bool,
    protocol: bool,
    outside: bool,
    skill: str | None,
) -> Link:
    from mnemo_tui.agents.catalog import user_instruction_files

    target = real_path(path)
    # An agent's user-level file is that, by whichever symlink the user came to it.
    if own := next((each for each in user_instruction_files() if real_path(each) == target), None):
        path, user_level = absolute(mnemo, own), True
    # A link from elsewhere into a repository still ends in a file that gets committed.
    inside = (mnemo.at(each.parent) for each in (path, target))
    place = None if user_level else next(filter(projects.current, inside), None)
    scope = (place and projects.register(place)) or GLOBAL
    root = place and projects.folder_of(place, scope)
    if root and not outside and not target.is_relative_to(root):
        raise RefusedError(
            f"{path} leads out of its project, to {target}; `mnemo link --outside` accepts that"
        )
    text_base = "" if protocol or skill else None
    return Link(
        path=path, target=target, scope=scope, skill=skill, found=Found.NOTHING, text_base=text_base
    )


def _why_empty(mnemo: Mnemo, known: Link) -> str:
    unreviewed = Selection(scopes=(known.scope,), privacies=known.privacies, reviewed=False)
    if selections.find(mnemo.db, unreviewed, limit=1):
        return "no memories to show: files take only reviewed ones; `mnemo review` approves them"
    if known.is_user_level:
        return (
            "no memories to show: this file takes global memories that are durable or shared; "
            "type a bullet in the block, or run `mnemo add TEXT --scope global`"
        )
    return (
        f"no memories to show: this file gets committed, so it takes only the shared "
        f"memories of {known.scope}; type a bullet in the block, or run "
        "`mnemo edit ID --privacy shared`"
    )
