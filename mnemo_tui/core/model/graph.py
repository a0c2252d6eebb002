"""The knowledge graph. An entity's observations are memories."""

import re
from dataclasses import dataclass
from datetime import UTC, datetime

from mnemo_tui.core.model.choices import Category
from mnemo_tui.core.model.draft import Draft
from mnemo_tui.core.text import tokens

_PUBLIC_PREFIX = "public_"
_PROJECT_KIND = "project"
_GLOBAL_KINDS = ("profile", "preference", "pattern", "person", "user")
_CATEGORIES = {
    _PROJECT_KIND: Category.PROJECT,
    "pattern": Category.PATTERN,
    "preference": Category.PREFERENCE,
    "profile": Category.IDENTITY,
}
_DATE_PREFIX = re.compile(r"\[(\d{4})-(\d\d)-(\d\d)\]")


@dataclass(frozen=True)
class Entity:
    """A named thing, made through the graph tools or imported.

    Names found in text are mentions, not entities.
    """

    name: str
    kind: str
    scope: str
    archived: bool = False

    @property
    def is_public(self) -> bool:
        """Whether every project may add to it. Deleting from it then takes the user's consent."""
        return self.name.startswith(_PUBLIC_PREFIX)

    @property
    def belongs_everywhere(self) -> bool:
        return self.is_public or self.kind.lower() in _GLOBAL_KINDS

    def stands_for(self, project: str) -> bool:
        """Whether this is that project's own entity, as `billing_api` is for `billing-api`."""
        is_project = self.kind.lower() == _PROJECT_KIND
        return is_project and tokens.words(self.name) == tokens.words(project)


@dataclass(frozen=True)
class Relation:
    """A directed link between two entities. Either end may name an entity that does not exist."""

    source: str
    target: str
    kind: str
    scope: str
    archived: bool = False


@dataclass(frozen=True)
class Node:
    """An entity with the texts of its observations."""

    name: str
    kind: str
    observations: tuple[str, ...]

    def contains(self, part: str) -> bool:
        part = part.lower()
        return any(part in text.lower() for text in (self.name, self.kind, *self.observations))


@dataclass(frozen=True)
class Edge:
    """A relation as the graph tools speak of it, with no scope."""

    source: str
    target: str
    kind: str


@dataclass(frozen=True)
class Graph:
    nodes: list[Node]
    edges: list[Edge]


def observation(entity: Entity, text: str) -> Draft:
    """Draft an observation of an entity.

    The text stays as written. The tag lets a search for the entity find it.
    """
    return Draft(
        text=text,
        category=_CATEGORIES.get(entity.kind.lower()),
        scope=entity.scope,
        tags=(entity.name,),
        verified_at=_dated(text),
    )


def undated(text: str) -> str:
    """An observation without its `[YYYY-MM-DD]` prefix, which only says when it was verified."""
    return text[found.end() :].lstrip() if (found := _DATE_PREFIX.match(text)) else text


def _dated(text: str) -> datetime | None:
    found = _DATE_PREFIX.match(text)
    try:
        return datetime(int(found[1]), int(found[2]), int(found[3]), tzinfo=UTC) if found else None
    except ValueError:
        return None
