"""Questions to the user's own git."""

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from mnemo_tui.core.model.project import normalise_remote
from mnemo_tui.files.text import read_text

if TYPE_CHECKING:
    from subprocess import CompletedProcess

# Inside a git hook these point at the hook's repository, whatever folder we ask about.
_REPOSITORY_VARIABLES = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR")
# Every repository has the second, so an answer also shows that git accepts it.
_REMOTES_AND_FORMAT = r"^(remote\..*\.url|core\.repositoryformatversion)$"
_LARGE_INDEX_BYTES = 500_000


def git_environment() -> dict[str, str]:
    inherited = {
        name: value for name, value in os.environ.items() if name not in _REPOSITORY_VARIABLES
    }
    return inherited | {"GIT_OPTIONAL_LOCKS": "0"}


def ask_git(folder: Path, *arguments: str, seconds: float = 30) -> str | None:
    """What a read-only git command prints, or None if it fails or git is not installed."""
    output = git_output(folder, *arguments, seconds=seconds)
    return None if output is None else output.decode(errors="replace").strip()


def git_output(folder: Path, *arguments: str, seconds: float = 30) -> bytes | None:
    """Like `ask_git`, for the content of a file, whose encoding is its own."""
    result = _run(folder, arguments, seconds)
    return result.stdout if result and result.returncode == 0 else None


def _run(
    folder: Path, arguments: Sequence[str], seconds: float
) -> "CompletedProcess[bytes] | None":
    import subprocess

    try:
        return subprocess.run(
            ["git", "-C", str(folder), "-c", "core.quotePath=false", *arguments],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            env=git_environment(),
            timeout=seconds,
        )
    except (OSError, ValueError, subprocess.SubprocessError):
        return None


@dataclass(frozen=True)
class Checkout:
    """One work tree. git is asked only for what a caller needs, and once."""

    root: Path
    _held: set[str] = field(default_factory=set, init=False, compare=False)

    @cached_property
    def main_folder(self) -> Path:
        """The folder that all worktrees of the repository share."""
        if self.git_folder == self.root / ".git":
            return self.root
        common = self._common_folder.resolve()
        if common.name == ".git":
            return common.parent
        return common if common.suffix == ".git" else self.root

    @cached_property
    def git_folder(self) -> Path:
        """Where git keeps this work tree's HEAD and index."""
        entry = self.root / ".git"
        if not entry.is_file():
            return entry
        return self.root / read_text(entry, errors="replace").removeprefix("gitdir:").strip()

    @cached_property
    def _common_folder(self) -> Path:
        pointer = self.git_folder / "commondir"
        return self.git_folder / (
            read_text(pointer, "replace").strip() if pointer.is_file() else ""
        )

    def settings_stamp(self) -> str | None:
        """Make a mark that changes with the remotes, the owner, or a new repository here."""
        try:
            found = (self._common_folder / "config").stat()
        except OSError:
            return None
        return f"{found.st_ino} {found.st_ctime_ns} {found.st_mtime_ns} {found.st_size}"

    @property
    def knows_remotes(self) -> bool:
        return "remotes" in vars(self)

    def assume(self, remotes: dict[str, str], root_commit: str | None) -> None:
        """Take what git said earlier under the same stamp, instead of asking again."""
        vars(self).update(remotes=remotes, is_refused=False)
        if root_commit:
            vars(self).update(root_commit=root_commit)

    @cached_property
    def remotes(self) -> dict[str, str]:
        """The address of each remote, by name. The file is read even if git refuses the rest."""
        lines = self._configured_remotes
        if lines is None:
            file = str(self._common_folder / "config")
            lines = ask_git(
                self.root, "config", "--file", file, "--get-regexp", _REMOTES_AND_FORMAT
            )
        found = re.findall(r"^remote\.(.+?)\.url (.+)$", lines or "", re.MULTILINE)
        return {name: normalise_remote(url) for name, url in found}

    @property
    def remote(self) -> str | None:
        return self.remotes.get("origin") or next(iter(self.remotes.values()), None)

    @cached_property
    def is_refused(self) -> bool:
        """Whether git refuses the checkout as another user's, as it does in many containers."""
        # Where git reads the repository's settings, it has accepted the repository.
        if self._configured_remotes is not None:
            return False
        result = _run(self.root, ["rev-parse", "--git-dir"], seconds=30)
        return result is not None and b"safe.directory" in result.stderr

    @cached_property
    def _configured_remotes(self) -> str | None:
        return ask_git(
            self.root, "config", "--local", "--includes", "--get-regexp", _REMOTES_AND_FORMAT
        )

    @cached_property
    def superproject(self) -> "Checkout | None":
        """The work tree that has this one as a submodule."""
        outer = find_checkout(self.root.parent) if self.root.name else None
        if outer is None or not (listing := outer.root / ".gitmodules").is_file():
            return None
        own = f"path={self.root.relative_to(outer.root).as_posix()}".replace(" ", "")
        return outer if own in read_text(listing, "replace").replace(" ", "").split() else None

    @property
    def is_large(self) -> bool:
        """Whether it has thousands of files, going by the size of git's index."""
        index = self.git_folder / "index"
        return index.is_file() and index.stat().st_size > _LARGE_INDEX_BYTES

    def head_commit(self) -> str | None:
        """Ask for the commit that is checked out at this moment."""
        return ask_git(self.root, "rev-parse", "--verify", "--quiet", "HEAD")

    @cached_property
    def root_commit(self) -> str | None:
        return ask_git(self.root, "rev-list", "--max-parents=0", "--first-parent", "HEAD") or None

    @property
    def branch(self) -> str | None:
        """The branch checked out now, if any. Hooks ask on every event, so git is not started."""
        try:
            head = read_text(self.git_folder / "HEAD", errors="replace").strip()
        except OSError:
            return None
        name = head.partition("ref: refs/heads/")[2]
        if name == ".invalid":  # The repository keeps its references in a table.
            return ask_git(self.root, "branch", "--show-current") or None
        return name or None

    def holds_commit(self, commit: str) -> bool:
        if (
            commit not in self._held
            and ask_git(self.root, "cat-file", "-e", "--", commit) is not None
        ):
            self._held.add(commit)
        return commit in self._held


def find_checkout(folder: Path) -> Checkout | None:
    resolved = folder.resolve()
    roots = (each for each in (resolved, *resolved.parents) if os.path.lexists(each / ".git"))
    return next(map(Checkout, roots), None)
