"""The remote's files at one commit. Only the folders that a sync asks about are listed."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Self, TypeVar

from mnemo_tui.core.display import one_line
from mnemo_tui.core.errors import InvalidError, RefusedError
from mnemo_tui.core.remote.privacy import Item
from mnemo_tui.files.git.clone import Blob, Clone, Tip
from mnemo_tui.formats import remote_layout as layout
from mnemo_tui.formats.remote_layout import Name, Role

T = TypeVar("T")

_MADE_BY_HOSTS = re.compile(r"(?:README|LICENSE|\.gitignore|\.gitattributes)(?:\.\w+)?", re.I)


@dataclass
class Snapshot:
    clone: Clone
    tip: Tip
    has_version: bool = False
    skipped: dict[str, str] = field(default_factory=dict)
    """The paths found unusable so far, each with its reason."""
    _files: dict[Item, dict[Name, Blob]] = field(default_factory=dict)
    _listed: set[str] = field(default_factory=set)

    @classmethod
    def open(cls, clone: Clone, tip: Tip) -> Self:
        """Open the remote's files at a tip, refusing a layout that this version cannot read."""
        found = clone.files(tip.commit, [layout.VERSION_PATH]) if tip.commit else {}
        if blob := found.get(layout.VERSION_PATH):
            layout.check_version(clone.read([blob])[0] if blob.size <= layout.MAX_BYTES else b"")
        return cls(clone, tip, has_version=bool(blob))

    def load(self, items: Iterable[Item]) -> None:
        """List the files of these items. Call it before asking about them."""
        folders = set(map(layout.folder_of, items)) - self._listed
        self._listed |= folders
        if folders and self.tip.commit:
            for path, blob in self.clone.files(self.tip.commit, folders).items():
                if name := layout.parse_path(path):
                    self._files.setdefault(name.item, {})[name] = blob

    def names(self, item: Item) -> list[Name]:
        return list(self._files.get(item, ()))

    def holds(self, name: Name) -> bool:
        return name in self._files.get(name.item, ())

    def revisions(self, item: Item, role: Role) -> set[str]:
        return {name.revision for name in self.names(item) if name.role is role}

    def is_forgotten(self, item: Item) -> bool:
        return self.holds(Name(item, Role.FORGOTTEN))

    def read(self, names: Iterable[Name], parse: Callable[[Name, bytes], T]) -> dict[Name, T]:
        """Read and parse the named files.

        A file that cannot be used is skipped, and the rest go on.
        """
        blobs = {name: self._files[name.item][name] for name in names}
        for name in [name for name, blob in blobs.items() if blob.size > layout.MAX_BYTES]:
            self.skip(name, f"it is too large ({blobs.pop(name).size:,} bytes)")
        parsed = {}
        for name, data in zip(blobs, self.clone.read(list(blobs.values())), strict=True):
            try:
                parsed[name] = parse(name, data)
            except (InvalidError, RefusedError) as error:
                self.skip(name, str(error))
        return parsed

    def skip(self, name: Name, reason: str) -> None:
        self.skipped[name.path] = one_line(reason, 200)

    def paths(self) -> list[str]:
        """Every file in the repository, ours or not."""
        return list(self.clone.files(self.tip.commit)) if self.tip.commit else []

    def other_files(self) -> list[str]:
        """Signs that the repository is used for something else as well."""
        others = (path for path in self.paths() if not path.startswith(f"{layout.ROOT}/"))
        return [path for path in others if not _MADE_BY_HOSTS.fullmatch(path)]
