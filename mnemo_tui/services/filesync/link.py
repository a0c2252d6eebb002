"""Linking a file, and unlinking it without losing a line that is only there."""

from dataclasses import replace
from pathlib import Path

from mnemo_tui.core.errors import InvalidError, NotFoundError, RefusedError, describe
from mnemo_tui.core.filesync.bullet_merge import MergeOutcome
from mnemo_tui.core.filesync.document import check_no_git_markers, remove_block
from mnemo_tui.core.filesync.lines import split_lines
from mnemo_tui.core.filesync.link import FileReport, FileState, Link, OriginalContent, Resolution
from mnemo_tui.core.model.choices import GLOBAL
from mnemo_tui.core.model.limits import check_text
from mnemo_tui.core.model.selection import Selection
from mnemo_tui.files.linked import real_path
from mnemo_tui.services import projects
from mnemo_tui.services.context import Mnemo
from mnemo_tui.services.filesync import conflicts, diff, first_write, linked_file, relocation, run
from mnemo_tui.services.filesync.diff import FileDiff
from mnemo_tui.services.filesync.linked_file import (
    HeldError,
    Opened,
    VacantError,
    absolute,
    find_link,
    open_file,
    require_link,
)
from mnemo_tui.services.filesync.merge_base import MergeBase
from mnemo_tui.store import links as link_rows
from mnemo_tui.store import selections


def link_file(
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
    with run.paused(mnemo):
        known = _link_at(mnemo, path)
        if known and (known.skill != skill or (user_level and not known.is_user_level)):
            raise RefusedError(f"{path} is already linked in another way; unlink it first")
        if known and user_level:
            known = replace(known, stays_global=True)
            MergeBase.load(mnemo, known).save(mnemo)
        try:
            linked = first_write.place(mnemo, known or _scoped(mnemo, asked, outside))
        except (InvalidError, HeldError) as error:
            raise InvalidError(f"{path}: {error}") from None
        report = run.sync_link(mnemo, linked.id)
    if report.state is FileState.SYNCED and not (skill or report.shown or report.left_out):
        why = _why_empty(mnemo, replace(linked, scope=report.scope))
        return replace(report, notes=(why, *report.notes))
    return report


def _link_at(mnemo: Mnemo, path: Path) -> Link | None:
    """The file's link, once moved projects have taken theirs along."""
    for each in link_rows.all_links(mnemo.db):
        if each.path.name == path.name:
            relocation.follow_project(mnemo, each)
    known = find_link(mnemo, path)
    if known and linked_file.is_foreign(mnemo, known):
        with mnemo.db.write():
            link_rows.delete(mnemo.db, known.id)
        return None
    return known


def _agents_own_file(mnemo: Mnemo, path: Path) -> Path | None:
    """Find the agent's user-level file that a path leads to, through whichever symlink."""
    from mnemo_tui.agents.catalog import user_instruction_files

    same = (each for each in user_instruction_files() if real_path(each) == real_path(path))
    return next((absolute(mnemo, each) for each in same), None)


def _scoped(mnemo: Mnemo, new: Link, outside: bool) -> Link:
    place = linked_file.project_around(mnemo, new)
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


def unlink_file(mnemo: Mnemo, path: Path) -> FileReport:
    """Store the last edits, and give the file back as it was found. Memories stay."""
    with run.paused(mnemo):
        known = require_link(mnemo, path)
        last = run.sync_link(mnemo, known.id)
        known = link_rows.get(mnemo.db, known.id)
        for conflict in last.conflicts:
            # The file's side goes into the history, since the block is about to go.
            conflicts.resolve(mnemo, known.path, conflict, Resolution.STORE)
        try:
            note = _withdraw(mnemo, known)
        except InvalidError as error:
            raise InvalidError(f"{known.path}: {error}") from None
        with mnemo.db.write():
            link_rows.delete(mnemo.db, known.id)
    return FileReport(
        path=known.path,
        scope=known.scope,
        skill=known.skill,
        state=FileState.UNLINKED,
        imported=last.imported,
        notes=(note,) if note else (),
    )


def _withdraw(mnemo: Mnemo, known: Link) -> str | None:
    """Take our part out of the file, and say what had to stay."""
    try:
        opened = open_file(mnemo, known)
        check_no_git_markers(opened.file.text)
        found = diff.compare(mnemo, MergeBase.load(mnemo, known), opened.document)
    except VacantError:
        return None
    except (HeldError, InvalidError, NotFoundError) as error:
        return f"the file was left as it is: {describe(error)}"
    if known.found is OriginalContent.OURS:
        return _give_back_found(known, opened)
    kept = _only_in_file(found)
    if kept and known.skill:
        return "the copy was left in place, since it has edits that are not in the store"
    text = remove_block(opened.document, known.found, kept)
    if known.found is OriginalContent.NOTHING and not text:
        opened.file.delete()
    else:
        opened.file.write(text)
    return "lines of the block that are not in the store were left in the file" if kept else None


def _give_back_found(known: Link, opened: Opened) -> str:
    document = opened.document
    if known.found_block is not None:
        above, below = document.before + document.begin, document.end + document.after
        opened.file.write(above + known.found_block + below)
    part = "copy" if known.skill else "block"
    return f"the {part} was there before mnemo was linked to it, so it stays"


def _only_in_file(found: FileDiff) -> str:
    """The lines of the block that would be lost with it."""
    document, text = found.document, found.text
    ours = set(split_lines(text.base + text.store)) if text else set()
    prose = text.file if text else document.text
    own_prose = [line for line in split_lines(prose) if line.strip() and line not in ours]
    unstored = {
        m.file for m in found.matches if m.outcome in (MergeOutcome.IMPORT, MergeOutcome.CONFLICT)
    }
    texts = {each.text for each in unstored if each} | (found.ignored - found.erased)
    items = (item for section in document.sections for item in section.items)
    own_bullets = [item.raw for item in items if item.text in texts]
    prose = "".join(own_prose).replace("\n", document.newline)
    return prose + "".join((*own_bullets, *document.remarks))
