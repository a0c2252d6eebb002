"""Skills and the protocol text: the user's version of each, and its copies."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from mnemo_tui.core.errors import InvalidError, StaleError
from mnemo_tui.core.filesync.line_merge import merge_cleanly, merge_preferring
from mnemo_tui.core.filesync.lines import tidy_prose
from mnemo_tui.core.filesync.link import PROTOCOL, FileReport, Link, TextVersion
from mnemo_tui.core.model.choices import GLOBAL
from mnemo_tui.files import packaged
from mnemo_tui.services import access, projects
from mnemo_tui.services.context import Mnemo
from mnemo_tui.services.filesync import protocol_text, reports, run
from mnemo_tui.services.filesync.link import link_file, unlink_file
from mnemo_tui.services.filesync.linked_file import require_link
from mnemo_tui.services.filesync.merge_base import with_file_state
from mnemo_tui.store import links as link_rows
from mnemo_tui.store import text_versions


def available(mnemo: Mnemo) -> list[str]:
    """The skills' names. `PROTOCOL` is not among them, but its text is handled alike."""
    return packaged.skill_names()


def text(mnemo: Mnemo, name: str) -> str:
    return protocol_text.current(mnemo, name)


def is_edited(mnemo: Mnemo, name: str) -> bool:
    return protocol_text.current(mnemo, name) != packaged.read(name)


def history(mnemo: Mnemo, name: str) -> list[TextVersion]:
    """The user's versions, oldest first."""
    packaged.check_name(name)
    return text_versions.newest(mnemo.db, name)[::-1]


def save_text(mnemo: Mnemo, name: str, text: str, opened: str | None = None) -> list[FileReport]:
    """Save the user's version, and carry it to the user-level copies.

    With `opened`, the text as an editor first showed it, changes made elsewhere since are kept.
    """
    with mnemo.db.write():
        now = protocol_text.current(mnemo, name)
        merged = merge_cleanly(tidy_prose(opened or now), tidy_prose(text), now)
        if merged is None:
            raise StaleError(
                f"the same lines of the {protocol_text.title(name)} were changed meanwhile"
            )
        protocol_text.save(mnemo, name, merged)
    copies = (each for each in link_rows.all_links(mnemo.db) if each.is_user_level)
    return run.sync(mnemo, [each.path for each in copies if each.text_name == name])


def reset(mnemo: Mnemo, name: str) -> list[FileReport]:
    """Go back to the packaged text. The user's version stays in the history."""
    return save_text(mnemo, name, packaged.read(name))


def copy_path(name: str, folder: Path) -> Path:
    return folder / name / packaged.SKILL_FILE


def folders_in_use(mnemo: Mnemo, project: bool) -> list[Path]:
    """The skills folders that hold a copy: the user's, or this project's."""
    scope = projects.current(mnemo) if project else GLOBAL
    copies = (each for each in link_rows.all_links(mnemo.db) if each.skill and each.scope == scope)
    return sorted({each.path.parent.parent for each in copies})


def install(mnemo: Mnemo, name: str, folder: Path, user_level: bool) -> FileReport:
    """Put a copy in an agent's skills folder. Twice is the same as once."""
    if name == PROTOCOL:
        raise InvalidError("the protocol text is not a skill; `mnemo link FILE` puts it in a file")
    packaged.check_name(name)
    return link_file(mnemo, copy_path(name, folder), user_level=user_level, skill=name)


def remove(mnemo: Mnemo, name: str, folder: Path) -> FileReport:
    report = unlink_file(mnemo, copy_path(name, folder))
    with suppress(OSError):
        report.path.parent.rmdir()
    return report


def update(
    mnemo: Mnemo, paths: Iterable[Path] | None = None, take: bool = False
) -> list[FileReport]:
    """Merge the user's text into these copies, or with `take` theirs into the user's.

    By default, the user-level copies and this project's. Where both sides changed a line, the
    copy's stands.
    """
    with run.paused(mnemo):
        if paths is None:
            scopes = access.own_scopes(mnemo)
            chosen = [each for each in link_rows.all_links(mnemo.db) if each.scope in scopes]
        else:
            chosen = [require_link(mnemo, path) for path in paths]
        return [_update(mnemo, link, take) for link in chosen if link.text_base is not None]


def _update(mnemo: Mnemo, link: Link, take: bool) -> FileReport:
    try:
        moved = _merge_copy(mnemo, link, take)
    except run.FILE_FAULTS as error:
        return reports.of_failure(link, error)
    report = run.sync_link(mnemo, link.id)
    if take:
        return replace(report, imported=report.imported + moved)
    return replace(report, exported=report.exported + moved)


def _merge_copy(mnemo: Mnemo, link: Link, take: bool) -> bool:
    """Do what a pass does not do unasked, and say whether that changed anything."""
    opened, found = run.inspect(mnemo, link)
    sides = found.text
    if sides is None or (found.link.is_user_level and sides.file):
        return False
    merged = merge_preferring(sides.base, sides.file or sides.base, sides.store)
    if take:
        protocol_text.save(mnemo, link.text_name, merged)
    else:
        opened = opened.write(opened.document.with_text(merged))
    link = replace(
        with_file_state(found.link, opened), text_base=sides.file if take else sides.store
    )
    replace(found.merge_base, link=link).save(mnemo)
    return merged != (sides.store if take else sides.file)
