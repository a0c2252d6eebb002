"""Reading and writing a block's note on the bullets that mnemo left out."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

from mnemo_tui.core.filesync.bullet_merge import Match, MergeOutcome
from mnemo_tui.core.filesync.bullets import Version, text_of, version_of
from mnemo_tui.core.filesync.document import Document
from mnemo_tui.core.filesync.left_out import Absent, Note, mark
from mnemo_tui.core.filesync.link import Link
from mnemo_tui.core.model.choices import UNRETIRED, Status
from mnemo_tui.core.model.memory import Memory
from mnemo_tui.services.context import Mnemo
from mnemo_tui.services.filesync.merge_base import MergeBase
from mnemo_tui.store import block_candidates, memories


def stands(mnemo: Mnemo, link: Link, memory: Memory) -> bool:
    """Whether the memory is this file's, and nobody but an agent has taken it out of use."""
    if not link.covers(memory):
        return False
    if memory.status is Status.SUPERSEDED and memory.successor:
        successor = memories.by_uuid(mnemo.db, memory.successor)
        return bool(successor and not successor.reviewed)
    return memory.status in UNRETIRED


def read_note(
    mnemo: Mnemo,
    merge_base: MergeBase,
    document: Document,
    wanted: Mapping[int, Version],
    pinned: Collection[int],
) -> tuple[MergeBase, dict[int, Version]]:
    """Adjust the base and the wanted bullets, so that a merge takes no absence for a removal.

    A missing bullet that the note names moves from the base to the absent ones. An absent one that
    the note calls removed moves back, and the merge then archives its memory.
    """
    note, present = document.note, {each.text for each in document.bullets}
    missed_some = note.round != merge_base.link.note_round
    base, wanted = dict(merge_base.bullets), dict(wanted)
    absent = {} if missed_some else {k: v for k, v in merge_base.absent.items() if k not in base}
    for memory_id, version in merge_base.bullets.items():
        is_missing = version.text not in present
        if is_missing and (missed_some or note.standing & _marks(mnemo, memory_id, version)):
            absent[memory_id] = Absent(base.pop(memory_id), by_others=True)
    for memory in memories.get_many(mnemo.db, list(absent)):
        version, by_others = absent.pop(memory.id)
        marks = _marks(mnemo, memory.id, version)
        if marks & note.retired and not marks & note.standing:
            if memory.status is Status.ACTIVE and version_of(memory).text == version.text:
                base[memory.id] = wanted[memory.id] = Version(version.text, memory.category)
        elif marks & note.standing or not by_others:
            by_others &= text_of(wanted.get(memory.id)) == version.text
            by_others &= memory.id not in pinned and version.text not in present
            absent[memory.id] = Absent(version, by_others)
            if by_others:
                del wanted[memory.id]
    link = replace(merge_base.link, note_round=note.round)
    return replace(merge_base, link=link, bullets=base, absent=absent), wanted


def unretired(mnemo: Mnemo, absent: Mapping[int, Absent], note: Note) -> dict[int, Absent]:
    """Keep those of the absent bullets that the note does not call removed."""
    return {
        memory_id: bullet
        for memory_id, bullet in absent.items()
        if not note.retired & _marks(mnemo, memory_id, bullet.version)
    }


def _marks(mnemo: Mnemo, memory_id: int, version: Version) -> set[str]:
    """Give the marks that may stand for a memory in a note.

    Whoever wrote the note may have known the memory by an earlier wording.
    """
    return set(map(mark, {version.text, *block_candidates.shown_wordings(mnemo.db, [memory_id])}))


def write_note(
    mnemo: Mnemo, merge_base: MergeBase, note: Note, matches: Sequence[Match]
) -> tuple[Note, dict[int, Absent]]:
    """The note, and the bullets that it stands for, once the store's side has been written."""
    link, shown, leaving = merge_base.link, {}, {}
    for match in matches:
        if version := match.store if match.outcome is MergeOutcome.EXPORT else match.file:
            shown[match.memory_id] = version.text
        elif match.file and match.memory_id:
            leaving[match.memory_id] = Absent(match.file, by_others=False)
    roomy = note.with_room() if leaving else note
    absent = {**(merge_base.absent if roomy == note else {}), **leaving}
    staying_out = {
        memory.id: absent[memory.id]
        for memory in memories.get_many(mnemo.db, absent)
        if memory.id not in shown and stands(mnemo, link, memory)
    }

    def wordings(ids: Collection[int]) -> set[str]:
        """Give every wording of these memories.

        A reader who is several commits behind knows a bullet by an earlier one.
        """
        earlier = block_candidates.shown_wordings(mnemo.db, ids)
        return earlier | {absent[each].version.text for each in ids}

    note = roomy.retiring(wordings(absent.keys() - staying_out.keys()))
    ours = [each for each, bullet in staying_out.items() if not bullet.by_others]
    unnamed = [each for each in ours if mark(absent[each].version.text) not in note.standing]
    return note.naming(wordings(unnamed)).without(shown.values()), staying_out
