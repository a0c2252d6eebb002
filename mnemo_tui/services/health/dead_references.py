"""Imports, paths and scripts that an instruction file names, and that do not exist.

A file names many paths that were never meant to exist, so git's history is the best evidence.
"""

import os
import re
from collections.abc import Iterator
from difflib import get_close_matches
from fnmatch import fnmatchcase, translate
from functools import cached_property
from pathlib import Path, PurePosixPath

from mnemo_tui.agents.at_imports import imports_in, text_of
from mnemo_tui.core.health.file_checks import Fault
from mnemo_tui.files.git.checkout import ask_git
from mnemo_tui.files.git.work_tree import WorkTree, relative_path
from mnemo_tui.files.packaged import SKILL_FILE
from mnemo_tui.formats import references
from mnemo_tui.formats.references import NamedPath, Use
from mnemo_tui.formats.scripts import RUNNERS, Runner
from mnemo_tui.services.context import Mnemo

SOURCE_FOLDERS = frozenset(
    {"src", "lib", "app", "apps", "packages", "cmd", "internal", "tests", "docs", "scripts"}
)

_IMPORTED = re.compile(r"^(?:~|\.\.?)/.*\.\w+$|\.(?:md|mdc|txt)$")
_CODE = (".py", ".ts", ".tsx", ".jsx", ".rs", ".go", ".rb", ".java", ".sh")
_LONG_HISTORY = 50
_CLOSE_NAME = 0.75
_SKILL_FOLDERS = ("references/", "scripts/", "assets/")
_TELLING_NAME = re.compile(r"\w[/_-]\w|[a-z][A-Z]")
_TOOLS_FOLDER = re.compile(r"\.[\w-]+/(?:[\w-]+/?)?")
_GENERATE_MAKEFILES = ("CMakeLists.txt", "configure", "configure.ac", "*.pro")


def dead_imports(file: Path, text: str) -> Iterator[Fault]:
    """Find the imports of files that do not exist.

    `@types/node` and `@someone` are no imports, whatever an agent makes of them.
    """
    for found in imports_in(file, text):
        if _IMPORTED.search(found.spelling) and not os.path.lexists(found.target):
            yield found.line, f"imports {found.spelling}, which does not exist"


class Project:
    """What one folder has. git is asked once, for all of its instruction files."""

    def __init__(self, mnemo: Mnemo, root: Path) -> None:
        self._mnemo = mnemo
        self._root = root
        self._tree = WorkTree(root)
        self._scripts: dict[Runner, set[str] | None] = {}

    def dead_paths(self, file: Path, text: str) -> Iterator[Fault]:
        """Find the paths that a file names and the project lacks, each at its first mention."""
        dead: dict[str, tuple[int, list[str]]] = {}
        for named in references.paths(text):
            places = self._places(file, named.path)
            if named.path not in dead and places and self._is_dead(file, named, places):
                dead[named.path] = named.line, places
        ignored = self._ignored({each for _, places in dead.values() for each in places})
        for path, (line, places) in dead.items():
            if ignored.isdisjoint(places):
                fate = "was removed" if self._was_there(path, places) else "does not exist"
                yield line, f"names {path}, which {fate}{self._namesake(path)}"

    def dead_scripts(self, text: str) -> Iterator[Fault]:
        """Find the scripts that a text runs and the project lacks.

        Any of the project's files may define one, since a command names no folder.
        """
        seen = set()
        for named in references.scripts(text):
            runner = RUNNERS[named.runner]
            known = self._scripts_of(runner)
            if named.command in seen or any(fnmatchcase(named.name, each) for each in known or ()):
                continue
            seen.add(named.command)
            lack = f"runs `{named.command}`, but the project has no"
            if known is not None:
                close = get_close_matches(named.name, known, 1, _CLOSE_NAME)
                hint = f"; it has {close[0]}" if close else ""
                yield named.line, f"{lack} such {runner.kind}{hint}"
            elif not self._named(_GENERATE_MAKEFILES):
                yield named.line, f"{lack} {runner.file}"

    def _ignored(self, paths: set[str]) -> set[str]:
        """Find the paths that git ignores, and the folders whose whole content it ignores."""
        found = self._tree.ignored({*paths, *(f"{each}/x" for each in paths)})
        return {each.removesuffix("/x") for each in found}

    def _places(self, file: Path, path: str) -> list[str]:
        """List what a path may mean: one beside the file, or one from the root."""
        beside = relative_path(self._root, os.path.normpath(file.parent / path))
        return [*dict.fromkeys(filter(None, (beside, relative_path(self._root, path.lstrip("/")))))]

    def _is_dead(self, file: Path, named: NamedPath, places: list[str]) -> bool:
        path, is_stated = named.path, named.use is Use.STATED
        if self._exists(file, path, places):
            return False
        if named.use is Use.LINK:
            return True
        if _TOOLS_FOLDER.fullmatch(path):
            return False  # `.cursor/rules/` is where a tool looks, whether or not it holds files.
        # A lone name such as `config.json` is as often a file that the program's users have.
        if "/" not in path.strip("/") and not (is_stated and path.endswith(("/", ".js", *_CODE))):
            return False
        if file.name == SKILL_FILE:
            # A skill is often another project's, and then only its own files can be checked.
            is_own = path.startswith(_SKILL_FOLDERS) and (file.parent / path).parent.is_dir()
            is_gone = not self._removed.isdisjoint(places)
            return references.is_file_name(path) and (is_gone or (is_own and is_stated))
        return self._was_there(path, places) or (is_stated and self._belongs_here(path, places))

    def _exists(self, file: Path, path: str, places: list[str]) -> bool:
        """Tell whether the project has a path, or may have it in a submodule.

        `src/utils/dates` counts too, since that is how code imports `src/utils/dates.ts`.
        """
        return (
            any(map(self._tree.has, places))
            or os.path.lexists(file.parent / path)
            or bool(self._tree.find_path(path))
            or not self._stems.isdisjoint(places)
            or any(each.startswith(self._submodules) for each in places)
        )

    def _was_there(self, path: str, places: list[str]) -> bool:
        # A lone name, such as `projects/`, is only looked for beside the file.
        if not self._removed.isdisjoint(places if "/" in path.strip("/") else places[:1]):
            return True
        is_telling = references.is_file_name(path) and _TELLING_NAME.search(path)
        return bool(is_telling) and any(each.endswith(f"/{path}") for each in self._removed)

    def _belongs_here(self, path: str, places: list[str]) -> bool:
        first, _, rest = path.partition("/")
        is_file = references.is_file_name(path)
        if not rest or not (is_file or path.endswith("/")):
            return False
        # Where history knows many paths and not this one, it is mostly another project's.
        if len(self._removed) >= _LONG_HISTORY:
            return bool(self._namesake(path))
        has_parent = any((self._root / each).parent.is_dir() for each in places)
        return has_parent or (is_file and first in SOURCE_FOLDERS) or path.endswith(_CODE)

    def _namesake(self, path: str) -> str:
        name = PurePosixPath(path).name
        found = self._named((name,)) if references.is_file_name(name) else []
        return f"; there is {found[0]}" if len(found) == 1 and found != [name] else ""

    def _scripts_of(self, runner: Runner) -> set[str] | None:
        """Give a runner's scripts, or None if the project has no file for them."""
        if runner not in self._scripts:
            texts = [text_of(self._root / each) for each in self._named(runner.patterns)]
            self._scripts[runner] = set().union(*map(runner.read, texts)) if texts else None
        return self._scripts[runner]

    def _named(self, patterns: tuple[str, ...]) -> list[str]:
        names = re.compile("|".join(map(translate, patterns)))
        return [each for each in self._files if names.match(each.rpartition("/")[2])]

    @cached_property
    def _files(self) -> list[str]:
        """The project's files or, without git, those at the top."""
        listing = ask_git(self._root, "ls-files", "-z", "-co", "--exclude-standard")
        return listing.split("\0") if listing else [each.name for each in self._root.iterdir()]

    @cached_property
    def _stems(self) -> set[str]:
        return {each.rpartition(".")[0] for each in self._files}

    @cached_property
    def _submodules(self) -> tuple[str, ...]:
        paths = re.findall(r"^\s*path *= *(.+)", text_of(self._root / ".gitmodules"), re.MULTILINE)
        return tuple(f"{each.strip()}/" for each in paths)

    @cached_property
    def _removed(self) -> set[str]:
        """Every file that was ever deleted or moved, and its folders. Read once for each HEAD."""
        known: dict[str | None, set[str]] = self._mnemo.cached(("removed paths", self._root), dict)
        head = ask_git(self._root, "rev-parse", "HEAD")
        if head not in known:
            options = ("-z", "--diff-filter=D", "--name-only", "--no-renames", "--format=")
            log = ask_git(self._root, "log", "--no-show-signature", *options) or ""
            gone = log + "\0" + (ask_git(self._root, "ls-files", "-z", "--deleted") or "")
            files = [PurePosixPath(each) for each in set(gone.split("\0"))]
            known.clear()
            known[head] = {str(each) for file in files for each in (file, *file.parents)}
        return known[head]
