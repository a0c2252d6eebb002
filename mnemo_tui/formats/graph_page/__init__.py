"""The graph as one HTML file that needs no network."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from importlib.resources import files
from string import Template

from mnemo_tui.core.model.choices import Category
from mnemo_tui.core.serialize import compact_json

_SCRIPTS = ("layout.js", "canvas.js", "panels.js", "main.js")


class LinkKind(StrEnum):
    RELATION = "relation"
    OBSERVATION = "observation"
    SUPERSEDE = "supersede"
    CONSOLIDATION = "consolidation"
    CLUSTER = "cluster"
    NARRATIVE = "narrative"
    SCOPE = "scope"


@dataclass(frozen=True, kw_only=True)
class Dot:
    """A memory, an entity or a scope."""

    id: str
    kind: str
    text: str
    scope: str
    category: Category | None = None
    weight: float = 0.5
    retired: bool = False
    facts: dict[str, str]
    """What the details panel lists."""


@dataclass(frozen=True)
class Link:
    source: str
    target: str
    kind: LinkKind
    label: str = ""


@dataclass(frozen=True)
class Picture:
    nodes: Sequence[Dot]
    edges: Sequence[Link]
    total: int
    """How many memories there were to choose from."""
    made_at: datetime


def render(picture: Picture) -> str:
    return Template(_asset("page.html")).substitute(
        style=_asset("page.css"),
        script="\n".join(map(_asset, _SCRIPTS)),
        # With no `<` in it, no memory can end the script element or open a comment.
        data=compact_json(picture).replace("<", "\\u003c"),
    )


def _asset(name: str) -> str:
    return files(__name__).joinpath(name).read_text("utf-8")
