"""What a file and the store last agreed on."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Self

from mnemo_tui.core.filesync import sightings
from mnemo_tui.core.filesync.bullets import Version
from mnemo_tui.core.filesync.left_out import Absent
from mnemo_tui.core.filesync.link import Link, Position
from mnemo_tui.core.filesync.wording import fingerprint
from mnemo_tui.files.linked import digest
from mnemo_tui.services.access import TRUST_FLOOR
from mnemo_tui.services.context import Mnemo
from mnemo_tui.services.filesync import linked_file
from mnemo_tui.services.filesync.linked_file import Opened, in_git
from mnemo_tui.store import block_candidates, memories
from mnemo_tui.store import links as link_rows


@dataclass(frozen=True)
class MergeBase:
    link: Link
    bullets: Mapping[int, Version]
    ignored: frozenset[str]
    """Digests of the bullets that are in the file without anyone having typed them there."""
    absent: Mapping[int, Absent] = field(default_factory=dict)
    """The bullets that mnemo left out, by memory id."""
    was_old_copy: bool = field(default=False, compare=False)
    """This pass has found an earlier version saved over the file. It is never stored."""

    @classmethod
    def load(cls, mnemo: Mnemo, link: Link) -> Self:
        db, key = mnemo.db, link.id
        return cls(
            link, link_rows.agreed(db, key), link_rows.ignored(db, key), link_rows.absent(db, key)
        )

    def ignores(self, text: str) -> bool:
        # Format 1 kept the digest of the very text.
        return bool(self.ignored) and not self.ignored.isdisjoint((fingerprint(text), digest(text)))

    def save(self, mnemo: Mnemo) -> None:
        """Store the base. One that has not changed takes no write lock."""
        db, link = mnemo.db, self.link
        saved = MergeBase.load(mnemo, link_rows.get(db, link.id))
        if saved == self:
            return
        if saved.link.scope != link.scope:
            linked_file.save_scope(mnemo, link)
        moved = {
            memory_id: self.bullets.get(memory_id)
            for memory_id in {*saved.bullets, *self.bullets}
            if saved.bullets.get(memory_id) != self.bullets.get(memory_id)
        }
        with db.write():
            link_rows.update(db, link)
            link_rows.agree(db, link.id, moved)
            link_rows.set_ignored(db, link.id, self.ignored)
            link_rows.set_absent(db, link.id, self.absent)


def audience(mnemo: Mnemo, link: Link) -> block_candidates.Audience:
    return block_candidates.Audience(link.scope, link.privacies, TRUST_FLOOR, mnemo.now())


def with_file_state(link: Link, opened: Opened) -> Link:
    """The link, having seen this version of its file and where git stood at the time."""
    is_new = opened.file.digest != link.file_digest
    if is_new or not link.sightings:
        document = opened.document
        now = sightings.Sighting.of(document.bullets, document.handwritten + document.text)
        link = replace(link, sightings=sightings.recorded(link.sightings, now))
    return (
        replace(link, file_digest=opened.file.digest, position=position(link)) if is_new else link
    )


def recognise(
    mnemo: Mnemo, link: Link, bullets: Sequence[Version], base: Mapping[int, Version]
) -> dict[int, Version]:
    """A base for bullets that were agreed elsewhere or earlier, so may be worded the old way."""
    exact = {version.text: (memory_id, version.text) for memory_id, version in base.items()}
    alike = {fingerprint(text): owner for text, owner in exact.items()}
    owners = {b.text: exact.get(b.text) or alike.get(fingerprint(b.text)) for b in bullets}
    if unknown := [text for text, owner in owners.items() if owner is None]:
        owners |= block_candidates.once_worded(mnemo.db, audience(mnemo, link), unknown)
    ids = {owner[0] for owner in owners.values() if owner}
    known = {each.id: each for each in memories.get_many(mnemo.db, ids)}
    recognised: dict[int, Version] = {}
    for bullet in bullets:
        memory_id, text = owners[bullet.text] or (0, "")
        if memory := known.get(memory_id):
            recognised.setdefault(memory_id, Version(text, bullet.category or memory.category))
    return recognised


def position(link: Link) -> Position | None:
    tracked = in_git(link)
    return tracked.position() if tracked else None
