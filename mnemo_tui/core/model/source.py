"""Where a memory came from, and what it is about."""

from collections.abc import Iterable
from dataclasses import dataclass, fields
from enum import StrEnum
from typing import NamedTuple, Self


@dataclass(frozen=True, kw_only=True)
class Source:
    """Where a memory was written. Whatever is not known is None."""

    project: str | None = None
    """Known for a global memory too."""
    folder: str | None = None
    """The project's folder. With no project, the folder that the memory is kept to."""
    branch: str | None = None
    commit: str | None = None
    package: str | None = None
    """In a repository of several packages, the folder of the one that the writer was in."""
    file: str | None = None
    line: int | None = None
    """The file and line that it was imported from."""
    session: str | None = None
    sentence: str | None = None
    """The session and the user's own words that it was captured from."""

    def describe(self) -> str:
        """Put it in one line, such as `shop, in apps/web, on main at 1b8992d`."""
        place = f"{self.file}:{self.line}" if self.file and self.line else self.file
        revision = (self.branch and f"on {self.branch}", self.commit and f"at {self.commit[:7]}")
        parts = (
            self.project,
            self.package and f"in {self.package}",
            " ".join(filter(None, revision)),
            place and f"from {place}",
            self.session and f"session {self.session}",
        )
        return ", ".join(filter(None, parts))

    def over(self, other: Self) -> Self:
        """Fill this source's gaps from another."""
        known = {name: value for name, value in vars(self).items() if value is not None}
        return type(self)(**vars(other) | known)


SOURCE_FIELDS = tuple(each.name for each in fields(Source))
NO_SOURCE = Source()


class AnchorKind(StrEnum):
    PATH = "path"
    SYMBOL = "symbol"
    COMMAND = "command"
    ERROR = "error"


@dataclass(frozen=True)
class Anchor:
    """Something that a memory is about."""

    kind: AnchorKind
    value: str
    """A path is a file, folder or glob, from the project's root."""


class Label(NamedTuple):
    """What a reader must know beside a memory's text."""

    outdated: str | None = None
    """The reason, if it is."""
    package: str | None = None

    def fields(self) -> dict[str, str]:
        """Give the fields that a reply gains, which are only those that apply."""
        return {name: value for name, value in self._asdict().items() if value}

    def describe_freshness(self, anchors: Iterable[Anchor]) -> str | None:
        """Say whether the memory is outdated or fresh.

        Only a memory that names a path or a symbol can be known to be fresh.
        """
        if self.outdated:
            return f"outdated: {self.outdated}"
        is_checked = any(each.kind in (AnchorKind.PATH, AnchorKind.SYMBOL) for each in anchors)
        return "fresh" if is_checked else None


NO_LABEL = Label()
