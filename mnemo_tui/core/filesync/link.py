"""Linked files, the texts that they carry, and what a sync pass says about each."""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from pathlib import Path

from mnemo_tui.core.filesync.sightings import Sighting
from mnemo_tui.core.model.choices import GLOBAL, Choice, Privacy
from mnemo_tui.core.model.memory import Memory

PROTOCOL = "protocol"
"""The name under which the protocol text is kept beside the skills."""

MOST_COUNTED = 10_000
"""Memories that do not fit a block are counted no further than this."""


class OriginalContent(StrEnum):
    """What was there when the file was linked, which is what unlinking gives back."""

    NOTHING = "nothing"
    TEXT = "text"
    UNENDED_TEXT = "unended_text"
    OURS = "ours"
    """A block or a skill copy, such as a teammate's."""


@dataclass(frozen=True)
class Position:
    """Where a work tree stands. A detached one has its commit for a branch."""

    branch: str
    commit: str
    """Empty before the first commit."""
    stashes: tuple[str, ...] = ()


@dataclass(frozen=True, kw_only=True)
class Link:
    id: int = 0
    path: Path
    target: Path
    """Where the path led when the user linked it."""
    scope: str
    stays_global: bool = False
    """An agent's user-level file, or one that the user said is: no repository claims it."""
    skill: str | None = None
    found: OriginalContent = OriginalContent.NOTHING
    found_block: str | None = None
    """What was inside a block that was already there, until someone else changes the file."""
    placed: bool = False
    """False until the block or the skill has been written for the first time."""
    text_base: str | None = None
    """The last agreed protocol or skill text; None for a block without one."""
    file_digest: str = ""
    store_digest: str = ""
    """Both sides as the last pass saw them."""
    position: Position | None = None
    left_by_git: bool = False
    """git put this version in place, so it stays as it is until the store changes."""
    note_round: str = ""
    """The round of the block's note on bullets left out, as the last pass saw it."""
    sightings: tuple[Sighting, ...] = ()

    @property
    def is_user_level(self) -> bool:
        return self.scope == GLOBAL

    @property
    def text_name(self) -> str:
        return self.skill or PROTOCOL

    @property
    def privacies(self) -> tuple[Privacy, ...]:
        """Those that the file shows. A typed bullet takes the first."""
        return (Privacy.DURABLE, Privacy.SHARED) if self.is_user_level else (Privacy.SHARED,)

    def covers(self, memory: Memory) -> bool:
        """Whether the memory is this file's to show and to change."""
        return memory.scope == self.scope and memory.privacy in self.privacies


class FileState(StrEnum):
    SYNCED = "synced"
    PENDING = "pending"
    """The next pass has something to carry over."""
    BEHIND = "behind"
    """git put an older block in place, which is left alone for now."""
    WAITING = "waiting"
    """git is at work."""
    CONFLICT = "conflict"
    REFUSED = "refused"
    """The file holds something that cannot be stored."""
    HELD = "held"
    UNLINKED = "unlinked"


class Resolution(Choice):
    FILE = "file"
    STORE = "store"
    BOTH = "both"
    EDIT = "edit"


@dataclass(frozen=True)
class Conflict:
    """Three versions of one text. None stands for a side that no longer has it."""

    memory_id: int | None
    """None for the protocol or skill text."""
    base: str | None
    file: str | None
    store: str | None


@dataclass(frozen=True, kw_only=True)
class FileReport:
    path: Path
    scope: str
    skill: str | None = None
    state: FileState
    reason: str = ""
    """Why the file is in this state, and the way out."""
    shown: int = 0
    left_out: int = 0
    """Memories that did not fit the budget, up to `MOST_COUNTED`."""
    imported: int = 0
    exported: int = 0
    conflicts: tuple[Conflict, ...] = ()
    refusals: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()

    @property
    def needs_attention(self) -> bool:
        return self.state in (FileState.CONFLICT, FileState.REFUSED, FileState.HELD)


@dataclass(frozen=True)
class TextVersion:
    name: str
    at: datetime
    author: str
    packaged: str
    """The text that mnemo shipped then, which is the base when an upgrade ships another."""
    text: str
