"""Which memories a caller wants, and in what order."""

from dataclasses import dataclass
from datetime import datetime

from mnemo_tui.core.model.choices import Category, Choice, Privacy, Status


class Order(Choice):
    NEWEST = "newest"
    OLDEST = "oldest"
    UPDATED = "updated"
    TRUST = "trust"
    IMPORTANCE = "importance"
    USE = "use"
    ID = "id"


@dataclass(frozen=True, kw_only=True)
class Selection:
    """Conditions that choose memories.

    A memory must meet every condition; None sets no condition.
    """

    scopes: tuple[str, ...] | None = None
    first_scope: str | None = None
    """Its memories are listed before the others, whatever the order."""
    other_than_scope: str | None = None
    statuses: tuple[Status, ...] | None = (Status.ACTIVE,)
    categories: tuple[Category, ...] | None = None
    privacies: tuple[Privacy, ...] | None = None
    ids: tuple[int, ...] | None = None
    words: str | None = None
    """Each word must begin a word of the text or of a tag."""
    tag: str | None = None
    author: str | None = None
    """An author, or a kind of author such as `agent`."""
    reviewed: bool | None = None
    pinned: bool | None = None
    min_trust: float | None = None
    period: str | None = None
    event: str | None = None
    successor: str | None = None
    derived_from: str | None = None
    corrects: bool = False
    """Only memories that superseded another."""
    created_from: datetime | None = None
    created_before: datetime | None = None
    unused_since: datetime | None = None
    unexpired_at: datetime | None = None
    folders: tuple[str, ...] | None = None
    """A memory that is kept to one folder must be kept to one of these."""
