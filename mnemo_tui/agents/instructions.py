"""Which instruction files an agent loads, and which of them can take our block."""

from collections.abc import Collection
from pathlib import Path

from mnemo_tui.agents.at_imports import imported_by, text_of
from mnemo_tui.agents.base import Agent
from mnemo_tui.agents.catalog import AGENTS, user_instruction_files
from mnemo_tui.core.sessions.context_block import without_injected
from mnemo_tui.files.git.checkout import find_checkout


def user_file(agent: Agent, planned: Collection[Path] = ()) -> Path | None:
    """The user-level file that the agent loads. Files in `planned` count as existing."""
    return next((each for each in agent.user_instructions if is_found(agent, each, planned)), None)


def project_files(agent: Agent, cwd: Path, planned: Collection[Path] = ()) -> list[Path]:
    """List the project's files that the agent loads, outermost first.

    Files in `planned` count as existing.
    """
    folders = folders_read(agent, cwd)
    if agent.chooses_in_each_folder:
        return [path for each in folders for path in files_in(agent, [each], planned)]
    return files_in(agent, folders, planned)


def files_in(agent: Agent, folders: list[Path], planned: Collection[Path] = ()) -> list[Path]:
    """The files of the agent's first group that these folders hold any of."""
    users_own = agent.user_instructions
    for names in agent.project_instructions_at(folders[-1]):
        found = [
            path
            for folder in folders
            for path in map(folder.joinpath, names)
            if is_found(agent, path, planned) and path not in users_own
        ]
        if found:
            return found
    return []


def is_found(agent: Agent, path: Path, planned: Collection[Path] = ()) -> bool:
    """Tell whether the agent finds an instruction file. Files in `planned` count as found."""
    if path.is_file() and agent.overlooks_if_blank(path) and not text_of(path).strip():
        return path in planned
    return path in planned or path.is_file()


def user_target(agent: Agent, planned: Collection[Path]) -> Path | None:
    """Where the block goes. A file that is loaded already is never hidden behind a new one."""
    creatable = (
        each for each in agent.user_instructions if each.name not in agent.overriding_instructions
    )
    if loaded := user_file(agent, planned):
        return shared_through(agent, loaded, None)
    return next(creatable, None)


def project_target(agent: Agent, root: Path, planned: Collection[Path]) -> Path | None:
    """Where the block goes, or None if only a file that hides another could take it."""
    candidates = _block_places(agent, root)
    loaded = project_files(agent, root, planned)
    if existing := next((each for each in candidates if each in loaded), None):
        return needlessly_hidden(agent, existing, root) or shared_through(agent, existing, root)
    return next(
        (
            each
            for each in candidates
            if each.name not in agent.overriding_instructions
            and each in project_files(agent, root, [*planned, each])
            and not _would_hide(each, root, planned)
        ),
        None,
    )


def needlessly_hidden(agent: Agent, path: Path, root: Path) -> Path | None:
    """Find the file that a project's file hides from the agent, though it holds only our block.

    It counts only if it could take the block for every agent that reads `path`.
    """
    loaded = files_in(agent, [root])
    if loaded != [path] or not path.is_file() or _has_own_text(path):
        return None
    readers = [places for each in AGENTS if path in (places := _block_places(each, root))]
    hidden = (each for each in _block_places(agent, root) if _has_own_text(each))
    return next((each for each in hidden if all(each in places for places in readers)), None)


def _block_places(agent: Agent, root: Path) -> list[Path]:
    names = (name for tier in agent.project_instructions_at(root) for name in tier)
    return [root / name for name in names if name not in agent.unshared_instructions]


def shared_through(agent: Agent, path: Path, root: Path | None) -> Path:
    """Give the file that takes the block for this one.

    Where a file imports another agent's, as with `@AGENTS.md`, one block there serves both.
    """
    anyones = user_instruction_files()
    if root:
        anyones = [place for each in AGENTS for place in _block_places(each, root)]
    shared = [each.target for each in imported_by(agent, path) if each.target in anyones]
    return shared[-1] if shared else path


def _would_hide(new: Path, root: Path, planned: Collection[Path]) -> bool:
    """Tell whether a new file would hide one with text of its own from any agent.

    Every agent counts, since a project's files also reach teammates who use other ones.
    """
    return any(
        _has_own_text(path)
        for agent in AGENTS
        for path in set(project_files(agent, root, planned))
        - set(project_files(agent, root, [*planned, new]))
    )


def has_block(path: Path) -> bool:
    from mnemo_tui.core.filesync.document import BEGIN

    return BEGIN in text_of(path)


def _has_own_text(path: Path) -> bool:
    """Tell whether a file holds more than our block, which a new file would have as well."""
    return bool(without_injected(text_of(path)))


def folders_read(agent: Agent, cwd: Path) -> list[Path]:
    """The folders whose instruction files an agent started in `cwd` reads, outermost first."""
    cwd = cwd.resolve()
    return [*reversed(cwd.parents), cwd] if agent.reads_above_project else folders_down_to(cwd)


def folders_down_to(cwd: Path) -> list[Path]:
    """List the folders from the repository's root to `cwd`, or outside a repository only `cwd`."""
    cwd = cwd.resolve()
    folders, checkout = [*reversed(cwd.parents), cwd], find_checkout(cwd)
    return folders[folders.index(checkout.root if checkout else cwd) :]
