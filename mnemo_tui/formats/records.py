"""What an importer finds in a file. Each format's module has `recognises` and `read`."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Any, NamedTuple, Protocol, TypeVar

from mnemo_tui.core.errors import MnemoError
from mnemo_tui.core.model.checkpoint import Checkpoint
from mnemo_tui.core.model.draft import Draft
from mnemo_tui.core.model.graph import Entity, Relation
from mnemo_tui.core.model.project import Project
from mnemo_tui.core.model.revision import Revision
from mnemo_tui.core.reminders.reminder import Reminder
from mnemo_tui.formats.source import ImportSource, check_decoded, parse_json

T = TypeVar("T")


@dataclass(frozen=True)
class Note:
    """A memory, with what its source knows about it."""

    draft: Draft
    history: tuple[Revision, ...] = ()
    entities: tuple[str, ...] = ()
    """The names of the entities that it is an observation of."""
    folder: Path | None = None
    """Without a scope, it goes to this folder's project, or to global if there is none."""
    is_about_person: bool = False
    """It is global in spite of its folder, unless its text names something of that project."""
    has_guessed_category: bool = False
    """Then the category has no say in the scope."""
    file: Path | None = None
    line: int | None = None
    wording: str | None = None
    """The file's own words, without the headings or the title that were put before them."""


@dataclass(frozen=True)
class Subject:
    """An entity, with the UUIDs of its observations where they have any."""

    entity: Entity
    observations: tuple[str, ...] = ()


@dataclass(frozen=True)
class Prompt:
    """Something that the user typed to an agent."""

    text: str
    session: str
    at: datetime | None
    folder: Path | None


@dataclass(frozen=True)
class Problem:
    """A part that could not be read."""

    cause: str


@dataclass(frozen=True)
class Omission:
    """A part that is left out on purpose."""

    cause: str


@dataclass(frozen=True)
class Unread:
    """A field or setting that mnemo has no use for."""

    name: str


Remains = Problem | Omission | Unread
Record = Note | Subject | Relation | Project | Checkpoint | Reminder | Prompt | Remains


class Entry(NamedTuple):
    place: str
    """Where a person finds it in the file: `line 12`, `item 3`."""
    record: Record


class Importer(Protocol):
    def recognises(self, source: ImportSource) -> bool: ...

    def read(self, source: ImportSource) -> Iterator[Entry]:
        """Give the file's entries.

        Raise a MnemoError only if the file as a whole cannot be read.
        """


def read_each(
    items: Iterable[tuple[str, T]], read: Callable[[T], Iterable[Record]]
) -> Iterator[Entry]:
    """Read the parts of a file one by one, so that a bad part costs only itself."""
    for place, item in items:
        try:
            for record in read(item):
                yield Entry(place, record)
        except MnemoError as error:
            yield Entry(place, Problem(str(error)))


def read_lines(source: ImportSource, read: Callable[[Any], Iterable[Record]]) -> Iterator[Entry]:
    """`read_each` over the values of a JSON Lines file, or of one that was turned into an array."""
    if isinstance(source.document, list):
        return read_each(numbered(source.document), read)

    def read_line(line: str) -> Iterable[Record]:
        check_decoded(line)
        return read(parse_json(line))

    return read_each(source.lines(), read_line)


def numbered(items: Iterable[T], word: str = "item") -> Iterator[tuple[str, T]]:
    return ((f"{word} {number}", item) for number, item in enumerate(items, 1))
