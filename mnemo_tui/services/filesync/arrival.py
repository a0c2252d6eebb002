"""Finding out how a file came to be as it is, and moving the base past whatever was no edit."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from mnemo_tui.core.errors import InvalidError
from mnemo_tui.core.filesync import sightings
from mnemo_tui.core.filesync.bullet_merge import match_similar
from mnemo_tui.core.filesync.bullets import Version, version_of
from mnemo_tui.core.filesync.document import Document
from mnemo_tui.core.filesync.left_out import mark
from mnemo_tui.core.filesync.link import Link
from mnemo_tui.core.filesync.sightings import Sighting
from mnemo_tui.core.filesync.wording import fingerprint
from mnemo_tui.core.safety.secrets import find_secret
from mnemo_tui.files.git.moves import Move
from mnemo_tui.services.context import Mnemo
from mnemo_tui.services.filesync import absences
from mnemo_tui.services.filesync.linked_file import Opened, in_git, parse
from mnemo_tui.services.filesync.merge_base import MergeBase, position, recognise, with_file_state
from mnemo_tui.store import erased_wordings, memories


def follow(mnemo: Mnemo, merge_base: MergeBase, opened: Opened) -> MergeBase:
    """The base for the file as it is now. A switch, a reset or an old copy changes no memory."""
    before, document = merge_base.link, opened.document
    link = with_file_state(before, opened)
    if link.file_digest == before.file_digest:
        # The very bytes that a switch brought may since have been merged in earnest.
        if before.left_by_git or merge_base.ignored:
            link = replace(link, position=position(link))
        if link.position == before.position:
            return replace(merge_base, link=link)
    if (link.found_block or "").strip():
        link = replace(link, found_block=None)
    merge_base = replace(merge_base, link=link)
    tracked = in_git(link)
    if tracked and before.position and link.position:
        if move := tracked.last_move(before.position, link.position, opened.file.text):
            return _after_pull(mnemo, _after_move(mnemo, merge_base, move), document)
        if tracked.was_pulled(before.position, link.position):
            return _after_pull(mnemo, merge_base, document)
    if old_copy := _after_old_copy(mnemo, merge_base, before, document):
        return old_copy
    typed = sightings.recorded(before.sightings, link.sightings[-1]._replace(typed=True))
    return replace(merge_base, link=replace(link, sightings=typed))


def with_what_others_wrote(before: MergeBase, old_copy: Document) -> Document:
    """An old copy, given back the committed bullets and notes that this store could not rewrite.

    Once committed, their absence would be a removal to whoever wrote them.
    """
    head, present = committed(before.link), {fingerprint(each.text) for each in old_copy.bullets}
    lost = [
        each
        for each in head.bullets
        if before.ignores(each.text) and fingerprint(each.text) not in present
    ]
    note = replace(old_copy.note, standing=old_copy.note.standing | head.note.standing)
    if not lost and note == old_copy.note:
        return old_copy
    return old_copy.guarded(note).with_bullets({}, lost)


def were_typed(link: Link, texts: Sequence[str]) -> bool:
    """Whether these new bullets were typed on this machine, and did not come with git or a link."""
    if not (link.sightings and link.sightings[-1].typed):
        return False
    return {fingerprint(each.text) for each in committed(link).bullets}.isdisjoint(
        map(fingerprint, texts)
    )


def committed(link: Link) -> Document:
    """The file as HEAD has it, or an empty one."""
    tracked = in_git(link)
    return _readable(link, tracked.committed()) if tracked else Document()


def _after_move(mnemo: Mnemo, merge_base: MergeBase, move: Move) -> MergeBase:
    link = replace(merge_base.link, left_by_git=True)
    landed, head = _readable(link, move.landed), _readable(link, move.head)
    follows_text = link.is_user_level and link.text_base not in (None, head.text)
    if follows_text and landed.text and not find_secret(landed.text):
        link = replace(link, text_base=landed.text)
    rebased = _based_on(mnemo, replace(merge_base, link=link), landed.bullets)
    # What a switch took away and a merge has brought back since is still agreed.
    merged = {fingerprint(each.text) for each in head.bullets}
    still = {each: v for each, v in merge_base.bullets.items() if fingerprint(v.text) in merged}
    absent = absences.unretired(mnemo, merge_base.absent, landed.note)
    return replace(rebased, bullets={**rebased.bullets, **still}, absent=absent)


def _after_pull(mnemo: Mnemo, merge_base: MergeBase, document: Document) -> MergeBase:
    """Give the base for a file that a pull has changed.

    A bullet with a wording that the store has had is no news: its writer is only behind.
    """
    link, base = merge_base.link, dict(merge_base.bullets)
    bullets = [each for each in document.bullets if not merge_base.ignores(each.text)]
    known = recognise(mnemo, link, bullets, base)
    for memory in memories.get_many(mnemo.db, known):
        agreed = base.get(memory.id)
        # If only the file has moved, even a return to an earlier wording is somebody's edit.
        is_edit = agreed and agreed.text in (version_of(memory).text, known[memory.id].text)
        if not is_edit and absences.stands(mnemo, link, memory):
            base[memory.id] = known[memory.id]
    return replace(merge_base, bullets=base)


def _after_old_copy(
    mnemo: Mnemo, merge_base: MergeBase, before: Link, document: Document
) -> MergeBase | None:
    """Give the base if someone has saved a copy that they read before the block last changed."""
    link = merge_base.link
    old = sightings.nearest_earlier(before.sightings, link.sightings[-1])
    if not (old and _is_old_copy(mnemo, merge_base, document, old, last=before.sightings[-1])):
        return None
    kept = [each for each in document.bullets if old.shows(each)]
    agreed = {each: version for each, version in merge_base.bullets.items() if old.shows(version)}
    rebased = _based_on(mnemo, replace(merge_base, link=replace(link, left_by_git=False)), kept)
    return replace(rebased, bullets={**agreed, **rebased.bullets}, was_old_copy=True)


def _is_old_copy(
    mnemo: Mnemo, merge_base: MergeBase, document: Document, old: Sighting, last: Sighting
) -> bool:
    """Tell a copy of the `old` version from an edit of the `last` that happens to resemble it.

    Taking back one change by hand gives the same bullets, so it takes more than that to count.
    """
    link, now = merge_base.link, merge_base.link.sightings[-1]
    has_other_prose = now.prose != last.prose
    lost = {
        memory_id: {version.text}
        for memory_id, version in merge_base.bullets.items()
        if not now.shows(version) and not old.shows(version)
    }
    back = [each for each in document.bullets if old.shows(each) and not last.shows(each)]
    if not back:
        new = {
            each.text: place for place, each in enumerate(document.bullets) if not last.shows(each)
        }
        lacks_all_since = now.bullets & last.bullets == old.bullets
        return has_other_prose and lacks_all_since and not match_similar(new, lost)
    returned = recognise(mnemo, link, back, {}).keys()
    # Whoever types a bullet that was left out leaves its mark in the note.
    left_out = (each.version.text for key, each in merge_base.absent.items() if key in returned)
    return (
        has_other_prose
        or len(returned | lost.keys()) > 1
        or any(mark(text) not in document.note.standing for text in left_out)
        or not all(map(link.covers, memories.get_many(mnemo.db, returned)))
        or bool(erased_wordings.among(mnemo.db, link.scope, (each.text for each in back)))
    )


def _based_on(mnemo: Mnemo, merge_base: MergeBase, bullets: Sequence[Version]) -> MergeBase:
    """Take these bullets as agreed. Those that the store never had stay out of it."""
    base = recognise(mnemo, merge_base.link, bullets, merge_base.bullets)
    known = {fingerprint(each.text) for each in base.values()}
    strangers = frozenset(fingerprint(each.text) for each in bullets) - known
    return replace(merge_base, bullets=base, ignored=strangers)


def _readable(link: Link, text: str) -> Document:
    with suppress(InvalidError):
        return parse(link, text, "\r\n" if "\r\n" in text else "\n") or Document()
    return Document()
