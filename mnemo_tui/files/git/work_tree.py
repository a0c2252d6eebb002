"""Finding paths and symbols in a project's files. This may read the whole tree."""

import os
import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from mnemo_tui.core.freshness.anchor import Evidence, StoredAnchor
from mnemo_tui.files.git.checkout import ask_git

# Prose keeps a name long after the code has dropped it, and instruction files quote memories.
_PROSE = (".md", ".mdc", ".mdx", ".markdown", ".rst", ".adoc", ".lock", "-lock.json", "-lock.yaml")
_COMMENT = re.compile(r"\s*(?://|/\*|\* |#[ \t]|-- |<!--)")
_DEFINES = (
    r"\b(?:def|class|fn|func(?: \([^)]*\))?|function|struct|enum|trait|type|interface|record"
    r"|object|const|let|var|val|static|define) +"
)
_LIST_FILES = ("ls-files", "--cached", "--others", "--exclude-standard")
_LONGEST_LEAD = 400
_PER_CALL = 200


class Mention(NamedTuple):
    file: str
    defines: bool


@dataclass(frozen=True)
class WorkTree:
    """A project's files as they are now or, with `commit`, as that commit has them."""

    root: Path
    commit: str | None = None

    def find_path(self, spelling: str, package: str | None = None) -> list[str]:
        """Find what a spelling means: from the package, from the root, or else from any folder."""
        path = relative_path(self.root, spelling)
        if not path:
            return []
        for exact in filter(None, (package and f"{package}/{path}", path)):
            if self.has(exact):
                return [exact]
        # A lone word such as `test` is a folder somewhere in any large tree.
        is_telling = "/" in spelling or "." in path
        named = self._by_name.get(path.rpartition("/")[2], ()) if is_telling else ()
        found = sorted(each for each in named if each.endswith(f"/{path}") and self.has(each))
        return [each for each in found if each.startswith(f"{package}/")] or found

    def has(self, path: str) -> bool:
        if self.commit:
            return path in self._by_name.get(path.rpartition("/")[2], ())
        return os.path.lexists(self.root / path)

    def ignored(self, paths: Collection[str]) -> set[str]:
        """Find those that git ignores: a build makes them, and they come and go."""
        # With a slash, a pattern for folders matches one that does not exist.
        asked = [spelled for path in paths for spelled in (path, f"{path}/")]
        answers = (ask_git(self.root, "check-ignore", "--", *each) for each in _batches(asked))
        return {line.rstrip("/") for answer in answers for line in (answer or "").splitlines()}

    def find_symbols(self, symbols: Collection[str]) -> dict[str, list[Mention]]:
        """Find the files whose code holds each symbol. Those that define it come first."""
        found: dict[str, dict[str, bool]] = defaultdict(dict)
        for batch in _batches(symbols):
            wanted = re.compile(rf"({_DEFINES})?{_whole_word(batch)}")
            for file, line in self._grep(batch):
                for each in () if _COMMENT.match(line) else wanted.finditer(line):
                    found[each[2]][file] = found[each[2]].get(file, False) or bool(each[1])
        return {
            symbol: sorted(map(Mention._make, files.items()), key=lambda each: not each.defines)
            for symbol, files in found.items()
        }

    def _grep(self, symbols: list[str]) -> Iterator[tuple[str, str]]:
        where = [self.commit] if self.commit else []
        # git tries fixed strings one by one, which takes ten times as long as one pattern.
        pattern = "|".join(re.sub(r"[^\w-]", ".", symbol) for symbol in symbols)
        skipped = [f":!*{ending}" for ending in _PROSE]
        options = ["-I", "-z", "-w", "-E", "--no-color", "--no-line-number", "--no-column"]
        options += [] if self.commit else ["--untracked"]
        lines = ask_git(self.root, "grep", *options, f"-e{pattern}", *where, "--", *skipped) or ""
        for line in lines.split("\n"):
            file, _, text = line.partition("\0")
            yield file.removeprefix(f"{self.commit}:"), text

    @cached_property
    def _by_name(self) -> dict[str, set[str]]:
        """Every file and folder, under its last part."""
        listing = ("ls-tree", "-r", "--name-only", self.commit) if self.commit else _LIST_FILES
        found: dict[str, set[str]] = defaultdict(set)
        for path in (ask_git(self.root, listing[0], "-z", *listing[1:]) or "").split("\0"):
            while path and path not in (named := found[path.rpartition("/")[2]]):
                named.add(path)
                path = path.rpartition("/")[0]
        return found


def relative_path(root: Path, spelling: str) -> str | None:
    """Spell a path from the root, or give None for one that leads out of it."""
    path = PurePosixPath(spelling.replace("\\", "/"))
    if path.is_relative_to(root.as_posix()):
        path = path.relative_to(root.as_posix())
    leaves = path.is_absolute() or ".." in path.parts or str(path)[1:2] == ":"
    return None if leaves or path.parts[:1] in ((), (".git",)) else str(path)


def holds_symbol(file: Path, anchor: StoredAnchor) -> bool:
    """Whether one file's code holds an anchor's symbol. This reads no other file."""
    if file.name.endswith(_PROSE) or not os.path.isfile(file):  # noqa: PTH113 (never raises)
        return False
    try:
        data = file.read_bytes()
    except OSError:
        return True  # A file that cannot be read says nothing against the symbol.
    symbol = anchor.value.encode()
    start = data.find(symbol)
    while start >= 0:
        end = start + len(symbol)
        lead = data[max(0, start - _LONGEST_LEAD) : start].rpartition(b"\n")[2]
        before = lead.decode(errors="replace")
        is_whole = not re.search(rb"\w", lead[-1:] + data[end : end + 1])
        counts = anchor.evidence is not Evidence.DEFINITION or re.search(f"{_DEFINES}$", before)
        if is_whole and counts and not _COMMENT.match(before):
            return True
        start = data.find(symbol, end)
    return False


def _whole_word(symbols: Iterable[str]) -> str:
    return rf"(?<![A-Za-z0-9_])({'|'.join(map(re.escape, symbols))})(?![A-Za-z0-9_])"


def _batches(values: Iterable[str]) -> Iterator[list[str]]:
    ordered = sorted(values, key=lambda each: (-len(each), each))
    return (ordered[start : start + _PER_CALL] for start in range(0, len(ordered), _PER_CALL))
