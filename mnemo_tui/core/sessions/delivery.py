"""What a session is handed, and the cues by which the user can say that it did not belong."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from mnemo_tui.core.model.memory import Memory


IN_BRIEF = "brief"


class Occasion(StrEnum):
    """The moment at which a session was told something."""

    START = "start"
    COMPACTION = "compaction"
    SUBAGENT = "subagent"
    PROMPT = "prompt"
    FILE = "file"
    COMMAND = "command"
    ERROR = "error"
    SEARCH = "search"


class Offer(NamedTuple):
    """One memory of a delivery."""

    memory_id: int
    reason: str
    cue: str = IN_BRIEF
    """What brought it up, in a form that recurs. It holds no word that the memory lacks, other
    than a file's path, so it can be kept whatever the user said of their prompts."""
    is_cut: bool = False


Notices = dict[str, list[str]]
"""The lines of a delivery that are no memories, under the names that the log gives them."""


@dataclass(frozen=True)
class Recall:
    """What a prompt or a tool call brought up."""

    text: str
    """Empty when there is nothing to add."""
    memories: tuple["Memory", ...]
    cut: tuple["Memory", ...]
    """Relevant, but over the budget."""
    in_files: int
    """How many were passed over because the agent loads them from a file."""


def words_cue(moment: Occasion, shared: Iterable[str]) -> str:
    """The cue of a prompt or a search, given the terms that it shares with the memory."""
    return " ".join([moment, *sorted(shared)])


def is_ruled_out(offer: Offer, irrelevant: Iterable[str]) -> bool:
    """Whether the user called the memory irrelevant to a cue like this one.

    No prompt comes twice, so one is like another if it has no more in common with the memory.
    """
    kind, *terms = offer.cue.split(" ")
    if kind not in (Occasion.PROMPT, Occasion.SEARCH):
        return offer.cue in irrelevant
    return any({kind, *terms} <= set(cue.split(" ")) for cue in irrelevant if cue.startswith(kind))
