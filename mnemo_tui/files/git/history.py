"""Asking git's history what became of a path or a symbol. This never reads the whole tree."""

import os
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import datetime
from functools import cached_property
from pathlib import Path

from mnemo_tui.core.freshness.anchor import Departure, StoredAnchor
from mnemo_tui.files.git.checkout import Checkout, ask_git
from mnemo_tui.files.git.work_tree import holds_symbol
from mnemo_tui.files.paths import modified_at

_MOST_MOVES = 8


class History:
    """Asks git what became of paths and symbols.

    Once its seconds are spent, git is asked no more, and the answers say only "gone".
    """

    def __init__(self, root: Path, seconds: float) -> None:
        self._root = root
        self._seconds = seconds
        self.was_asked = False
        self._renames: dict[str | None, dict[str, str]] = {}

    @property
    def is_out_of_time(self) -> bool:
        return self._seconds <= 0

    def stamp(self, witnesses: Sequence[str]) -> str:
        """Make a mark that changes when HEAD moves, or when the witnesses or their folders do."""
        git = Checkout(self._root).git_folder
        near = (
            each for path in witnesses for each in (self._root / path, (self._root / path).parent)
        )
        return str(hash(tuple(map(modified_at, (git / "HEAD", git / "logs/HEAD", *near)))))

    def commit_at(self, moment: datetime) -> str | None:
        """Find the commit that was checked out at a time, as far as the reflog goes back."""
        return self._ask("rev-parse", "--verify", "-q", f"HEAD@{{{moment:%Y-%m-%d %H:%M:%S %z}}}")

    def of_path(self, path: str, since: str | None) -> Departure:
        """Follow a file or folder that is missing through the renames since a commit."""
        first_commit, present = None, path
        for step in range(_MOST_MOVES):
            is_in_head = self._ask("cat-file", "-e", f"HEAD:{present}") is not None
            commit = None if is_in_head else self._last_commit(since, "--", present)
            if not (is_in_head or commit or step):
                return Departure(was_here=self.is_out_of_time)
            first_commit = first_commit or commit
            moved = (is_in_head or commit) and _target(present, self._renamed_by(commit))
            if not moved:
                break
            if os.path.lexists(self._root / moved):
                return Departure(moved, first_commit)
            present = moved
        return Departure(commit=first_commit)

    def of_symbol(self, anchor: StoredAnchor) -> Departure:
        """Look for a symbol that left its files: in what commits changed, and beside them."""
        symbol, witnesses, since = anchor.value, anchor.witnesses, anchor.seen_at
        changed = since and self._ask(
            "diff-tree", "-r", "--name-only", f"-S{symbol}", since, "HEAD"
        )
        for file in (*(changed or "").splitlines(), *self._edited_beside(witnesses)):
            if holds_symbol(self._root / file, anchor):
                return Departure(file)
        if commit := self._last_commit(since, f"-S{symbol}", "--", *witnesses):
            return Departure(commit=commit)
        in_head = self._ask("grep", "-qwF", f"-e{symbol}", "HEAD", "--", *witnesses) is not None
        return Departure(was_here=in_head or self.is_out_of_time)

    @cached_property
    def other_work_trees(self) -> list[Path]:
        lines = (self._ask("worktree", "list", "--porcelain") or "").splitlines()
        roots = (
            Path(each.removeprefix("worktree ")) for each in lines if each.startswith("worktree ")
        )
        return [each for each in roots if each != self._root]

    def _last_commit(self, since: str | None, *limits: str) -> str | None:
        commits = f"{since}..HEAD" if since else "HEAD"
        return (
            self._ask("log", "-1", "--no-show-signature", "--format=%h", commits, *limits) or None
        )

    def _renamed_by(self, commit: str | None) -> dict[str, str]:
        """The renames of a commit or, with none, those that are staged."""
        if commit not in self._renames:
            sides = (
                ("diff-tree", f"{commit}^", commit)
                if commit
                else ("diff-index", "--cached", "HEAD")
            )
            listing = self._ask(*sides, "-r", "-z", "-M", "--diff-filter=R", "--name-status")
            parts = (listing or "").split("\0")
            self._renames[commit] = dict(zip(parts[1::3], parts[2::3], strict=False))
        return self._renames[commit]

    def _edited_beside(self, witnesses: Sequence[str]) -> Iterator[str]:
        last_commit = modified_at(Checkout(self._root).git_folder / "logs/HEAD")
        for folder in {(self._root / path).parent for path in witnesses}:
            edited = (each for each in folder.glob("*") if modified_at(each) >= last_commit)
            yield from (each.relative_to(self._root).as_posix() for each in edited)

    def _ask(self, *arguments: str) -> str | None:
        if self.is_out_of_time:
            return None
        self.was_asked, began = True, time.monotonic()
        answer = ask_git(self._root, "--literal-pathspecs", *arguments, seconds=self._seconds)
        self._seconds -= time.monotonic() - began
        return answer


def _target(path: str, renames: dict[str, str]) -> str | None:
    """Find where a file went, or where most of a folder's renamed files did."""
    inside = {
        old.removeprefix(path): new for old, new in renames.items() if old.startswith(f"{path}/")
    }
    folders = Counter(new.removesuffix(rest) for rest, new in inside.items() if new.endswith(rest))
    [(folder, count)] = folders.most_common(1) or [("", 0)]
    return renames.get(path) or (folder if 2 * count > len(inside) else None)
