"""Which memories a block shows when they do not all fit.

Use and age play no part, so recalling a memory or letting time pass never rewrites a file.
"""

from collections.abc import Iterable
from typing import NamedTuple

from mnemo_tui.core.filesync.bullets import Version, spell_bullet, spell_heading, tidy
from mnemo_tui.core.filesync.document import BEGIN, DIVIDER, END
from mnemo_tui.core.model.choices import Category

_SHARE_FOR_NEWEST = 0.25
_FRAME = len(f"{BEGIN}\n\n{DIVIDER}\n{END}\n")
_SHORT_BULLET = 12
_MOST_FOR_COMMENTS = 500


class Candidate(NamedTuple):
    """A memory as it is stored. Each pass reads hundreds, and spells only those that may fit."""

    memory_id: int
    text: str
    category: str
    pinned: bool
    importance: float
    updated_at: str
    imported_from: str | None


def most_that_fit(budget: int) -> int:
    """How many candidates are worth looking at."""
    return budget // _SHORT_BULLET + 1


def less_comments(budget: int) -> int:
    """Set room aside for mnemo's comments. It is fixed, or a longer note would push bullets out."""
    return budget - min(_MOST_FOR_COMMENTS, budget // 10)


def choose(candidates: Iterable[Candidate], budget: int, protocol: str) -> dict[int, Version]:
    """Choose the memories that fit the block, and list them oldest first.

    Pins get their room first, then the newest few, then the most important.

    The share kept for the newest is what lets a correction or a typed bullet into a full block.
    """
    newest = sorted(candidates, key=lambda each: (each.updated_at, each.memory_id), reverse=True)
    weightiest = sorted(newest, key=lambda each: each.importance, reverse=True)
    block = _Block(budget - _FRAME - len(protocol))
    for candidate in weightiest:
        if candidate.pinned:
            block.offer(candidate)
    room_for_the_rest = block.room * (1 - _SHARE_FOR_NEWEST)
    for candidate in newest:
        if block.room < room_for_the_rest:
            break
        block.offer(candidate)
    for candidate in weightiest:
        block.offer(candidate)
    return dict(sorted(block.chosen.items()))


class _Block:
    def __init__(self, room: int) -> None:
        self.room = room
        self.chosen: dict[int, Version] = {}
        self._headed: set[Category] = set()

    def offer(self, candidate: Candidate) -> None:
        if candidate.memory_id in self.chosen or len(candidate.text) > self.room:
            return
        text, category = tidy(candidate.text), Category(candidate.category)
        size = len(spell_bullet(text))
        if category not in self._headed:
            size += len(spell_heading(category))
        if size <= self.room:
            self.room -= size
            self.chosen[candidate.memory_id] = Version(text, category)
            self._headed.add(category)
