"""One call of `fact_store`. Which arguments it needs depends on its action."""

from dataclasses import dataclass
from typing import TypeVar

from mnemo_tui.core.errors import InvalidError
from mnemo_tui.core.memory import Category
from mnemo_tui.core.progress import Progress
from mnemo_tui.services.context import Mnemo

T = TypeVar("T")


class MissingError(InvalidError):
    """The action needs an argument that was not given."""


@dataclass(frozen=True, kw_only=True)
class Call:
    mnemo: Mnemo
    progress: Progress
    content: str | list[str] | None
    summary: str | None
    query: str | None
    entity: str | None
    entities: list[str] | None
    fact_id: int | list[int] | None
    category: Category | None
    tags: tuple[str, ...] | None
    trust_delta: float
    min_trust: float | None
    limit: int


def needed(name: str, value: T | None) -> T:
    """An empty string and the id 0 count as missing."""
    if not value:
        raise MissingError(f"Missing required argument: {name}")
    return value


def listed(one_or_more: T | list[T]) -> list[T]:
    return one_or_more if isinstance(one_or_more, list) else [one_or_more]
