"""The versions that a block has had, by which an old copy is told from an edit.

A stamp in the block would tell them apart exactly, but any two branches would conflict over it.
"""

from collections.abc import Sequence
from typing import NamedTuple, Self

from mnemo_tui.core.filesync.bullets import Version
from mnemo_tui.core.filesync.wording import fingerprint, letters

_MOST_KEPT = 40


def _token(text: str) -> str:
    return fingerprint(text)[:8]


class Sighting(NamedTuple):
    """One version of a file, as digests."""

    bullets: frozenset[str]
    prose: str
    """The text outside the block, with the protocol text."""
    typed: bool
    """It came from an edit of the file, not from mnemo or git."""

    @classmethod
    def of(cls, bullets: Sequence[Version], prose: str) -> Self:
        tokens = frozenset(_token(each.text) for each in bullets)
        return cls(tokens, _token(letters(prose)), typed=False)

    def shows(self, bullet: Version) -> bool:
        return _token(bullet.text) in self.bullets


def recorded(seen: Sequence[Sighting], now: Sighting) -> tuple[Sighting, ...]:
    """Add a version. One with the same bullets as the last only updates its prose."""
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
