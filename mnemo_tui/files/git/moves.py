"""Telling what git did to a file from what a person did to it."""

import time
from dataclasses import dataclass
from itertools import pairwise, takewhile
from pathlib import Path
from typing import Self

from mnemo_tui.core.filesync.link import Position
from mnemo_tui.files.git.checkout import ask_git, find_checkout, git_output
from mnemo_tui.files.paths import modified_at
from mnemo_tui.files.text import decode

_UNDER_WAY = {
    "MERGE_HEAD": "a merge",
    "SQUASH_MSG": "a squash merge",
    "rebase-merge": "a rebase",
    "rebase-apply": "a rebase",
    "CHERRY_PICK_HEAD": "a cherry-pick",
    "REVERT_HEAD": "a revert",
    "index.lock": "a command that holds index.lock",
}
_REFLOG_DEPTH = 200
_HEAD_LAG_SECONDS = 0.4
_LONGEST_WRITE_SECONDS = 1


@dataclass(frozen=True)
class Move:
    """What a switch, stash, restore or reset put in a file. Any later change is an edit."""

    landed: str
    head: str = ""
    """The file as HEAD has it now, if it has changed since it landed."""


@dataclass(frozen=True)
class TrackedFile:
    """A file inside a work tree, whether or not it has been committed."""

    path: Path
    git_folder: Path

    @classmethod
    def find(cls, real_path: Path) -> Self | None:
        checkout = find_checkout(real_path.parent)
        return cls(real_path, checkout.git_folder) if checkout else None

    def operation_under_way(self) -> str | None:
        self._let_head_follow()
        names = (name for name in _UNDER_WAY if (self.git_folder / name).exists())
        return _UNDER_WAY.get(next(names, ""))

    def activity(self) -> tuple[int, ...]:
        """Make a mark that changes whenever the file, the index or HEAD is written."""
        ours = (self.git_folder / name for name in ("index", "HEAD", "logs/HEAD"))
        return tuple(map(modified_at, (self.path, *ours)))

    def position(self) -> Position | None:
        answer = self._ask("rev-parse", "HEAD", "--symbolic-full-name", "HEAD")
        if not answer:
            unborn = self._ask("symbolic-ref", "HEAD")
            return Position(unborn, "") if unborn else None
        commit, _, branch = answer.partition("\n")
        stashes = self._ask("rev-list", "--walk-reflogs", "refs/stash", "--") or ""
        return Position(commit if branch == "HEAD" else branch, commit, tuple(stashes.split()))

    def last_move(self, before: Position, now: Position, text: str) -> Move | None:
        """The switch, stash, restore or reset that changed the file since `before`, if any."""
        landing = self._switched_to(before, now) or self._reset_to(before, now)
        if landing := landing or self._stashed_from(before, now):
            return self._move_to(landing, text)
        if self._is_handwritten():
            return None
        present = self._present_blob()
        if present != self._blob("HEAD"):
            return Move(text) if present and self._was_restored(present) else None
        if not before.commit:
            return None
        if self._ask("rev-list", "-1", f"{before.commit}..HEAD", "--", self.path.name) == "":
            return Move(text)
        # A pull changes only a clean file: unless ours was committed, it was stashed or restored.
        return None if self._committed_since(before.commit) else self._move_to(before.commit, text)

    def was_pulled(self, before: Position, now: Position) -> bool:
        """Whether the file is as a pull, merge or revert has left it since `before`."""
        if before.commit == now.commit or self._present_blob() != self._blob("HEAD"):
            return False
        steps = self._steps_since(before.commit)
        return not steps or not all(step.startswith("commit:") for _, _, step in steps)

    def committed(self) -> str:
        """The file as HEAD has it."""
        return self._content(self._blob("HEAD"))

    def _reset_to(self, before: Position, now: Position) -> str | None:
        if now.commit == before.commit:
            return None
        for origin, at, step in self._steps_since(before.commit):
            is_reset = step.startswith(("reset:", "branch: Reset"))
            if is_reset and self._blob(at) != self._blob(origin):
                return at
        return None

    def _steps_since(self, commit: str) -> list[tuple[str, str, str]]:
        """Whence HEAD went, where to and why, since it was last at the commit. Latest first."""
        steps = ((origin, at, step) for (at, step), (origin, _) in pairwise(self._reflog()))
        return list(takewhile(lambda step: step[1] != commit, steps))

    def _switched_to(self, before: Position, now: Position) -> str | None:
        if now.branch == before.branch:
            return None
        renaming = f"Branch: renamed {before.branch} "
        # With the reflog switched off, a change of branch is taken for a switch.
        for at, step in self._reflog() or [(now.commit, "checkout:")]:
            if step.startswith(renaming):
                break
            if step.startswith("checkout:"):
                return at if self._blob(at) != self._blob(before.branch) else None
        return None

    def _stashed_from(self, before: Position, now: Position) -> str | None:
        new = (each for each in now.stashes if each not in before.stashes)
        return next(
            (f"{each}^" for each in new if self._blob(each) != self._blob(f"{each}^")), None
        )

    def _move_to(self, landing: str, text: str) -> Move:
        landed, head = self._blob(landing), self._blob("HEAD")
        if landed == head == self._present_blob():
            return Move(text)
        return Move(self._content(landed), self._content(head))

    def _is_handwritten(self) -> bool:
        """Tell whether something other than git wrote the file last.

        git makes a file anew, which touches its folder, and updates the index afterwards.
        """
        written = modified_at(self.path)
        in_place = written > modified_at(self.path.parent) + _LONGEST_WRITE_SECONDS * 1e9
        return in_place or written > modified_at(self.git_folder / "index")

    def _let_head_follow(self) -> None:
        """Wait a moment if git may be about to move HEAD.

        A pull looks like a restore until HEAD moves, a moment after the index is free.
        """
        lag = _HEAD_LAG_SECONDS - (time.time() - modified_at(self.git_folder / "index") / 1e9)
        is_fresh = 0 < lag <= _HEAD_LAG_SECONDS and not self._is_handwritten()
        if is_fresh and self._blob("") != self._blob("HEAD"):
            time.sleep(lag)

    def _was_restored(self, blob: str) -> bool:
        """Whether git had these bytes before the file did, in its index or in some commit."""
        if self._ask("cat-file", "-e", blob) is None:
            return False
        if blob == self._blob(""):
            loose = self._ask("rev-parse", "--git-path", f"objects/{blob[:2]}/{blob[2:]}") or ""
            return modified_at(self.path.parent / loose) < modified_at(self.path)
        search = ("log", "--branches", "--remotes", "--tags", "-1", f"--find-object={blob}")
        return bool(self._ask(*search, "--format=%H", "--", self.path.name))

    def _committed_since(self, commit: str) -> bool:
        for at, step in self._reflog():
            if at == commit:
                return False
            if step.startswith("commit"):
                break
        return True

    def _reflog(self) -> list[tuple[str, str]]:
        """Where HEAD went and why, latest first."""
        log = self._ask("log", "--walk-reflogs", f"-{_REFLOG_DEPTH}", "--format=%H %gs") or ""
        return [line.partition(" ")[::2] for line in log.splitlines()]

    def _blob(self, revision: str) -> str | None:
        """The file as a commit has it; with an empty revision, as the index has it."""
        return self._ask("rev-parse", "--verify", "--quiet", f"{revision}:./{self.path.name}")

    def _present_blob(self) -> str | None:
        return self._ask("hash-object", "--", self.path.name)

    def _content(self, blob: str | None) -> str:
        data = git_output(self.path.parent, "cat-file", "blob", blob) if blob else None
        return decode(data or b"", self.path, errors="replace").text

    def _ask(self, *arguments: str) -> str | None:
        return ask_git(self.path.parent, *arguments)
