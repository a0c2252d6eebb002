"""Every file that one agent loads when it starts in a folder, in order, and those that it skips."""

import os
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from enum import StrEnum
from pathlib import Path
from typing import Any

from mnemo_tui.agents import instructions
from mnemo_tui.agents.at_imports import imported_by, text_of
from mnemo_tui.agents.base import Agent, NotesIndex
from mnemo_tui.core.errors import InvalidError
from mnemo_tui.files.git.checkout import ask_git, find_checkout


class Kind(StrEnum):
    USER = "user"
    PROJECT = "project"
    IMPORT = "import"
    RULE = "rule"
    NESTED = "nested"
    AUTO_MEMORY = "auto_memory"
    SKILL = "skill"
    PLUGIN_SKILL = "plugin_skill"
    BRIEF = "brief"


class Loads(StrEnum):
    AT_START = "at_start"
    CUT = "cut"
    """At the start, as far as a limit allows."""
    ON_DEMAND = "on_demand"
    NEVER = "never"


@dataclass(frozen=True, kw_only=True)
class Instruction:
    """One thing that an agent may be told. Sizes are in bytes."""

    kind: Kind
    path: Path | None
    """None for mnemo's brief."""
    loads: Loads = Loads.AT_START
    size: int
    size_at_start: int
    """How much of it is in the first request: of a skill, only the name and description."""
    limit: int | None = None
    condition: str = ""
    """When it loads, or why it does not, in words."""
    imported_by: Path | None = None
    hidden_by: Path | None = None

    def deferred(self, condition: str) -> "Instruction":
        return replace(self, loads=Loads.ON_DEMAND, size_at_start=0, condition=condition)

    def hidden(self, by: Path) -> "Instruction":
        return replace(self, loads=Loads.NEVER, size_at_start=0, condition="", hidden_by=by)

    def limited(self, limit: int, fits: int, condition: str) -> "Instruction":
        """The same under a limit that lets `fits` of its bytes through."""
        if self.size <= fits:
            return replace(self, limit=limit)
        return replace(self, loads=Loads.CUT, size_at_start=fits, limit=limit, condition=condition)


_Rule = Callable[[Agent, Path], Instruction]


def files_of(agent: Agent, cwd: Path) -> list[Instruction]:
    """User and project files, auto memory, nested files and skills, each with its imports."""
    folders = instructions.folders_read(agent, cwd)
    return [
        *_own_files(agent, cwd, folders, _rule),
        *_auto_memory_index(agent, folders[-1]),
        *_auto_memory_notes(agent, folders[-1]),
        *_with_imports(agent, list(_nested_files(agent, folders[-1])), folders[-1]),
        *_skills(agent, folders),
    ]


def standing_files(agent: Agent, cwd: Path) -> list[Instruction]:
    """List the files that it loads unasked, and its rules without reading their conditions.

    Hooks ask for these, so neither the tree is searched nor any YAML is parsed.
    """

    def unread(agent: Agent, path: Path) -> Instruction:
        return _whole(Kind.RULE, path).deferred("when the rule applies")

    folders = instructions.folders_read(agent, cwd)
    return [*_own_files(agent, cwd, folders, unread), *_auto_memory_index(agent, folders[-1])]


def _own_files(agent: Agent, cwd: Path, folders: list[Path], rule: _Rule) -> Iterator[Instruction]:
    own = [*_user_files(agent, rule), *_project_files(agent, cwd, folders, rule)]
    return _with_imports(agent, own, folders[-1])


def _whole(kind: Kind, path: Path) -> Instruction:
    size = len(text_of(path).encode())
    return Instruction(kind=kind, path=path, size=size, size_at_start=size)


def _user_files(agent: Agent, rule: _Rule) -> Iterator[Instruction]:
    if loaded := instructions.user_file(agent):
        yield _whole(Kind.USER, loaded)
        others = (each for each in agent.user_instructions if each != loaded and each.is_file())
        yield from (_whole(Kind.USER, each).hidden(loaded) for each in others)
    yield from (rule(agent, each) for each in agent.user_rules)


def _project_files(
    agent: Agent, cwd: Path, folders: list[Path], rule: _Rule
) -> Iterator[Instruction]:
    rules = [
        path
        for folder in (folders if agent.rules else ())
        for path in sorted(folder.glob(agent.rules or ""))
        if path not in agent.user_rules
    ]
    loaded = instructions.project_files(agent, cwd)
    room = limit = agent.instruction_bytes or 0
    for path in loaded:
        found = _whole(Kind.PROJECT, path)
        reason = f"it reads {limit // 1024} KiB of a project's files"
        yield found.limited(limit, room, reason) if limit else found
        room = max(0, room - found.size)
    names = [name for tier in agent.project_instructions for name in tier]
    for path in (folder / name for folder in folders for name in names):
        if path.is_file() and path not in (*loaded, *agent.user_instructions) and loaded:
            hider = next((each for each in loaded if each.parent == path.parent), loaded[0])
            yield _whole(Kind.PROJECT, path).hidden(hider)
    plain = (folders[0] / name for name in agent.other_instructions if "*" not in name)
    yield from (_whole(Kind.PROJECT, each) for each in plain if each.is_file())
    yield from (rule(agent, each) for each in rules)


def _rule(agent: Agent, path: Path) -> Instruction:
    from mnemo_tui.formats.fields import Fields

    try:
        condition = agent.rule_condition(Fields(_settings(path)))
    except InvalidError as error:
        condition = f"unclear, since {error}"
    found = _whole(Kind.RULE, path)
    return found.deferred(condition) if condition else found


def _settings(path: Path) -> dict[str, Any]:
    from mnemo_tui.formats import frontmatter

    return frontmatter.split(text_of(path))[0]


def _nested_files(agent: Agent, cwd: Path) -> Iterator[Instruction]:
    """List the instruction files in subfolders.

    Only git is asked, since a walk of any other folder could take minutes.
    """
    names = {Path(name).name for tier in agent.project_instructions for name in tier}
    patterns = [f":(glob)*/**/{name}" for name in names]
    listing = ask_git(cwd, "ls-files", "-z", "-co", "--exclude-standard", "--", *patterns) or ""
    at_start = instructions.project_files(agent, cwd)
    for folder in sorted({(cwd / each).parent for each in listing.split("\0") if each}):
        when = "when it works in" if agent.reads_below_start else "when it is started in"
        for path in instructions.files_in(agent, [folder]):
            if path not in at_start:
                yield _whole(Kind.NESTED, path).deferred(f"{when} {folder.relative_to(cwd)}")


def _with_imports(agent: Agent, files: list[Instruction], cwd: Path) -> Iterator[Instruction]:
    """List the files, each followed by its imports.

    A hidden file that is read after all, by an import or through a symlink, is not hidden.
    """
    listed: list[Instruction] = []
    read = [each.path for each in files if each.path and not each.hidden_by]
    for file in files:
        listed.append(file)
        if file.path is None or file.hidden_by:
            continue
        for found in imported_by(file.path, agent.import_hops, read):
            read.append(found.target)
            entry = replace(_whole(Kind.IMPORT, found.target), imported_by=found.importer)
            is_outside = file.kind is not Kind.USER and not found.target.is_relative_to(cwd)
            if file.loads is Loads.ON_DEMAND:
                entry = entry.deferred(file.condition)
            elif is_outside and agent.asks_before_outside_imports:
                entry = entry.deferred("once you approve imports from outside this folder")
            listed.append(entry)
    real = set(map(os.path.realpath, read))
    return (
        each
        for each in listed
        if not (each.hidden_by and each.path and os.path.realpath(each.path) in real)
    )


def _notes_index(agent: Agent, cwd: Path) -> NotesIndex | None:
    checkout = find_checkout(cwd) if agent.auto_memory else None
    return agent.auto_memory_index(checkout.main_folder if checkout else cwd)


def _auto_memory_index(agent: Agent, cwd: Path) -> Iterator[Instruction]:
    if (index := _notes_index(agent, cwd)) and index.path.is_file():
        first_lines = text_of(index.path).encode().splitlines(keepends=True)[: index.most_lines]
        fits = min(index.most_bytes, sum(map(len, first_lines)))
        reason = f"it reads {index.most_lines} lines or {index.most_bytes // 1000} kB of the index"
        yield _whole(Kind.AUTO_MEMORY, index.path).limited(index.most_bytes, fits, reason)


def _auto_memory_notes(agent: Agent, cwd: Path) -> Iterator[Instruction]:
    if index := _notes_index(agent, cwd):
        for path in sorted(set(index.path.parent.glob("*.md")) - {index.path}):
            yield _whole(Kind.AUTO_MEMORY, path).deferred("when it opens the note")


def _skills(agent: Agent, folders: list[Path]) -> Iterator[Instruction]:
    from mnemo_tui.files.packaged import SKILL_FILE

    first: dict[str, Path] = {}
    seen: set[str] = set()
    places = dict.fromkeys(agent.skill_folders(folders), Kind.SKILL)
    places |= dict.fromkeys(agent.plugin_skill_folders(), Kind.PLUGIN_SKILL)
    for folder, kind in places.items():
        for path in sorted(folder.glob(f"*/{SKILL_FILE}")) if os.access(folder, os.X_OK) else ():
            if os.path.realpath(path) in seen:
                continue
            seen.add(os.path.realpath(path))
            settings = _settings(path)
            name = str(settings.get("name") or path.parent.name)
            listed = len(f"{name}{settings.get('description', '')}".encode())
            skill = _whole(kind, path).deferred("when it picks the skill")
            winner = first.setdefault(name, path) if kind is Kind.SKILL else path
            is_hidden = agent.has_one_skill_of_a_name and winner != path
            yield skill.hidden(winner) if is_hidden else replace(skill, size_at_start=listed)
