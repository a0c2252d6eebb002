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
        if (self.root / ".git").is_dir():
            return self.root
        common = (self.root / (ask_git(self.root, "rev-parse", "--git-common-dir") or "")).resolve()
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
    def remotes(self) -> dict[str, str]:
        """The address of each remote, by name. The file is read even if git refuses the rest."""
        lines = self._configured_remotes
        if lines is None:
            file = str(self.git_folder / "config")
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

    def head(self) -> tuple[str | None, str | None]:
        """Ask for the branch and the commit that are checked out at this moment."""
        answer = ask_git(self.root, "rev-parse", "HEAD", "--abbrev-ref", "HEAD")
        if answer is None:
            return ask_git(self.root, "symbolic-ref", "--short", "HEAD"), None
        commit, _, branch = answer.partition("\n")
        return None if branch == "HEAD" else branch, commit

    @cached_property
    def root_commit(self) -> str | None:
        return ask_git(self.root, "rev-list", "--max-parents=0", "--first-parent", "HEAD") or None

    @property
    def branch(self) -> str | None:
        """The branch checked out now, if any. Hooks ask on every event, so git is not started."""
        try:
            folder = self.root / ".git"
            if folder.is_file():
                folder = (
                    self.root / os.fsdecode(folder.read_bytes()).removeprefix("gitdir:").strip()
                )
            head = (folder / "HEAD").read_text(encoding="utf-8", errors="replace").strip()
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
