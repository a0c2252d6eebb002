"""Every file that one agent loads when it starts in a folder, in order, and those that it skips."""

import os
from collections.abc import Callable, Iterable, Iterator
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

    def skipped(self, condition: str) -> "Instruction":
        return replace(self, loads=Loads.NEVER, size_at_start=0, condition=condition)

    def limited(self, limit: int, fits: int, condition: str) -> "Instruction":
        """The same under a limit that lets `fits` of its bytes through."""
        if self.size <= fits:
            return replace(self, limit=limit)
        return replace(self, loads=Loads.CUT, size_at_start=fits, limit=limit, condition=condition)


_Rule = Callable[[Agent, Path], Instruction]


def files_of(agent: Agent, cwd: Path) -> list[Instruction]:
    """User and project files, auto memory, nested files and skills, each with its imports."""
    cwd = cwd.resolve()
    return [
        *_own_files(agent, cwd, _rule),
        *_auto_memory_index(agent, cwd),
        *_auto_memory_notes(agent, cwd),
        *_with_imports(agent, list(_nested_files(agent, cwd)), cwd),
        *_skills(agent, cwd),
    ]


def standing_files(agent: Agent, cwd: Path) -> list[Instruction]:
    """List the files that it loads unasked, and its rules without reading their conditions.

    Hooks ask for these, so neither the tree is searched nor any YAML is parsed.
    """

    def unread(agent: Agent, path: Path) -> Instruction:
        return _whole(Kind.RULE, path).deferred("when the rule applies")

    cwd = cwd.resolve()
    return [*_own_files(agent, cwd, unread), *_auto_memory_index(agent, cwd)]


def _own_files(agent: Agent, cwd: Path, rule: _Rule) -> Iterator[Instruction]:
    return _with_imports(agent, [*_user_files(agent, rule), *_project_files(agent, cwd, rule)], cwd)


def _whole(kind: Kind, path: Path) -> Instruction:
    size = len(text_of(path).encode())
    return Instruction(kind=kind, path=path, size=size, size_at_start=size)


def _user_files(agent: Agent, rule: _Rule) -> Iterator[Instruction]:
    if loaded := instructions.user_file(agent):
        yield _whole(Kind.USER, loaded)
        for path in agent.user_instructions:
            if path != loaded and instructions.is_found(agent, path):
                other = _whole(Kind.USER, path)
                yield other if agent.loads_all_user_instructions else other.hidden(loaded)
    yield from (rule(agent, each) for each in agent.user_rules)


def _project_files(agent: Agent, cwd: Path, rule: _Rule) -> Iterator[Instruction]:
    """List each folder's instruction files and rules, and after those its personal files."""
    loaded = dict(_within_limit(agent, instructions.project_files(agent, cwd)))
    users_own = {*agent.user_instructions, *agent.user_rules}

    def named(folder: Path, names: Iterable[str]) -> Iterator[Instruction]:
        for path in map(folder.joinpath, names):
            if path in loaded:
                yield loaded[path]
            elif path not in users_own and instructions.is_found(agent, path):
                hider = next((each for each in loaded if each.parent == folder), min(loaded))
                yield _whole(Kind.PROJECT, path).hidden(hider)

    folders, personal = instructions.folders_read(agent, cwd), agent.unshared_instructions
    tiers = agent.project_instructions_at(cwd)
    shared = [name for tier in tiers for name in tier if name not in personal]
    plain = (folders[0] / name for name in agent.other_instructions)
    yield from (_whole(Kind.PROJECT, each) for each in plain if each.is_file())
    for folder in reversed(folders) if agent.reads_innermost_first else folders:
        yield from named(folder, shared)
        rules = sorted(folder.glob(agent.rules)) if agent.rules else []
        yield from (rule(agent, each) for each in rules if each not in users_own)
        yield from named(folder, personal)


def _within_limit(agent: Agent, paths: list[Path]) -> Iterator[tuple[Path, Instruction]]:
    """Cut a project's files where the agent's limit for all of them together falls."""
    room = limit = agent.instruction_bytes or 0
    reason = f"it reads {limit // 1024} KiB of a project's files"
    for path in paths:
        found = _whole(Kind.PROJECT, path)
        yield path, found.limited(limit, room, reason) if limit else found
        room = max(0, room - found.size)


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
        for found in imported_by(agent, file.path, read):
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


def _skills(agent: Agent, cwd: Path) -> Iterator[Instruction]:
    first: dict[str, Path] = {}
    for path, kind in _skill_files(agent, cwd):
        settings, skill = _settings(path), _whole(kind, path)
        name = str(settings.get("name") or path.parent.name)
        has_rivals = agent.has_one_skill_of_a_name and kind is Kind.SKILL
        if missing := [each for each in agent.required_skill_fields if not settings.get(each)]:
            yield skill.skipped(f"skipped, since it has no {missing[0]}")
        elif has_rivals and first.setdefault(name, path) != path:
            yield skill.hidden(first[name])
        elif settings.get(agent.manual_skill_field or "") == "true":
            yield skill.deferred("when you call the skill")
        else:
            listed = len(f"{name}{settings.get('description', '')}".encode())
            yield replace(skill.deferred("when it picks the skill"), size_at_start=listed)


def _skill_files(agent: Agent, cwd: Path) -> Iterable[tuple[Path, Kind]]:
    """List the skills' files, each once however many symlinks lead to it."""
    places = dict.fromkeys(agent.skill_folders(instructions.folders_down_to(cwd)), Kind.SKILL)
    places |= dict.fromkeys(agent.plugin_skill_folders(), Kind.PLUGIN_SKILL)
    found: dict[str, tuple[Path, Kind]] = {}
    for folder, kind in places.items():
        # `**` follows no symlink, and a skill is often linked into its folder.
        for entry in sorted(folder.glob("[!.]*/")) if os.access(folder, os.X_OK) else ():
            for path in sorted(entry.glob(agent.skill_file)):
                found.setdefault(os.path.realpath(path), (path, kind))
    return found.values()
