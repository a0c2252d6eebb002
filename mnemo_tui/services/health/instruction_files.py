"""Which instruction files lint reads, and the checks on each."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from mnemo_tui.agents import catalog, loadout
from mnemo_tui.agents.base import SHARED_SKILLS
from mnemo_tui.core.errors import InvalidError, MnemoError
from mnemo_tui.core.filesync.document import handwritten
from mnemo_tui.core.health import file_checks, skill_checks
from mnemo_tui.core.health.findings import Check, Finding, Passage
from mnemo_tui.core.model.choices import GLOBAL
from mnemo_tui.files.git.checkout import find_checkout
from mnemo_tui.files.linked import real_path
from mnemo_tui.files.packaged import SKILL_FILE
from mnemo_tui.files.text import read_text
from mnemo_tui.formats import frontmatter, sample_keys
from mnemo_tui.services import filesync, projects
from mnemo_tui.services.context import Mnemo
from mnemo_tui.services.health.dead_references import Project, dead_imports

_PROSE = ("", ".md", ".mdc", ".txt")
# A skill in such a folder is broken on purpose.
_TEST_DATA = frozenset({"fixtures", "__fixtures__", "testdata", "test", "tests", "__tests__"})
# A file in such a folder speaks of another project, or of this one as it once was.
_NOT_OF_THIS_TREE = frozenset(
    {"fixtures", "__fixtures__", "testdata", "template", "templates", "archive", "archived"}
    | {"vendor", "third_party", "node_modules"}
)


class InstructionFile(NamedTuple):
    path: Path
    scope: str
    text: str
    """With blank lines in place of our block."""
    root: Path | None
    """The folder whose paths and scripts it speaks of. A user's own file has none."""
    is_linked: bool = False


def in_reach(mnemo: Mnemo, scopes: tuple[str, ...] | None) -> list[InstructionFile]:
    """The linked files of these scopes, and all that any agent loads here, except for plugins."""
    files = {
        real_path(path): InstructionFile(path, scope, text, projects.folder_of(mnemo, scope), True)
        for path, scope, text in filesync.handwritten(mnemo, scopes)
    }
    loaded = {
        each.path: each.kind
        for agent in catalog.AGENTS
        for each in loadout.files_of(agent, mnemo.cwd)
        if each.path and each.path.suffix in _PROSE and each.kind is not loadout.Kind.PLUGIN_SKILL
    }
    project = projects.current(mnemo)
    for path in sorted(loaded, key=Path.is_symlink):
        is_notes = loaded[path] is loadout.Kind.AUTO_MEMORY
        is_projects = is_notes or (path.is_relative_to(mnemo.root) and not is_users(path))
        scope, root = (project, mnemo.root) if project and is_projects else (GLOBAL, None)
        if real_path(path) not in files and (scopes is None or scope in scopes):
            with suppress(OSError, InvalidError):
                files[real_path(path)] = InstructionFile(path, scope, _own_text(path), root)
    return list(files.values())


def named(mnemo: Mnemo, paths: Iterable[Path]) -> list[InstructionFile]:
    """These files, each once. One that cannot be read raises."""
    files: dict[Path, InstructionFile] = {}
    for path in (real_path((mnemo.cwd / each).parent) / each.name for each in paths):
        text, checkout = _own_text(path), find_checkout(path.parent)
        outside_git = mnemo.cwd if path.is_relative_to(mnemo.cwd) else path.parent
        root = None if is_users(path) else checkout.root if checkout else outside_git
        scope = (root and projects.current(mnemo.at(root))) or GLOBAL
        files.setdefault(real_path(path), InstructionFile(path, scope, text, root))
    return list(files.values())


def check(mnemo: Mnemo, files: Sequence[InstructionFile]) -> list[Finding]:
    """Check the files for everything but contradictions and duplicates."""
    trees = {each.root: Project(mnemo, each.root) for each in files if each.root}
    return [found for file in files for found in _check(file, trees.get(file.root or Path()))]


def rules_in(files: Iterable[InstructionFile]) -> list[Passage]:
    """List the rules in the files that are not skills.

    A skill holds the steps of one task, which are no rivals of any standing rule.
    """
    return [
        passage
        for file in files
        if file.path.name != SKILL_FILE
        for passage in file_checks.passages_of(
            file.path, file.scope, frontmatter.split(file.text)[1]
        )
    ]


def is_users(path: Path) -> bool:
    """Whether the file is the user's own, and so holds in every project."""
    folders = (Path.home() / SHARED_SKILLS, *(each.folder for each in catalog.AGENTS))
    return any(map(path.is_relative_to, folders))


def _own_text(path: Path) -> str:
    text = read_text(path)
    with suppress(MnemoError):  # broken markers are for sync to report
        return handwritten(text)
    return text


def _check(file: InstructionFile, project: Project | None) -> Iterator[Finding]:
    path, scope, text = file.path, file.scope, file.text
    yield from file_checks.check_secrets(path, scope, sample_keys.blanked(text))
    folders = path.parent.parts[len(file.root.parts) :] if file.root else ()
    if file.root and path.is_relative_to(file.root) and _NOT_OF_THIS_TREE.intersection(folders):
        project = None
    faults = {Check.DEAD_PATH: list(project.dead_paths(path, text)) if project else []}
    if path.name == SKILL_FILE:
        is_alone = (path.parent / ".git").exists() or path.parent.name in ("skill", "skills")
        folder = None if is_alone else path.parent.name
        if _TEST_DATA.isdisjoint(folders[:-1]):
            faults[Check.SKILL_FORMAT] = list(skill_checks.faults(text, folder))
    else:
        if path.suffix != ".mdc":  # Only Cursor reads these, and it has no known limit.
            yield from file_checks.check_size(path, scope, path.stat().st_size)
        faults[Check.DEAD_PATH] += dead_imports(path, text)
        faults[Check.DEAD_COMMAND] = list(project.dead_scripts(text)) if project else []
    for kind, found in faults.items():
        yield from file_checks.findings_at(kind, path, scope, text, found)
