"""What the remote's services tell their callers."""

from dataclasses import dataclass, field
from datetime import datetime

from mnemo_tui.core.display import counted
from mnemo_tui.core.model.memory import Memory


@dataclass(frozen=True, kw_only=True)
class RemoteStatus:
    url: str
    branch: str | None
    last_sync: datetime | None
    unsent: int
    """Memories, forgettings and checkpoints that the next sync will send."""
    conflicts: int
    problem: str | None
    """Why the last sync failed, if it did."""
    skipped: tuple[str, ...]
    """The remote's files that cannot be used, each with its reason."""
    background: bool

    @property
    def summary(self) -> str:
        parts = [
            "the last sync failed" if self.problem else "",
            "" if self.last_sync or self.problem else "never synced",
            f"{counted(self.unsent, 'change')} to send" if self.unsent else "",
            counted(self.conflicts, "conflict") if self.conflicts else "",
        ]
        return ", ".join(filter(None, parts)) or "nothing to send"


@dataclass
class Tally:
    """What a sync has done so far, over all its attempts."""

    sent: int = 0
    received: int = 0
    erased: int = 0
    notes: list[str] = field(default_factory=list)


@dataclass(frozen=True, kw_only=True)
class SyncReport:
    sent: int
    received: int
    erased: int
    """Memories that were forgotten or made private on another machine."""
    conflicts: int
    """All that are open, old and new."""
    problems: tuple[str, ...]
    """What was skipped, and why."""
    notes: tuple[str, ...] = ()
    """Where a copy of an erased memory may remain."""

    @property
    def summary(self) -> str:
        parts = [
            f"sent {counted(self.sent, 'change')}" if self.sent else "",
            f"received {counted(self.received, 'change')}" if self.received else "",
            f"erased {counted(self.erased)}" if self.erased else "",
            f"{counted(self.conflicts, 'conflict')} to resolve" if self.conflicts else "",
            f"skipped {counted(len(self.problems), 'file')}" if self.problems else "",
        ]
        return ", ".join(filter(None, parts)) or "up to date"


@dataclass(frozen=True)
class Conflict:
    """Two machines reworded one memory. It shows one text, and its history keeps the other."""

    memory: Memory
    other_text: str
    other_author: str
    other_at: datetime
