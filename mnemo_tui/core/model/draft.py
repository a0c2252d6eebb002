"""A memory before it is stored."""

from dataclasses import dataclass, field
from datetime import datetime

from mnemo_tui.core.model.choices import Category
from mnemo_tui.core.model.memory import Attributes, Emotion
from mnemo_tui.core.model.source import NO_SOURCE, Source


@dataclass(frozen=True, kw_only=True)
class Origin:
    """What a memory brings along from another store. The gate fills in whatever is missing."""

    id: int | None = None
    uuid: str | None = None
    author: str | None = None
    session: str | None = None
    created_at: datetime | None = None
    updated_at: datetime | None = None
    access_count: int = 0
    helpful_count: int = 0
    last_accessed_at: datetime | None = None
    emotion: Emotion | None = None
    period: str | None = None
    event: str | None = None
    source: Source = NO_SOURCE


@dataclass(frozen=True, kw_only=True)
class Draft(Attributes):
    """A memory on its way in. The gate infers the fields left as None."""

    category: Category | None = None
    scope: str | None = None
    reviewed: bool | None = None
    origin: Origin = field(default_factory=Origin)
