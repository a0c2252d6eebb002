"""What an agent's tool call does, in one shape for all agents."""

from enum import Enum, auto
from typing import NamedTuple

from mnemo_tui.core.model.source import AnchorKind


class ToolKind(Enum):
    READ = auto()
    EDIT = auto()
    PATCH = auto()
    """It edits the files that the text of a patch names."""
    SHELL = auto()


class ToolCall(NamedTuple):
    kind: ToolKind
    subject: str
    """The file's path as the agent gave it, the patch, or the command."""
    output: str = ""
    is_done: bool = False
    has_failed: bool = False
    """Not every agent says so of a command."""


class Match(NamedTuple):
    """An anchor of a memory that a tool call has met."""

    memory_id: int
    kind: AnchorKind
    anchor: str
    file: str
    """For a path anchor, the file that it covers."""
