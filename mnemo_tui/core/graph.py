"""The knowledge graph. An entity's observations are memories."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Entity:
    """Made through the graph tools or imported. Names found in text are mentions, not entities."""

    name: str
    kind: str
    scope: str
    archived: bool = False


@dataclass(frozen=True)
class Relation:
    """Either end may name an entity that does not exist."""

    source: str
    target: str
    kind: str
    scope: str
    archived: bool = False
