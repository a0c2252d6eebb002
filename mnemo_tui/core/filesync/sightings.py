"""The versions that a block has had, by which an old copy is told from an edit.

A stamp in the block would tell them apart exactly, but any two branches would conflict over it.
"""

from collections.abc import Sequence
from typing import NamedTuple, Self

from mnemo_tui.core.filesync.wording import fingerprint, letters

_MOST_KEPT = 40


def token(text: str) -> str:
    return fingerprint(text)[:8]


class Sighting(NamedTuple):
    """One version of a file, as digests."""

    bullets: frozenset[str]
    prose: str
    """The text outside the block."""
    typed: bool
    """It came from an edit of the file, not from mnemo or git."""

    @classmethod
    def of(cls, bullets: Sequence[str], prose: str) -> Self:
        return cls(frozenset(map(token, bullets)), token(letters(prose)), typed=False)


def recorded(seen: Sequence[Sighting], now: Sighting) -> tuple[Sighting, ...]:
    if seen and seen[-1].bullets == now.bullets:
        return (*seen[:-1], seen[-1]._replace(prose=now.prose))
    return (*seen, now)[-_MOST_KEPT:]


def nearest_earlier(seen: Sequence[Sighting], now: Sighting) -> Sighting | None:
    """The version that the file is closest to, unless that is the last or the user undid edits."""
    places = reversed(range(len(seen)))
    nearest = min(places, key=lambda place: len(seen[place].bullets ^ now.bullets), default=0)
    old, since = seen[nearest : nearest + 1], seen[nearest + 1 :]
    is_undo = all(each.typed for each in since) and now.prose in (s.prose for s in (*old, *since))
    return old[0] if since and not is_undo else None
