"""What an agent reads from its own files, and so is never told by mnemo."""

import os
import re
from collections.abc import Iterator
from functools import cached_property, lru_cache
from pathlib import Path
from typing import NamedTuple

from mnemo_tui.agents import instructions, loadout
from mnemo_tui.agents.at_imports import text_of
from mnemo_tui.agents.base import Agent
from mnemo_tui.agents.loadout import Loads
from mnemo_tui.core.display import one_line
from mnemo_tui.core.filesync.lines import BULLET_PREFIX
from mnemo_tui.core.model.memory import Memory
from mnemo_tui.core.text import at_signs
from mnemo_tui.services import projects
from mnemo_tui.services.context import Mnemo
from mnemo_tui.store import followed

_WHERE_AN_IMPORT_JOINS = re.compile(r"\n|[:：;] ?| > ")
_NO_LETTER = re.compile(r"[\W_]+")


class _File(NamedTuple):
    text: str
    """As much of it as the agent loads."""
    loads: Loads


class Loaded:
    """The files of an agent that was started in `mnemo.cwd`."""

    def __init__(self, mnemo: Mnemo, agent: Agent | None) -> None:
        self._mnemo, self._agent = mnemo, agent
        self._sources: dict[tuple[str | None, str], _File | None] = {}

    def holds(self, memory: Memory) -> bool:
        """Whether the memory came from one of the files, or its text stands there whole."""
        if self._agent is None:
            return False
        spellings = {memory.text, memory.statement} if self._lines else ()
        is_written = any(self._lines.issuperset(_bare_lines(each)) for each in spellings)
        return is_written or self._came_from_them(memory)

    def _came_from_them(self, memory: Memory) -> bool:
        source = memory.source
        if source.file is None:
            return False
        following = followed.saying(self._mnemo.db, memory.id, memory.text)
        files = list(filter(None, (self._file(each.project, each.name) for each in following)))
        # Whatever this branch's version of the line says, the agent goes by that.
        if any(each.loads is not Loads.CUT for each in files):
            return True
        # The file is cut short, is no longer followed, or the memory has been edited.
        files += filter(None, [self._file(source.project, source.file)])
        return any(_says(each.text, memory.text) for each in files)

    def _file(self, project: str | None, name: str) -> _File | None:
        if (project, name) not in self._sources:
            root = projects.folder_of(self._mnemo, project) if project else None
            path = (root or Path()) / name
            found = self._files.get(os.path.realpath(path)) or self._nested(path)
            self._sources[project, name] = found if path.is_absolute() else None
        return self._sources[project, name]

    def _nested(self, path: Path) -> _File | None:
        """Read a subfolder's file, if the agent is one that loads it once it works there."""
        agent, start = self._agent, self._mnemo.cwd.resolve()
        is_below = agent and agent.reads_below_start and start in path.parent.parents
        if agent and is_below and path in instructions.files_in(agent, [path.parent]):
            return _File(text_of(path), Loads.ON_DEMAND)
        return None

    @cached_property
    def _files(self) -> dict[str, _File]:
        found = {}
        for each in loadout.standing_files(self._agent, self._mnemo.cwd) if self._agent else ():
            if each.path and each.loads is not Loads.NEVER:
                size = each.size_at_start if each.loads is Loads.CUT else None
                text = text_of(each.path).encode()[:size].decode(errors="ignore")
                found[os.path.realpath(each.path)] = _File(text, each.loads)
        return found

    @cached_property
    def _lines(self) -> set[str]:
        certain = (each for each in self._files.values() if each.loads is not Loads.ON_DEMAND)
        return {line for each in certain for line in _bare_lines(each.text)}


def _bare_lines(text: str) -> Iterator[str]:
    """Give a text's lines without the indentation, dashes and escapes that a bullet adds."""
    for line in filter(None, map(one_line, text.splitlines())):
        bullet = BULLET_PREFIX.match(line)
        yield at_signs.unescaped(line[bullet.end() :] if bullet else line)


def _says(file: str, text: str) -> bool:
    """Whether the file has each of the parts that an import put together, however it wraps them."""
    letters = _letters(file)
    return all(_NO_LETTER.sub("", each) in letters for each in _WHERE_AN_IMPORT_JOINS.split(text))


@lru_cache(maxsize=8)
def _letters(file: str) -> str:
    return _NO_LETTER.sub("", file)
