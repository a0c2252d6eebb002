"""Paths that a memory names, and that its project does not have."""

import os
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

from mnemo_tui.core.health.findings import Check, Finding, Fix, finding, label
from mnemo_tui.core.model.choices import GLOBAL, Category
from mnemo_tui.core.model.memory import Memory
from mnemo_tui.files.git.checkout import find_checkout
from mnemo_tui.files.git.history import History
from mnemo_tui.files.git.work_tree import WorkTree
from mnemo_tui.formats import references
from mnemo_tui.formats.references import Use
from mnemo_tui.services import projects
from mnemo_tui.services.context import Mnemo
from mnemo_tui.services.health.dead_references import SOURCE_FOLDERS
from mnemo_tui.store import anchors

_SECONDS = 30
_EXTENSION = re.compile(r"\w\.[a-z][a-z0-9]{0,5}$")
_SOURCE_FILE = re.compile(r"\w[\w.-]*\.(?:py|[jt]sx|ts|go|rb|java|toml|ya?ml)")
_HOST_OR_LIBRARY = re.compile(
    r"\.(?:com|org|net|io|dev|ai|cn|co|rs|sh)/|\.com$|/(?:node|next|nuxt|vue|three|d3)\.js$",
    re.IGNORECASE,
)


def check_paths(mnemo: Mnemo, memories: Iterable[Memory]) -> Iterator[Finding]:
    """Find the memories that name paths which are gone.

    Projects that are not checked out here are left alone, and so are events, which are past.
    """
    naming: defaultdict[str, list[tuple[Memory, list[str]]]] = defaultdict(list)
    for memory in memories:
        is_event = memory.category is Category.EVENT
        if memory.scope != GLOBAL and not is_event and (paths := _relied_on(mnemo, memory)):
            naming[memory.scope].append((memory, paths))
    for scope, named in naming.items():
        folder = projects.folder_of(mnemo, scope)
        gone = _missing(folder, {path for _, paths in named for path in paths}) if folder else ()
        for memory, paths in named:
            if dead := [path for path in paths if path in gone]:
                detail = f"{label(memory)} names {', '.join(dead)}, which {scope} does not have"
                yield finding(Check.DEAD_PATH, [memory], detail, Fix.ARCHIVE)


def _relied_on(mnemo: Mnemo, memory: Memory) -> list[str]:
    """List the paths that a memory takes to exist, but for anchors, which `outdated` reports.

    A text from a document is full of examples, so there only a plainly stated path counts.
    """
    named = references.paths(memory.text)
    meant = (each.path for each in named if each.use is not Use.LOOSE or not memory.source.file)
    paths = list(filter(_is_surely_a_path, dict.fromkeys(meant)))
    if paths and memory.anchors:
        checked = (each for each in anchors.of_memory(mnemo.db, memory.id) if each.witnesses)
        spellings = {each.spelling.removeprefix("./") for each in checked}
        return [each for each in paths if each not in spellings]
    return paths


def _is_surely_a_path(name: str) -> bool:
    """Tell a path from `release/vX.Y`, `and/or` and `React/Next.js`."""
    folder, slash, _ = name.partition("/")
    if not slash:
        return _SOURCE_FILE.fullmatch(name) is not None
    is_shaped = _EXTENSION.search(name) is not None or folder in SOURCE_FOLDERS
    return is_shaped and not _HOST_OR_LIBRARY.search(name)


def _missing(folder: Path, paths: set[str]) -> set[str]:
    """Pick out the paths that the project does not have.

    A path may be relative to a subfolder, made by a build, or another worktree's.
    """
    tree = WorkTree(folder)
    absent = {path for path in paths if not tree.has(path) and not tree.find_path(path)}
    if not absent or find_checkout(folder) is None:
        return {path for path in absent if "/" in path}
    ignored = tree.ignored({path.rstrip("/") for path in absent})
    others = History(folder, _SECONDS).other_work_trees
    return {
        path
        for path in absent
        if path.rstrip("/") not in ignored
        and not any(os.path.lexists(each / path) for each in others)
    }
