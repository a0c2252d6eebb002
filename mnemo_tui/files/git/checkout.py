"""Questions to the user's own git."""

import os
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from mnemo_tui.core.model.project import normalise_remote

# Inside a git hook these point at the hook's repository, whatever folder we ask about.
_REPOSITORY_VARIABLES = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR")


def git_environment() -> dict[str, str]:
    inherited = {
        name: value for name, value in os.environ.items() if name not in _REPOSITORY_VARIABLES
    }
    return inherited | {"GIT_OPTIONAL_LOCKS": "0"}


def ask_git(folder: Path, *arguments: str) -> str | None:
    """What a read-only git command prints, or None if it fails or git is not installed."""
    output = git_output(folder, *arguments)
    return None if output is None else output.decode(errors="replace").strip()


def git_output(folder: Path, *arguments: str) -> bytes | None:
    """Like `ask_git`, for the content of a file, whose encoding is its own."""
    import subprocess

    try:
        result = subprocess.run(
            ["git", "-C", str(folder), *arguments],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            env=git_environment(),
            timeout=30,
            check=True,
        )
    except (OSError, subprocess.SubprocessError):
        return None
    return result.stdout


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
    def remote(self) -> str | None:
        lines = ask_git(self.root, "config", "--get-regexp", r"^remote\..*\.url$") or ""
        urls = dict(line.split(" ", 1) for line in lines.splitlines() if " " in line)
        url = urls.get("remote.origin.url") or next(iter(urls.values()), None)
        return normalise_remote(url) if url else None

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
