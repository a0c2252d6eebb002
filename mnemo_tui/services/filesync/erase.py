"""Taking forgotten memories out of linked files."""

from collections.abc import Collection, Iterable
from dataclasses import replace

from mnemo_tui.core.filesync.bullet_merge import Sides, merge
from mnemo_tui.core.filesync.bullets import tidy
from mnemo_tui.core.filesync.link import Link
from mnemo_tui.core.filesync.wording import fingerprint
from mnemo_tui.core.model.memory import Memory
from mnemo_tui.files.linked import Snapshot
from mnemo_tui.services.context import Mnemo
from mnemo_tui.services.filesync import arrival, relocation, reports, run
from mnemo_tui.services.filesync.linked_file import open_file
from mnemo_tui.services.filesync.merge_base import MergeBase, with_file_state
from mnemo_tui.store import block_candidates
from mnemo_tui.store import links as link_rows


def erase_bullets(mnemo: Mnemo, memories: Iterable[Memory]) -> list[str]:
    """Remove these memories' bullets, and name the files that may still hold their text.

    Call it inside `paused`, and delete the rows before leaving: the bases go with them.
    """
    doomed = {memory.id: memory for memory in memories}
    linked = [link for link in link_rows.all_links(mnemo.db) if not link.skill]
    wordings = block_candidates.wordings(mnemo.db, doomed) if linked else set()
    notes = []
    for link in (relocation.follow_project(mnemo, each) for each in linked):
        merge_base = MergeBase.load(mnemo, link)
        shown = {version.text for each, version in merge_base.bullets.items() if each in doomed}
        try:
            file = _clean(mnemo, merge_base, doomed.keys(), wordings)
        except run.FILE_FAULTS as error:
            if shown:
                _ignore(mnemo, link, shown)
                reason = reports.of_failure(link, error).reason.partition(";")[0]
                notes.append(f"{link.path} may still hold the text, since {reason}")
        else:
            if _still_holds(file, doomed.values(), link):
                notes.append(f"{link.path} has the same words elsewhere, which mnemo leaves alone")
    return notes


def _clean(
    mnemo: Mnemo, merge_base: MergeBase, ids: Collection[int], wordings: Collection[str]
) -> Snapshot:
    opened = open_file(mnemo, merge_base.link)
    merge_base = arrival.follow(mnemo, merge_base, opened)
    base = merge_base.bullets
    document = opened.document.read_as([*(each.text for each in base.values()), *wordings])
    sides = Sides(base=base, file=document.bullets, wanted={}, withheld={}, known={}, ignored=())
    owners = {m.place: m.memory_id for m in merge(sides) if m.memory_id and m.place is not None}
    changes = {
        place: None
        for place, bullet in enumerate(document.bullets)
        if (owners[place] in ids if place in owners else bullet.text in wordings)
    }
    note = document.note.retiring(wordings if merge_base.absent.keys() & ids else ())
    if changes or note != document.note:
        opened = opened.write(document.mended().guarded(note).with_bullets(changes))
        # If the rows survive a crash, the missing bullets must not pass for removals.
        base = {each: version for each, version in base.items() if each not in ids}
        replace(merge_base, link=with_file_state(merge_base.link, opened), bullets=base).save(mnemo)
    return opened.file


def _ignore(mnemo: Mnemo, link: Link, texts: Iterable[str]) -> None:
    """Record these bullets as ignored.

    When the file recovers, these bullets must not come back as new memories.
    """
    with mnemo.db.write():
        digests = link_rows.ignored(mnemo.db, link.id) | set(map(fingerprint, texts))
        link_rows.set_ignored(mnemo.db, link.id, digests)


def _still_holds(file: Snapshot, doomed: Iterable[Memory], link: Link) -> bool:
    text = file.decoded.unix_text
    return any(each.scope == link.scope and tidy(each.text) in text for each in doomed)
