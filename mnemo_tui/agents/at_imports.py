"""Reading the `@path` imports with which one instruction file pulls in another."""

import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from mnemo_tui.core.errors import InvalidError
from mnemo_tui.core.filesync.lines import fenced, split_lines
from mnemo_tui.files.text import read_text

_QUOTED = re.compile(r"(`+).*?\1|<!--.*?-->")
_IMPORT = re.compile(r"(?<!\S)@((?:\\ |[^\s#，。；：、）])+)")
_ANY_INDENT = 1000


class Import(NamedTuple):
    importer: Path
    line: int
    spelling: str
    """The path as it stands after the `@`."""
    target: Path
    """Where it leads, whether or not a file is there."""


def imports_in(importer: Path, text: str) -> Iterator[Import]:
    """The imports in one file's text. Code and an escaped `\\@` import nothing."""
    if "@" not in text:
        return
    lines = split_lines(text)
    code = fenced(lines, _ANY_INDENT)
    for place, line in enumerate(lines):
        for typed in () if place in code else _IMPORT.findall(_QUOTED.sub("`", line)):
            spelling = typed.replace("\\ ", " ").rstrip(".,;:!?)*`")
            if spelling and "\0" not in spelling:
                target = importer.parent / os.path.expanduser(spelling)  # noqa: PTH111
                yield Import(importer, place + 1, spelling, Path(os.path.normpath(target)))


def imported_by(path: Path, hops: int, loaded: Iterable[Path] = ()) -> list[Import]:
    """The imports of existing files that follow from one file, in the order of reading.

    Each file comes once, and not at all if it is among those that are `loaded` anyway.
    """
    seen = {os.path.realpath(each) for each in (path, *loaded)}

    def follow(importer: Path, hops_left: int) -> Iterator[Import]:
        for found in imports_in(importer, text_of(importer)) if hops_left else ():
            real = os.path.realpath(found.target)
            if real not in seen and os.path.isfile(real):  # noqa: PTH113 (never raises)
                seen.add(real)
                yield found
                yield from follow(found.target, hops_left - 1)

    return list(follow(path, hops))


def text_of(path: Path) -> str:
    """An instruction file's text. One that cannot be read says nothing."""
    try:
        return read_text(path)
    except (OSError, InvalidError):
        return ""
