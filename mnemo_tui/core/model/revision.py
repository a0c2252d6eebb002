"""The history of a memory."""

from dataclasses import dataclass
from datetime import datetime
from typing import cast

from mnemo_tui.core.model.memory import STATE_FIELDS, Edits, State

UNDO = "undo"
FORGET = "forget"
DISMISS = "lint dismiss"

VOUCHED_FOR = frozenset({"text", "summary", "tags", "paths", "category", "scope", "privacy"})
"""What a review vouches for: an agent that changes any of these needs a new one."""


@dataclass(frozen=True, kw_only=True)
class Revision:
    """The whole state of a memory after one write."""

    uuid: str
    parent: str | None
    merged: str | None = None
    """A second parent, when two machines' lines of history met."""
    action: str
    author: str
    at: datetime
    state: State


@dataclass(frozen=True)
class Change:
    """One step by one writer, as the audit trail shows it and as undo reverts it."""

    id: int
    at: datetime
    author: str
    action: str
    note: str
    undone: bool
    memory_ids: tuple[int, ...]

    @property
    def dismissed_keys(self) -> list[str]:
        """The lint findings that this change dismissed. Its note has each after its check."""
        return self.note.split()[1::2] if self.action == DISMISS else []

    @property
    def is_reversible(self) -> bool:
        return self.action != FORGET and bool(self.memory_ids or self.dismissed_keys)


def differences(before: State, after: State) -> Edits:
    """The edits that turn one state into the other."""
    changed = (name for name in STATE_FIELDS if getattr(before, name) != getattr(after, name))
    return cast(Edits, {name: getattr(after, name) for name in changed})


def clashes(before: State, now: State, wanted: Edits) -> list[str]:
    """Name the wanted fields that someone else has since changed to something else."""
    theirs = differences(before, now)
    return [name for name, value in wanted.items() if theirs.get(name, value) != value]
