"""Which of the things that some texts name are really in a project."""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property
from pathlib import Path

from mnemo_tui.core.errors import MnemoError
from mnemo_tui.core.freshness import candidates
from mnemo_tui.core.freshness.anchor import Evidence, StoredAnchor
from mnemo_tui.core.freshness.unwanted import is_unwanted
from mnemo_tui.core.health import calibration
from mnemo_tui.core.model.source import AnchorKind
from mnemo_tui.files.git.work_tree import Mention, WorkTree, relative_path
from mnemo_tui.files.text import read_text
from mnemo_tui.formats import manifests
from mnemo_tui.formats.scripts import RUNNERS, Runner

_MOST_WITNESSES = 20
_MOST_HOLDERS = 100
_WILDCARD = re.compile(r"[*?]")


class Lookup:
    """Finds what texts name in a work tree.

    It serves a batch of texts, so that the tree is searched once for all of them.
    """

    def __init__(self, tree: WorkTree, texts: Iterable[str]) -> None:
        self.tree = tree
        self._texts = list(texts)
        self._versions: dict[str, dict[str, str]] = {}

    def paths(self, spellings: Iterable[str], package: str | None) -> Iterator[StoredAnchor]:
        for spelling in spellings:
            folder, glob = _split_glob(spelling)
            found = self.tree.find_path(folder, package)[:_MOST_WITNESSES]
            if found:
                value = (
                    found[0] if len(found) == 1 else f"**/{relative_path(self.tree.root, folder)}"
                )
                yield StoredAnchor(AnchorKind.PATH, value + glob, spelling, tuple(found))

    def symbols(self, text: str) -> Iterator[StoredAnchor]:
        """Find the text's symbols. A doubtful one counts only if the code defines it."""
        for name in (
            *candidates.symbols(text),
            *filter(self.defines, candidates.doubtful_symbols(text)),
        ):
            by_definition = candidates.is_plain_word(name) and self.defines(name)
            mentions = self._mentions.get(name, ())
            if files := tuple(each.file for each in mentions if each.defines or not by_definition):
                # Any file of the many may keep it, and no quick check can read them all.
                witnesses = files if len(files) <= _MOST_HOLDERS else ()
                evidence = Evidence.DEFINITION if by_definition else Evidence.MENTION
                yield StoredAnchor(AnchorKind.SYMBOL, name, name, witnesses, evidence=evidence)

    def dependencies(
        self, text: str, package: str | None, *, is_history: bool
    ) -> Iterator[StoredAnchor]:
        """Find the dependencies that a text names and a manifest declares.

        History, and "never React 17", name on purpose a version that the manifest rules out.
        """
        for folder in dict.fromkeys((package or "", "")):
            for file in (Path(folder, name).as_posix() for name in manifests.READERS):
                versions = self._declared(file)
                claims = calibration.claimed_versions(text, versions)
                for name in (*claims, *candidates.dependencies(text, versions)):
                    is_meant = is_history or is_unwanted(text.lower(), name)
                    has_version = name in claims and (claims[name] or not is_meant)
                    evidence = Evidence.VERSION if has_version else Evidence.MENTION
                    yield StoredAnchor(AnchorKind.SYMBOL, name, name, (file,), evidence=evidence)

    def scripts(self, text: str, package: str | None) -> Iterator[StoredAnchor]:
        """Find the commands in plain words, such as "make seed", that the project defines."""
        for command, runner, name in candidates.scripts(text):
            folders = (self.tree.root / each for each in {package or "", ""})
            if any(name in _scripts_in(each, RUNNERS[runner]) for each in folders):
                yield StoredAnchor(AnchorKind.COMMAND, command, command)

    def defines(self, symbol: str) -> bool:
        return any(each.defines for each in self._mentions.get(symbol, ()))

    @cached_property
    def _mentions(self) -> dict[str, list[Mention]]:
        finders = (candidates.symbols, candidates.doubtful_symbols)
        return self.tree.find_symbols(
            {name for text in self._texts for find in finders for name in find(text)}
        )

    def _declared(self, file: str) -> dict[str, str]:
        if file not in self._versions:
            self._versions[file] = versions_in(self.tree.root / file) or {}
        return self._versions[file]


def versions_in(manifest: Path) -> dict[str, str] | None:
    """Read the versions that a manifest allows, or None if it cannot be read."""
    try:
        return manifests.read_manifest(manifest).versions
    except (MnemoError, OSError):
        return None


def _scripts_in(folder: Path, runner: Runner) -> set[str]:
    try:
        return runner.read(read_text(folder / runner.file))
    except (MnemoError, OSError):
        return set()


def _split_glob(spelling: str) -> tuple[str, str]:
    """Cut `src/**/*.ts` into the folder that must exist and the pattern below it."""
    wildcard = _WILDCARD.search(spelling)
    if wildcard is None:
        return spelling, ""
    folder = spelling[: wildcard.start()].rpartition("/")[0]
    return folder, spelling[len(folder) :]
