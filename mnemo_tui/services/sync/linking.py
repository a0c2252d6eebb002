"""Putting our block or a skill into a file, and taking it out again."""

from dataclasses import replace
from pathlib import Path

from mnemo_tui.core.errors import InvalidError, RefusedError, describe
from mnemo_tui.core.limits import check_text
from mnemo_tui.core.links import FileReport, FileState, Found, Link, Resolution
from mnemo_tui.core.memory import GLOBAL, Privacy
from mnemo_tui.core.selection import Selection
from mnemo_tui.core.sync.document import remove_block
from mnemo_tui.core.sync.lines import split_lines
from mnemo_tui.core.sync.merge import Outcome
from mnemo_tui.files.linked import real_path
from mnemo_tui.services import projects
from mnemo_tui.services.context import Mnemo
from mnemo_tui.services.sync import passes, placing, resolving, survey
from mnemo_tui.services.sync.agreement import Agreement
from mnemo_tui.services.sync.reading import (
    HeldError,
    Opened,
    VacantError,
    absolute,
    find_link,
    open_file,
    require_link,
)
from mnemo_tui.services.sync.survey import Survey
from mnemo_tui.store import links as link_rows
from mnemo_tui.store import selections


def is_linked(mnemo: Mnemo, path: Path) -> bool:
    return find_link(mnemo, path) is not None


def link(
    mnemo: Mnemo,
    path: Path,
    *,
    user_level: bool | None = None,
    protocol: bool = True,
    outside: bool = False,
    skill: str | None = None,
) -> FileReport:
    """Add the block to a file, or write a skill to it. Twice is the same as once.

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


def unlink(mnemo: Mnemo, path: Path) -> FileReport:
    """Store the last edits, and give the file back as it was found. Memories stay."""
    with passes.paused(mnemo):
        known = require_link(mnemo, path)
        last = passes.sync_link(mnemo, known.id)
        for conflict in last.conflicts:
            # The file's side goes into the history, since the block is about to go.
            resolving.resolve(mnemo, known.path, conflict, Resolution.STORE)
        note = _withdraw(mnemo, link_rows.get(mnemo.db, known.id))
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


def _new_link(
    mnemo: Mnemo,
    path: Path,
    user_level: bool | None,
    protocol: bool,
    outside: bool,
    skill: str | None,
) -> Link:
    target = real_path(path)
    if user_level is None:
        from mnemo_tui.agents.catalog import user_instruction_files

        user_level = target in map(real_path, user_instruction_files())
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
    active = Selection(scopes=(known.scope,))
    if selections.find(
        mnemo.db, replace(active, privacies=known.privacies, reviewed=False), limit=1
    ):
        return "no memories to show: files take only reviewed ones; `mnemo review` approves them"
    if known.is_user_level:
        return (
            "no memories to show: this file takes global memories that are durable or shared; "
            "type a bullet in the block, or run `mnemo add TEXT --scope global`"
        )
    return (
        f"no memories to show: this file gets committed, so it takes only the {Privacy.SHARED} "
        f"memories of {known.scope}; type a bullet in the block, or run "
        "`mnemo edit ID --privacy shared`"
    )


def _withdraw(mnemo: Mnemo, known: Link) -> str | None:
    """Take our part out of the file, and say what had to stay."""
    try:
        opened = open_file(known)
    except VacantError:
        return None
    except (HeldError, InvalidError) as error:
        return f"the file was left as it is: {describe(error)}"
    if known.found is Found.OURS:
        return _give_back_found(known, opened)
    kept = _only_in_file(survey.take(mnemo, Agreement.load(mnemo, known), opened.document))
    if kept and known.skill:
        return "the copy was left in place, since it has edits that are not in the store"
    text = remove_block(opened.document, known.found, kept)
    if known.found is Found.NOTHING and not text:
        opened.file.delete()
    else:
        opened.file.write(text)
    return "lines of the block that are not in the store were left in the file" if kept else None


def _give_back_found(known: Link, opened: Opened) -> str:
    document = opened.document
    if known.found_block is not None:
        outer = replace(document, prose=known.found_block, divider="", sections=())
        opened.file.write(outer.render())
    part = "copy" if known.skill else "block"
    return f"the {part} was there before mnemo was linked to it, so it stays"


def _only_in_file(found: Survey) -> str:
    """The lines of the block that would be lost with it."""
    document, text = found.document, found.text
    ours = set(split_lines(text.base + text.store)) if text else set()
    own_prose = [line for line in split_lines(document.text) if line.strip() and line not in ours]
    unstored = {m.file for m in found.matches if m.outcome in (Outcome.IMPORT, Outcome.CONFLICT)}
    texts = {each.text for each in unstored if each} | found.ignored
    items = (item for section in document.sections for item in section.items)
    own_bullets = [item.raw for item in items if item.text in texts]
    prose = "".join(own_prose).replace("\n", document.newline)
    return prose + "".join((*own_bullets, *document.remarks))
