"""The note in which a block names the bullets that mnemo itself took out.

To any other machine or teammate a missing bullet would otherwise look like one that a person
removed. The note holds a short digest of each text, and never the text.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

from mnemo_tui.core.filesync.bullets import Version
from mnemo_tui.core.filesync.wording import fingerprint

START = "<!-- mnemo:left-out"

_MOST_MARKS = 48
_NOTE = re.compile(rf"^ {{0,3}}{START}([^>]*)", re.MULTILINE)
_MARK = re.compile(r"(?<!\S)(!|round=|)([0-9a-f]{5})\b")


def mark(text: str) -> str:
    return fingerprint(text)[:5]


class Absent(NamedTuple):
    """A memory whose bullet the note stands for."""

    version: Version
    by_others: bool
    """This store would show it. Putting it back would only have the others take it out again."""


@dataclass(frozen=True)
class Note:
    standing: frozenset[str] = frozenset()
    """Left out for lack of room, for a review or the like, though nobody removed them."""
    retired: frozenset[str] = frozenset()
    """Removed or reworded since they were left out."""
    round: str = ""
    """Changes when a full note starts afresh, so a reader can tell that it has missed some."""

    @classmethod
    def read(cls, text: str) -> Self:
        """Read the note in a text. Several notes, as a merge may leave them, count as one."""
        marks = _MARK.findall(" ".join(_NOTE.findall(text)))
        standing, retired, rounds = (
            frozenset(each for sign, each in marks if sign == kind) for kind in ("", "!", "round=")
        )
        one_round = mark(" ".join(sorted(rounds))) if len(rounds) > 1 else "".join(rounds)
        return cls(standing, retired - standing, one_round)

    def spell(self) -> str:
        words = [*sorted(self.standing), *(f"!{each}" for each in sorted(self.retired))]
        words += [f"round={self.round}"] if self.round else []
        return f"{START} {' '.join(words)} -->\n" if words else ""

    def retiring(self, texts: Iterable[str]) -> Self:
        marks = self.standing.intersection(map(mark, texts))
        return replace(self, standing=self.standing - marks, retired=self.retired | marks)

    def without(self, texts: Iterable[str]) -> Self:
        marks = set(map(mark, texts)) if self.standing or self.retired else set()
        return replace(self, standing=self.standing - marks, retired=self.retired - marks)

    def naming(self, texts: Iterable[str]) -> Self:
        marks = frozenset(map(mark, texts))
        return replace(self, standing=self.standing | marks, retired=self.retired - marks)

    def with_room(self) -> Self:
        """The note itself, or an empty one of a new round if it is full."""
        if len(self.standing) + len(self.retired) < _MOST_MARKS:
            return self
        return type(self)(round=mark(self.spell()))
