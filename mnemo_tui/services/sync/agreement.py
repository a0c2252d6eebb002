"""What a file and the store last agreed on, and how git moves that point."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Self

from mnemo_tui.core.errors import InvalidError
from mnemo_tui.core.links import Link, Position
from mnemo_tui.core.secrets import find_secret
from mnemo_tui.core.sync.bullets import Version
from mnemo_tui.core.sync.document import Document
from mnemo_tui.files.git_moves import Move, TrackedFile
from mnemo_tui.files.linked import Snapshot, digest, real_path
from mnemo_tui.services.access import TRUST_FLOOR
from mnemo_tui.services.context import Mnemo
from mnemo_tui.services.sync import scoping
from mnemo_tui.services.sync.reading import parse
from mnemo_tui.store import links as link_rows
from mnemo_tui.store import memories, showable


@dataclass(frozen=True)
class Agreement:
    link: Link
    base: Mapping[int, Version]
    ignored: frozenset[str]
    """Digests of the bullets that are in the file without anyone having typed them there."""

    @classmethod
    def load(cls, mnemo: Mnemo, link: Link) -> Self:
        return cls(link, link_rows.agreed(mnemo.db, link.id), link_rows.ignored(mnemo.db, link.id))

    def save(self, mnemo: Mnemo) -> None:
        """An agreement that has not changed takes no write lock."""
        db, link = mnemo.db, self.link
        saved = Agreement.load(mnemo, link_rows.get(db, link.id))
        if saved == self:
            return
        if saved.link.scope != link.scope:
            scoping.record(mnemo, link)
        moved = {
            memory_id: self.base.get(memory_id)
            for memory_id in {*saved.base, *self.base}
            if saved.base.get(memory_id) != self.base.get(memory_id)
        }
        with db.write():
            link_rows.update(db, link)
            link_rows.agree(db, link.id, moved)
            link_rows.set_ignored(db, link.id, self.ignored)


def audience(mnemo: Mnemo, link: Link) -> showable.Audience:
    return showable.Audience(link.scope, link.privacies, TRUST_FLOOR, mnemo.now())


def noting(link: Link, file: Snapshot) -> Link:
    """The link, having seen this version of its file and where git stood at the time."""
    if file.digest == link.file_digest:
        return link
    return replace(link, file_digest=file.digest, position=_position(link))


def follow_git(mnemo: Mnemo, agreement: Agreement, file: Snapshot) -> Agreement:
    """Move the base to whatever a switch, stash or restore put in the file: that is no edit."""
    before = agreement.link
    link = noting(before, file)
    if link == before and (before.resting or agreement.ignored):
        # The very bytes that a switch brought may since have been merged in earnest.
        link = replace(link, position=_position(link))
    if link == before:
        return agreement
    if (link.found_block or "").strip():
        link = replace(link, found_block=None)
    tracked = TrackedFile.find(real_path(link.path))
    if tracked and before.position and link.position:
        move = tracked.last_move(before.position, link.position, file.text)
        if move:
            return _rebased(mnemo, replace(agreement, link=link), move)
    return replace(agreement, link=link)


def recognise(
    mnemo: Mnemo, link: Link, bullets: Sequence[Version], base: Mapping[int, Version]
) -> dict[int, Version]:
    """A base for bullets that were agreed elsewhere or earlier, so may be worded the old way."""
    owners = {version.text: memory_id for memory_id, version in base.items()}
    if unknown := {bullet.text for bullet in bullets} - owners.keys():
        owners |= showable.once_worded(mnemo.db, audience(mnemo, link), unknown)
    known = {each.id: each for each in memories.get_many(mnemo.db, set(owners.values()))}
    recognised: dict[int, Version] = {}
    for bullet in bullets:
        if memory := known.get(owners.get(bullet.text, 0)):
            recognised.setdefault(
                memory.id, Version(bullet.text, bullet.category or memory.category)
            )
    return recognised


def _rebased(mnemo: Mnemo, agreement: Agreement, move: Move) -> Agreement:
    link = replace(agreement.link, resting=True)
    landed, head = _readable(link, move.landed), _readable(link, move.head)
    follows_text = link.is_user_level and link.text_base not in (None, head.text)
    if follows_text and landed.text and not find_secret(landed.text):
        link = replace(link, text_base=landed.text)
    base = recognise(mnemo, link, landed.bullets, agreement.base)
    strangers = {each.text for each in landed.bullets} - {each.text for each in base.values()}
    # What a switch took away and a merge has brought back since is still agreed.
    merged = {each.text for each in head.bullets}
    base |= {each: version for each, version in agreement.base.items() if version.text in merged}
    return Agreement(link, base, frozenset(map(digest, strangers)))


def _readable(link: Link, text: str) -> Document:
    with suppress(InvalidError):
        return parse(link, text) or Document()
    return Document()


def _position(link: Link) -> Position | None:
    tracked = TrackedFile.find(real_path(link.path))
    return tracked.position() if tracked else None
