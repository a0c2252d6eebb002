"""What a file and the store last agreed on, and how git moves that point."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Self

from mnemo_tui.core.errors import InvalidError
from mnemo_tui.core.filesync.bullets import Version
from mnemo_tui.core.filesync.document import Document
from mnemo_tui.core.filesync.link import Link, Position
from mnemo_tui.core.safety.secrets import find_secret
from mnemo_tui.files.git.moves import Move, TrackedFile
from mnemo_tui.files.linked import Snapshot, digest, real_path
from mnemo_tui.services.access import TRUST_FLOOR
from mnemo_tui.services.context import Mnemo
from mnemo_tui.services.filesync import linked_file
from mnemo_tui.services.filesync.linked_file import parse
from mnemo_tui.store import block_candidates, memories
from mnemo_tui.store import links as link_rows


@dataclass(frozen=True)
class MergeBase:
    link: Link
    bullets: Mapping[int, Version]
    ignored: frozenset[str]
    """Digests of the bullets that are in the file without anyone having typed them there."""

    @classmethod
    def load(cls, mnemo: Mnemo, link: Link) -> Self:
        return cls(link, link_rows.agreed(mnemo.db, link.id), link_rows.ignored(mnemo.db, link.id))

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


def audience(mnemo: Mnemo, link: Link) -> block_candidates.Audience:
    return block_candidates.Audience(link.scope, link.privacies, TRUST_FLOOR, mnemo.now())


def with_file_state(link: Link, file: Snapshot) -> Link:
    """The link, having seen this version of its file and where git stood at the time."""
    if file.digest == link.file_digest:
        return link
    return replace(link, file_digest=file.digest, position=_position(link))


def follow_git(mnemo: Mnemo, merge_base: MergeBase, file: Snapshot) -> MergeBase:
    """Move the base to whatever a switch, stash or restore put in the file: that is no edit."""
    before = merge_base.link
    link = with_file_state(before, file)
    if link == before and (before.left_by_git or merge_base.ignored):
        # The very bytes that a switch brought may since have been merged in earnest.
        link = replace(link, position=_position(link))
    if link == before:
        return merge_base
    if (link.found_block or "").strip():
        link = replace(link, found_block=None)
    tracked = TrackedFile.find(real_path(link.path))
    if tracked and before.position and link.position:
        move = tracked.last_move(before.position, link.position, file.text)
        if move:
            return _rebased(mnemo, replace(merge_base, link=link), move)
    return replace(merge_base, link=link)


def recognise(
    mnemo: Mnemo, link: Link, bullets: Sequence[Version], base: Mapping[int, Version]
) -> dict[int, Version]:
    """A base for bullets that were agreed elsewhere or earlier, so may be worded the old way."""
    owners = {version.text: memory_id for memory_id, version in base.items()}
    if unknown := {bullet.text for bullet in bullets} - owners.keys():
        owners |= block_candidates.once_worded(mnemo.db, audience(mnemo, link), unknown)
    known = {each.id: each for each in memories.get_many(mnemo.db, set(owners.values()))}
    recognised: dict[int, Version] = {}
    for bullet in bullets:
        if memory := known.get(owners.get(bullet.text, 0)):
            recognised.setdefault(
                memory.id, Version(bullet.text, bullet.category or memory.category)
            )
    return recognised


def _rebased(mnemo: Mnemo, merge_base: MergeBase, move: Move) -> MergeBase:
    link = replace(merge_base.link, left_by_git=True)
    landed, head = _readable(link, move.landed), _readable(link, move.head)
    follows_text = link.is_user_level and link.text_base not in (None, head.text)
    if follows_text and landed.text and not find_secret(landed.text):
        link = replace(link, text_base=landed.text)
    base = recognise(mnemo, link, landed.bullets, merge_base.bullets)
    strangers = {each.text for each in landed.bullets} - {each.text for each in base.values()}
    # What a switch took away and a merge has brought back since is still agreed.
    merged = {each.text for each in head.bullets}
    base |= {
        each: version for each, version in merge_base.bullets.items() if version.text in merged
    }
    return MergeBase(link, base, frozenset(map(digest, strangers)))


def _readable(link: Link, text: str) -> Document:
    with suppress(InvalidError):
        return parse(link, text) or Document()
    return Document()


def _position(link: Link) -> Position | None:
    tracked = TrackedFile.find(real_path(link.path))
    return tracked.position() if tracked else None
