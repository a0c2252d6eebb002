"""One call of `fact_store`. Which arguments it needs depends on its action."""

from dataclasses import dataclass
from typing import TypeVar

from mnemo_tui.core.errors import InvalidError, MnemoError
from mnemo_tui.core.model.choices import Category
from mnemo_tui.core.model.draft import Draft
from mnemo_tui.core.model.memory import Edits
from mnemo_tui.core.progress import Progress
from mnemo_tui.services.context import Mnemo

T = TypeVar("T")


class MissingError(MnemoError):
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

    def one_text(self) -> str:
        text, *more = listed(needed("content", self.content))
        if more:
            raise InvalidError("only add takes a list as content")
        return text

    def draft(self, text: str) -> Draft:
        summary, tags = self.summary or None, self.tags or ()
        return Draft(text=text, summary=summary, category=self.category, tags=tags)

    def edits(self) -> Edits:
        """What was given. An empty summary or empty tags clear what is there."""
        edits: Edits = {}
        if self.content:
            edits["text"] = self.one_text()
        if self.summary is not None:
            edits["summary"] = self.summary or None
        if self.category:
            edits["category"] = self.category
        if self.tags is not None:
            edits["tags"] = self.tags
        return edits


def needed(name: str, value: T | None) -> T:
    """Give a required argument, or raise if it is missing.

    An empty string and the id 0 count as missing.
    """
    if not value:
        raise MissingError(f"Missing required argument: {name}")
    return value


def listed(one_or_more: T | list[T]) -> list[T]:
    return one_or_more if isinstance(one_or_more, list) else [one_or_more]
