"""Linking a file: which memories it is to show, and whether it may be written."""

from dataclasses import replace
from pathlib import Path

from mnemo_tui.core.errors import InvalidError, RefusedError
from mnemo_tui.core.limits import check_text
from mnemo_tui.core.links import FileReport, FileState, Link
from mnemo_tui.core.memory import GLOBAL
from mnemo_tui.core.selection import Selection
from mnemo_tui.files.linked import real_path
from mnemo_tui.services import projects
from mnemo_tui.services.context import Mnemo
from mnemo_tui.services.sync import passes, placing, scoping
from mnemo_tui.services.sync.agreement import Agreement
from mnemo_tui.services.sync.lookup import absolute, find_link
from mnemo_tui.services.sync.reading import HeldError
from mnemo_tui.store import selections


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
    own = _agents_own_file(mnemo, path)
    asked = Link(
        path=own or path,
        target=real_path(path),
        scope=GLOBAL,
        stays_global=user_level or own is not None,
        skill=skill,
        text_base="" if protocol or skill else None,
    )
    with passes.paused(mnemo):
        known = find_link(mnemo, path)
        if known and (known.skill != skill or (user_level and not known.is_user_level)):
            raise RefusedError(f"{path} is already linked in another way; unlink it first")
        if known and user_level:
            known = replace(known, stays_global=True)
            Agreement.load(mnemo, known).save(mnemo)
        try:
            linked = placing.place(mnemo, known or _scoped(mnemo, asked, outside))
        except (InvalidError, HeldError) as error:
            raise InvalidError(f"{path}: {error}") from None
        report = passes.sync_link(mnemo, linked.id)
    if report.state is FileState.SYNCED and not (skill or report.shown or report.left_out):
        why = _why_empty(mnemo, replace(linked, scope=report.scope))
        return replace(report, notes=(why, *report.notes))
    return report


def _agents_own_file(mnemo: Mnemo, path: Path) -> Path | None:
    """An agent's user-level file is that, by whichever symlink the user came to it."""
    from mnemo_tui.agents.catalog import user_instruction_files

    same = (each for each in user_instruction_files() if real_path(each) == real_path(path))
    return next((absolute(mnemo, each) for each in same), None)


def _scoped(mnemo: Mnemo, new: Link, outside: bool) -> Link:
    place = scoping.project_around(mnemo, new)
    scope = (place and projects.register(place)) or GLOBAL
    root = place and projects.folder_of(place, scope)
    if root and not outside and not new.target.is_relative_to(root):
        raise RefusedError(
            f"{new.path} leads out of its project, to {new.target}; "
            "`mnemo link --outside` accepts that"
        )
    return replace(new, scope=scope)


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
