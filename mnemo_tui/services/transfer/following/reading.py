"""Reads a followed file again, and tells what git did to it from what was edited."""

import re
from collections.abc import Sequence
from pathlib import Path

from mnemo_tui.core.display import printable
from mnemo_tui.core.errors import InvalidError, describe
from mnemo_tui.core.filesync.link import Position
from mnemo_tui.core.model.actor import Actor
from mnemo_tui.core.model.choices import GLOBAL
from mnemo_tui.files.git.moves import TrackedFile
from mnemo_tui.files.text import Decoded
from mnemo_tui.formats import claude_memory
from mnemo_tui.formats.records import Entry, Note
from mnemo_tui.formats.source import MARKDOWN_SUFFIXES, ImportSource
from mnemo_tui.services.context import Mnemo
from mnemo_tui.services.freshness import anchoring
from mnemo_tui.services.memories.gate import ChangeWriter
from mnemo_tui.services.transfer import importers, sources
from mnemo_tui.services.transfer.following import lines
from mnemo_tui.services.transfer.following.changes import stamp_of
from mnemo_tui.services.transfer.places import Places, project_at
from mnemo_tui.services.transfer.report import ImportReport
from mnemo_tui.services.transfer.writer import FOLLOW, Writer
from mnemo_tui.store import followed as rows
from mnemo_tui.store.followed import Copy, Followed, Sighting

_BRANCHES_KEPT = 8
_ANCHORED_AT_ONCE = 500
_NOWHERE = Position("", "")
_CONFLICT = re.compile(r"^<{7} .*?^>{7} ", re.MULTILINE | re.DOTALL)


def read_again(mnemo: Mnemo, followed: Followed, copy: Copy) -> ImportReport | None:
    """Apply the edits in one copy to its memories, as a single step that can be undone."""
    seen = rows.sightings(mnemo.db, copy)
    now = Copy(followed.id, copy.path, stamp_of(copy.path))
    tracked = TrackedFile.find(copy.path.resolve())
    if tracked and tracked.operation_under_way():
        return None
    try:
        text = _text(mnemo, followed, copy.path)
        entries = _entries(copy.path, text)
    except (InvalidError, OSError) as error:
        with mnemo.db.write():
            rows.put_copy(mnemo.db, now._replace(trouble=describe(error)), seen)
        return None
    position = (tracked and tracked.position()) or _NOWHERE
    before, is_edited = _starting_point(tracked, position, seen, copy.path, text)
    # An editor may empty a file for a moment, and a lost file says nothing of its lines.
    is_blank = not text.strip()

    writing = mnemo.acting_as(Actor("file", printable(str(copy.path))))
    notes = [each for _, each in entries if isinstance(each, Note)]
    places, report = Places(writing, followed.scope, notes), ImportReport(_format(copy.path, text))
    with ChangeWriter(writing, FOLLOW, printable(copy.path.name)) as change:
        if not _is_as_found(mnemo, followed, copy):
            return None
        if is_edited and not is_blank:
            lines.bring(Writer(change, places, report), followed, entries, before)
        keys = before if is_blank else lines.keys_of(entries)
        record(mnemo, now._replace(trouble=_trouble(report)), position, keys)
    if change.id is None:
        return report if report.problems else None
    anchoring.catch_up(mnemo, {*report.scopes, followed.project}, _ANCHORED_AT_ONCE)
    return report


def enter_folder(mnemo: Mnemo, folder: Followed, copy: Copy) -> list[tuple[Followed, Copy]]:
    """Follow the files and subfolders that are new in a folder, and give them to be read."""
    db, stamp, position = mnemo.db, stamp_of(copy.path), position_of(copy.path)
    seen = rows.sightings(db, copy)
    is_ours = copy.path.is_dir() and _is_in_its_project(mnemo, folder, copy.path)
    arrivals = []
    with db.write():
        for path in filter(_may_hold_notes, sorted(copy.path.iterdir()) if is_ours else ()):
            name = f"{folder.name}/{printable(path.name)}"
            if rows.was_stopped(db, folder.project, name):
                continue
            inner = rows.find(db, folder.project, name) or rows.start(
                db, folder._replace(name=name, is_folder=path.is_dir())
            )
            if all(each.path != path for each in rows.copies(db, inner.id)):
                # It was not there when the folder was last seen, so git can say what brought it.
                rows.put_copy(db, new := Copy(inner.id, path, ""), seen)
                arrivals.append((inner, new))
        record(mnemo, copy._replace(stamp=stamp), position, ())
    return arrivals


def position_of(path: Path) -> Position:
    tracked = TrackedFile.find(path.resolve())
    return (tracked and tracked.position()) or _NOWHERE


def record(mnemo: Mnemo, copy: Copy, position: Position, keys: Sequence[str]) -> None:
    others = [each for each in rows.sightings(mnemo.db, copy) if each.branch != position.branch]
    latest = Sighting(position.branch, position.commit, position.stashes, keys)
    rows.put_copy(mnemo.db, copy, [*others, latest][-_BRANCHES_KEPT:])


def _starting_point(
    tracked: TrackedFile | None, now: Position, seen: Sequence[Sighting], path: Path, text: str
) -> tuple[Sequence[str], bool]:
    """Give the lines that any edit started from, and whether there may have been one."""
    if not seen:
        landed = tracked.committed() if tracked else ""
    else:
        # What was committed on this branch counts, even if another was checked out in between.
        last = next((each for each in seen if each.branch == now.branch), seen[-1])
        before = Position(last.branch, last.commit, tuple(last.stashes))
        move = tracked and last.branch and now.branch and tracked.last_move(before, now, text)
        if not move:
            return last.keys, True
        landed = move.landed
    landed = Decoded(landed).unix_text
    return lines.keys_of(_entries(path, landed)), landed != text


def _text(mnemo: Mnemo, followed: Followed, path: Path) -> str:
    if not path.is_file():
        return ""
    if not _is_in_its_project(mnemo, followed, path.parent):
        raise InvalidError(f"the folder no longer belongs to the project {followed.project}")
    text = ImportSource(path).text
    if _CONFLICT.search(text):
        raise InvalidError("it holds the markers of a git conflict")
    return text


def _entries(path: Path, text: str) -> list[Entry]:
    source = ImportSource.of_text(path, text)
    entries = sources.entries_of(source, _format(path, text)) if text.strip() else ()
    # An agent may list a note in the index before it has written the note, or after deleting it.
    return [
        each
        for each in entries
        if not (isinstance(each.record, Note) and claude_memory.pointed_to(each.record, path))
    ]


def _format(path: Path, text: str) -> str:
    is_note = claude_memory.recognises(ImportSource.of_text(path, text))
    return importers.AUTO_MEMORY if is_note else "md"


def _is_in_its_project(mnemo: Mnemo, followed: Followed, folder: Path) -> bool:
    return followed.project in (GLOBAL, project_at(mnemo, folder)[0])


def _is_as_found(mnemo: Mnemo, followed: Followed, copy: Copy) -> bool:
    """Another process may have read the file meanwhile, or stopped following it."""
    stamps = {each.path: each.stamp for each in rows.copies(mnemo.db, followed.id)}
    is_followed = rows.find(mnemo.db, followed.project, followed.name) == followed
    return is_followed and stamps.get(copy.path, "") == copy.stamp


def _may_hold_notes(path: Path) -> bool:
    if path.name.startswith(".") or path.is_symlink():
        return False
    return path.is_dir() or path.suffix.lower() in MARKDOWN_SUFFIXES


def _trouble(report: ImportReport) -> str:
    return "; ".join(f"{each.place}: {each.cause}" for each in report.problems[:3])
