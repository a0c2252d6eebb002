"""What an import did."""

from dataclasses import dataclass, field

from mnemo_tui.formats.fields import shown_value

_MOST_NAMES = 50


@dataclass(frozen=True)
class Remark:
    place: str
    cause: str


@dataclass
class ImportReport:
    """What an import did, filled in as it goes."""

    format: str
    dry_run: bool = False
    imported: int = 0
    """New memories."""
    updated: int = 0
    """Memories that were already here, and that the file has changed."""
    retired: int = 0
    """Memories that were archived because their followed file no longer holds them."""
    pending_review: int = 0
    """How many of the new and updated memories wait for the user's review."""
    scopes: dict[str, int] = field(default_factory=dict)
    """The new memories by scope."""
    others: dict[str, int] = field(default_factory=dict)
    """New projects, entities, relations, checkpoints and reminders, by type."""
    skipped: list[Remark] = field(default_factory=list)
    """Left out on purpose, mostly for being here already."""
    problems: list[Remark] = field(default_factory=list)
    """Unreadable or refused."""
    unread: list[str] = field(default_factory=list)
    """The names of the fields and settings that mnemo has no use for."""
    followed: list[str] = field(default_factory=list)
    """The files whose later changes will reach their memories."""

    def count_memory(self, scope: str, *, pending: bool) -> None:
        self.imported += 1
        self.pending_review += pending
        self.scopes[scope] = self.scopes.get(scope, 0) + 1

    def count_update(self, *, pending: bool) -> None:
        self.updated += 1
        self.pending_review += pending

    def name_unread(self, name: str) -> None:
        if len(self.unread) < _MOST_NAMES and (shown := shown_value(name)) not in self.unread:
            self.unread.append(shown)

    def count_other(self, kind: str) -> None:
        self.others[kind] = self.others.get(kind, 0) + 1
