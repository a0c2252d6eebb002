"""The values that a memory's category, status, privacy, tier and scope can take."""

from enum import StrEnum
from typing import Self

from mnemo_tui.core.errors import InvalidError

GLOBAL = "global"


class Choice(StrEnum):
    """An enumeration that people and agents spell loosely."""

    @classmethod
    def parse(cls, spelling: str) -> Self:
        try:
            return cls(spelling.strip().lower().replace("-", "_").replace(" ", "_"))
        except ValueError:
            kind, known = cls.__name__.lower(), ", ".join(cls)
            raise InvalidError(f"unknown {kind} {spelling[:40]!r}; use one of: {known}") from None


class Category(Choice):
    IDENTITY = "identity"
    PREFERENCE = "preference"
    CODING_STYLE = "coding_style"
    TOOL_PREF = "tool_pref"
    WORKFLOW = "workflow"
    PATTERN = "pattern"
    PROJECT = "project"
    EVENT = "event"
    CASE = "case"
    GENERAL = "general"

    @classmethod
    def _missing_(cls, value: object) -> "Category | None":
        return _CATEGORY_ALIASES.get(str(value))


_CATEGORY_ALIASES = {
    "profile": Category.IDENTITY,
    "preferences": Category.PREFERENCE,
    "entities": Category.PROJECT,
    "events": Category.EVENT,
    "cases": Category.CASE,
    "patterns": Category.PATTERN,
}


class Status(Choice):
    ACTIVE = "active"
    PENDING_REVIEW = "pending_review"
    SUPERSEDED = "superseded"
    CONSOLIDATED = "consolidated"
    ARCHIVED = "archived"


UNRETIRED = (Status.ACTIVE, Status.PENDING_REVIEW)


class Privacy(Choice):
    EPHEMERAL = "ephemeral"
    PRIVATE = "private"
    DURABLE = "durable"
    SHARED = "shared"

    @property
    def may_leave(self) -> bool:
        """Whether the text may go to a synced file, a remote, the graph or a language model."""
        return self in (Privacy.DURABLE, Privacy.SHARED)


class Tier(Choice):
    CORE = "core"
    WORKING = "working"
    PERIPHERAL = "peripheral"
