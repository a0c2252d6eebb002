"""From a file or a folder to the entries in it."""

import os
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from mnemo_tui.core.display import printable
from mnemo_tui.core.errors import InvalidError, NotFoundError, describe
from mnemo_tui.core.progress import Progress
from mnemo_tui.formats.dates import DateOrder
from mnemo_tui.formats.records import Entry, Note, Omission, Problem
from mnemo_tui.formats.source import STANDARD_INPUT, ImportSource
from mnemo_tui.services.transfer import importers
from mnemo_tui.services.transfer.following.changes import stamp_of

_SUFFIXES = (".md", ".markdown", ".mdc", ".jsonl", ".json", ".csv", ".tsv", ".db", ".jsonl.gz")
_ENTRIES_A_STEP = 1000


@dataclass(frozen=True, eq=False)
class ReadFile:
    path: Path
    format: str | None
    """None if it could not be read, or is not a file to import."""
    entries: list[Entry]
    stamp: str = ""
    """The file's stamp just before it was read."""


def read(
    path: Path, format: str | None, dates: DateOrder | None, progress: Progress
) -> list[ReadFile]:
    format = importers.named(format) if format else None
    if path == STANDARD_INPUT:
        return [_read_file(ImportSource(path, dates), format, progress)]
    if not path.exists():
        raise NotFoundError(f"there is no file or folder {path}")
    if path.is_dir():
        return _read_folder(located(path), format, dates, progress)
    return [_read_file(ImportSource(located(path), dates), format, progress)]


def located(path: Path) -> Path:
    """Spell a path in full. A file that is a symlink keeps the name that an agent knows it by."""
    return path.resolve() if path.is_dir() else path.parent.resolve() / path.name


def entries_of(source: ImportSource, format: str) -> Iterator[Entry]:
    """Read one file, and mark each memory with the file and the line that it comes from."""
    for place, record in importers.IMPORTERS[format].read(source):
        if isinstance(record, Note) and source.path != STANDARD_INPUT:
            word, _, number = place.partition(" ")
            line = int(number) if word == "line" else None
            yield Entry(place, replace(record, file=source.path, line=line))
        else:
            yield Entry(place, record)


def _read_file(source: ImportSource, format: str | None, progress: Progress) -> ReadFile:
    stamp = stamp_of(source.path)
    try:
        format = format or importers.detect(source)
        if format is None:
            known = ", ".join(importers.IMPORTERS)
            raise InvalidError(f"the format is not recognised; name it with --format ({known})")
        reading, lines = ReadFile(source.path, format, [], stamp), source.data.count(b"\n")
        for count, entry in enumerate(entries_of(source, format), 1):
            reading.entries.append(entry)
            if count % _ENTRIES_A_STEP == 0:
                progress("read", count, max(count, lines))
    except InvalidError as error:
        is_empty = source.path.is_file() and source.path.stat().st_size == 0
        raise InvalidError(f"{source.path}: {'the file is empty' if is_empty else error}") from None
    return reading


def _read_folder(
    folder: Path, format: str | None, dates: DateOrder | None, progress: Progress
) -> list[ReadFile]:
    files, parts = list(_files_under(folder)), {}
    for done, path in enumerate(files, 1):
        name = printable(path.relative_to(folder).as_posix())
        parts[name] = _read_part(name, ImportSource(path, dates), format)
        progress("read", done, len(files))
    # Beside transcripts lie saved tool output and the client's own files, which are no memories.
    has_transcripts = any(each.format in importers.TRANSCRIPTS for each in parts.values())
    welcome = (None, importers.AUTO_MEMORY, *importers.TRANSCRIPTS)
    found = [
        _omitted(name, part.path) if has_transcripts and part.format not in welcome else part
        for name, part in parts.items()
    ]
    if all(not each.format and isinstance(each.entries[0].record, Omission) for each in found):
        raise NotFoundError(f"{folder} holds no {format or 'importable'} files")
    return found


def _read_part(name: str, source: ImportSource, format: str | None) -> ReadFile:
    """Read one file of a folder. Its failure is no more than a problem in the report."""
    stamp = stamp_of(source.path)
    try:
        is_known = source.path.name.lower().endswith(_SUFFIXES) and source.path.is_file()
        found = importers.detect(source) if is_known else None
        if found is None or format not in (None, found):
            return _omitted(name, source.path)
        entries = [Entry(f"{name}, {place}", each) for place, each in entries_of(source, found)]
        return ReadFile(source.path, found, entries, stamp)
    except (InvalidError, OSError) as error:
        return ReadFile(source.path, None, [Entry(name, Problem(describe(error)))])


def _omitted(name: str, path: Path) -> ReadFile:
    return ReadFile(path, None, [Entry(name, Omission("not a file to import"))])


def _files_under(folder: Path) -> Iterator[Path]:
    """Give each file, and each subfolder that is not entered or cannot be."""
    closed: list[OSError] = []
    for parent, folders, names in os.walk(folder, onerror=closed.append):
        passed = {
            each
            for each in folders
            if each[0] == "." or each == "node_modules" or Path(parent, each).is_symlink()
        }
        folders[:] = sorted(set(folders) - passed)
        yield from (Path(parent, name) for name in sorted([*names, *passed]))
    yield from (Path(each.filename) for each in closed)
