"""Paths that a memory names, and that its project no longer has."""

import os
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

from mnemo_tui.core.freshness.unwanted import is_unwanted
from mnemo_tui.core.health.findings import Check, Finding, Fix, finding, label
from mnemo_tui.core.health.memory_checks import paths_in
from mnemo_tui.core.model.choices import GLOBAL, Category
from mnemo_tui.core.model.memory import Memory
from mnemo_tui.files.git.checkout import ask_git
from mnemo_tui.files.git.history import History
from mnemo_tui.files.git.work_tree import WorkTree
from mnemo_tui.services import projects
from mnemo_tui.services.context import Mnemo
from mnemo_tui.store import anchors

_SECONDS = 30


def check_paths(mnemo: Mnemo, sources: Iterable[Memory]) -> Iterator[Finding]:
    """Find the memories that name paths which are gone.

    Projects that are not checked out here are left alone, and so are events, which are past.
    """
    naming: defaultdict[str, list[tuple[Memory, list[str]]]] = defaultdict(list)
    for source in sources:
        is_event = source.category is Category.EVENT
        if source.scope != GLOBAL and not is_event and (paths := _relied_on(mnemo, source)):
            naming[source.scope].append((source, paths))
    for scope, named in naming.items():
        folder = projects.folder_of(mnemo, scope)
        gone = _missing(folder, {path for _, paths in named for path in paths}) if folder else ()
        for source, paths in named:
            if dead := [path for path in paths if path in gone]:
                detail = f"{label(source)} names {', '.join(dead)}, which {scope} no longer has"
                yield finding(Check.DEAD_PATH, [source], detail, Fix.ARCHIVE)


def _relied_on(mnemo: Mnemo, source: Memory) -> list[str]:
    """Leave out what is named only to forbid it, and anchors, which `outdated` reports."""
    paths = [each for each in paths_in(source.text) if not is_unwanted(source.text, each)]
    if paths and source.anchors:
        checked = (each for each in anchors.of_memory(mnemo.db, source.id) if each.witnesses)
        spellings = {each.spelling.removeprefix("./") for each in checked}
        return [each for each in paths if each not in spellings]
    return paths


def _missing(folder: Path, paths: set[str]) -> set[str]:
    """Pick out the paths that the project does not have.

    A path may be relative to a subfolder, made by a build, or another worktree's.
    """
    absent = {path for path in paths if not os.path.lexists(folder / path)}
    listing = ask_git(folder, "ls-files", "-z", "-co", "--exclude-standard") if absent else ""
    if listing is None:
        return {path for path in absent if "/" in path}
    absent -= _found_below(folder, listing.split("\0"), absent)
    ignored = WorkTree(folder).ignored({path.rstrip("/") for path in absent})
    others = History(folder, _SECONDS).other_work_trees if absent else []
    return {
        path
        for path in absent
        if path.rstrip("/") not in ignored
        and not any(os.path.lexists(each / path) for each in others)
    }


def _found_below(folder: Path, files: list[str], wanted: set[str]) -> set[str]:
    starting_with: defaultdict[str, list[str]] = defaultdict(list)
    for path in wanted:
        starting_with[path.partition("/")[0]].append(path)
    places = {
        ("/".join(parts[:depth]), part)
        for parts in (file.split("/") for file in files)
        for depth, part in enumerate(parts)
        if part in starting_with
    }
    return {
        path
        for parent, part in places
        for path in starting_with[part]
        if os.path.lexists(folder / parent / path)
    }
