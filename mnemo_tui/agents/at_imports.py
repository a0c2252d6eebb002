"""Reading the `@path` imports with which one instruction file pulls in another."""

import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from mnemo_tui.agents.base import Agent
from mnemo_tui.core.errors import InvalidError
from mnemo_tui.core.filesync.lines import fenced, split_lines
from mnemo_tui.files.text import read_text

_CODE = re.compile(r"(`+).*?\1")
_CODE_OR_COMMENT = re.compile(rf"{_CODE.pattern}|<!--.*?-->")
_IMPORT = re.compile(r"(?<!\S)\**@((?:\\ |[^\s#，。；：、）])+)\S*")
_ANY_INDENT = 1000


class Import(NamedTuple):
    importer: Path
    line: int
    spelling: str
    """The path as it stands after the `@`."""
    target: Path
    """Where it leads, whether or not a file is there."""
    word: str
    """All that stands between the spaces around it, with the `@` and any punctuation."""


def imports_in(importer: Path, text: str, *, in_comments: bool = False) -> Iterator[Import]:
    """List the imports that a text asks for. Code and an escaped `\\@` import nothing."""
    if "@" not in text:
        return
    lines = split_lines(text)
    code, quoted = fenced(lines, _ANY_INDENT), _CODE if in_comments else _CODE_OR_COMMENT
    for place, line in enumerate(lines):
        for found in () if place in code else _IMPORT.finditer(quoted.sub("`", line)):
            spelling = found[1].replace("\\ ", " ").rstrip(".,;:!?)*`")
            if spelling and "\0" not in spelling:
                target = importer.parent / os.path.expanduser(spelling)  # noqa: PTH111
                target = Path(os.path.normpath(target))
                yield Import(importer, place + 1, spelling, target, found[0])


def imported_by(agent: Agent, path: Path, loaded: Iterable[Path] = ()) -> list[Import]:
    """List the imports that an agent follows from one file, in the order of reading.

    Each file comes once, and not at all if it is among those that are `loaded` anyway.
    """
    seen = {os.path.realpath(each) for each in (path, *loaded)}

    def follow(importer: Path, hops_left: int) -> Iterator[Import]:
        text = text_of(importer) if hops_left else ""
        for found in imports_in(importer, text, in_comments=agent.imports_in_comments):
            real = os.path.realpath(found.target)
            is_new = real not in seen and os.path.isfile(real)  # noqa: PTH113 (never raises)
            if is_new and agent.follows_import(found, path):
                seen.add(real)
                yield found
                yield from follow(found.target, hops_left - 1)

    return list(follow(path, agent.import_hops))


def text_of(path: Path) -> str:
    """An instruction file's text. One that cannot be read says nothing."""
    try:
        return read_text(path)
    except (OSError, InvalidError):
        return ""
