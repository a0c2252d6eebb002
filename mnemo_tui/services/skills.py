"""Skills and the protocol text: the user's version of each, and its copies."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from mnemo_tui.core.errors import InvalidError, StaleError
from mnemo_tui.core.links import PROTOCOL, FileReport, Link
from mnemo_tui.core.memory import GLOBAL
from mnemo_tui.core.sync.line_merge import merge_cleanly, merge_preferring
from mnemo_tui.core.sync.lines import tidy_prose
from mnemo_tui.core.sync.text_version import TextVersion
from mnemo_tui.files import packaged
from mnemo_tui.services import access, projects, sync
from mnemo_tui.services.context import Mnemo
from mnemo_tui.services.sync import passes, reports, texts
from mnemo_tui.services.sync.agreement import noting
from mnemo_tui.services.sync.lookup import require_link
from mnemo_tui.store import links as link_rows
from mnemo_tui.store import text_versions

__all__ = [
    "PROTOCOL",
    "available",
    "copy_path",
    "folders_in_use",
    "history",
    "install",
    "is_edited",
    "remove",
    "reset",
    "save_text",
    "text",
    "update",
]


def available(mnemo: Mnemo) -> list[str]:
    """The skills' names. `PROTOCOL` is not among them, but its text is handled alike."""
    return packaged.skill_names()


def text(mnemo: Mnemo, name: str) -> str:
    return texts.current(mnemo, name)


def is_edited(mnemo: Mnemo, name: str) -> bool:
    return texts.current(mnemo, name) != packaged.read(name)


def history(mnemo: Mnemo, name: str) -> list[TextVersion]:
    """The user's versions, oldest first."""
    packaged.read(name)
    return text_versions.newest(mnemo.db, name)[::-1]


def save_text(mnemo: Mnemo, name: str, text: str, opened: str | None = None) -> list[FileReport]:
    """Save the user's version, and carry it to the user-level copies.

    With `opened`, the text as an editor first showed it, changes made elsewhere since are kept.
    """
    with mnemo.db.write():
        now = texts.current(mnemo, name)
        merged = merge_cleanly(tidy_prose(opened or now), tidy_prose(text), now)
        if merged is None:
            raise StaleError(f"the same lines of the {texts.title(name)} were changed meanwhile")
        texts.save(mnemo, name, merged)
    copies = (each for each in link_rows.all_links(mnemo.db) if each.is_user_level)
    return sync.run(mnemo, [each.path for each in copies if each.text_name == name])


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
    packaged.read(name)
    return sync.link(mnemo, copy_path(name, folder), user_level=user_level, skill=name)


def remove(mnemo: Mnemo, name: str, folder: Path) -> FileReport:
    report = sync.unlink(mnemo, copy_path(name, folder))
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
    with sync.paused(mnemo):
        if paths is None:
            scopes = access.own_scopes(mnemo)
            chosen = [each for each in link_rows.all_links(mnemo.db) if each.scope in scopes]
        else:
            chosen = [require_link(mnemo, path) for path in paths]
        return [_update(mnemo, link, take) for link in chosen if link.text_base is not None]


def _update(mnemo: Mnemo, link: Link, take: bool) -> FileReport:
    try:
        moved = _merge_copy(mnemo, link, take)
    except passes.FILE_FAULTS as error:
        return reports.of_failure(link, error)
    report = passes.sync_link(mnemo, link.id)
    if take:
        return replace(report, imported=report.imported + moved)
    return replace(report, exported=report.exported + moved)


def _merge_copy(mnemo: Mnemo, link: Link, take: bool) -> bool:
    """Do what a pass does not do unasked, and say whether that changed anything."""
    opened, found = passes.look(mnemo, link)
    sides = found.text
    if sides is None or (found.link.is_user_level and sides.file):
        return False
    merged = merge_preferring(sides.base, sides.file or sides.base, sides.store)
    if take:
        texts.save(mnemo, link.text_name, merged)
    else:
        opened = opened.write(opened.document.with_text(merged))
    link = replace(noting(found.link, opened.file), text_base=sides.file if take else sides.store)
    replace(found.agreement, link=link).save(mnemo)
    return merged != (sides.store if take else sides.file)
