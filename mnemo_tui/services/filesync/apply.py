"""Carrying changes from a file to the store, and from the store to the file.

Imports are committed first, each with its row of the base. The file is written next, and the base
follows. A crash between any two of these steps lands on "changed alike".
"""

from dataclasses import replace

from mnemo_tui.core.filesync.bullet_merge import Match, MergeOutcome
from mnemo_tui.core.filesync.bullets import Version, text_of, version_of
from mnemo_tui.core.filesync.document import Document
from mnemo_tui.core.filesync.link import Link
from mnemo_tui.core.filesync.wording import fingerprint, respelled
from mnemo_tui.core.model.actor import Actor
from mnemo_tui.core.model.choices import Privacy, Status
from mnemo_tui.core.model.draft import Draft
from mnemo_tui.core.model.memory import Edits, Memory
from mnemo_tui.services.access import TRUST_FLOOR
from mnemo_tui.services.context import Mnemo
from mnemo_tui.services.filesync import arrival, protocol_text
from mnemo_tui.services.filesync.diff import FileDiff
from mnemo_tui.services.filesync.linked_file import Opened
from mnemo_tui.services.filesync.merge_base import MergeBase, with_file_state
from mnemo_tui.services.memories.gate import ChangeWriter
from mnemo_tui.store import links as link_rows
from mnemo_tui.store import memories


def import_changes(mnemo: Mnemo, file_diff: FileDiff) -> MergeBase:
    """Store the file's edits as one undoable step, and return the merge base that leaves."""
    link, text = replace(file_diff.link, left_by_git=False), file_diff.text
    as_file = mnemo.acting_as(Actor("file", str(link.path)))
    imports = file_diff.having(MergeOutcome.IMPORT)
    typed = arrival.were_typed(link, [match.file.text for match in imports if match.file])
    change = ChangeWriter(as_file, "sync", typed=typed)
    change.for_each(imports, lambda match: _import(change, link, match))
    with mnemo.db.write():
        if text and text.merged and text.store == protocol_text.current(mnemo, link.text_name):
            protocol_text.save(as_file, link.text_name, text.merged)
            link = replace(link, text_base=text.file)
        link_rows.update(mnemo.db, link)
    return MergeBase.load(mnemo, link)


def export_changes(mnemo: Mnemo, file_diff: FileDiff, opened: Opened) -> tuple[MergeBase, Opened]:
    """Write what the store changed, unless the file rests, and advance the base."""
    link, text = replace(file_diff.link, store_digest=file_diff.store_digest), file_diff.text
    settled, absent = [MergeOutcome.ALIKE], file_diff.merge_base.absent
    if not (file_diff.stays_as_git_left_it and file_diff.exports):
        opened = opened.write(_as_committed(file_diff, _exported(file_diff)))
        link = replace(with_file_state(link, opened), left_by_git=False)
        link, absent = replace(link, note_round=file_diff.note.round), file_diff.absent
        settled.append(MergeOutcome.EXPORT)
    if text and opened.document.text == text.store:
        link = replace(link, text_base=text.store)
    moved = {m.memory_id: m.store for m in file_diff.having(*settled) if m.memory_id}
    base = {
        each: version
        for each, version in {**file_diff.merge_base.bullets, **moved}.items()
        if version
    }
    merge_base = MergeBase(link, base, frozenset(map(fingerprint, file_diff.ignored)), absent)
    merge_base.save(mnemo)
    return merge_base, opened


def create(change: ChangeWriter, link: Link, version: Version) -> Memory:
    text, category = version.text, version.category
    return change.create(
        Draft(text=text, category=category, scope=link.scope, privacy=link.privacies[0])
    )


def claim(change: ChangeWriter, link: Link, memory: Memory, version: Version) -> Memory:
    """Make the memory say what its bullet says, and make it one that the file may show."""
    shown = version_of(memory).text
    text = respelled(version.text, shown)
    edits = Edits(
        text=memory.text if shown == text else text,
        category=version.category or memory.category,
        status=Status.ACTIVE,
        successor=None,
        reviewed=True,
    )
    if memory.privacy not in link.privacies:
        edits["privacy"] = link.privacies[0]
    if memory.trust < TRUST_FLOOR:
        edits["trust"] = Draft.trust
    if memory.expires_at and memory.expires_at <= change.mnemo.now():
        edits["expires_at"] = None
    return change.update(memory, **edits)


def _import(change: ChangeWriter, link: Link, match: Match) -> None:
    db, version = change.mnemo.db, match.merged
    memory = memories.get(db, match.memory_id) if match.memory_id else None
    if memory and _changed_meanwhile(link, match, memory):
        return
    if memory is None:
        memory = create(change, link, version) if version else None
    elif version is None:
        change.update(memory, status=Status.ARCHIVED)
    elif match.base and match.base.text == text_of(match.file):
        # Moving a bullet does not vouch for a text that an agent has given it meanwhile.
        change.update(memory, category=version.category or memory.category)
    elif memory.privacy is not Privacy.PRIVATE:
        # A private memory is only entered in the base, so that the export takes its bullet out.
        claim(change, link, memory, version)
    if memory:
        link_rows.agree(db, link.id, {memory.id: _as_stored(match.file, memory)})


def _as_stored(bullet: Version | None, memory: Memory) -> Version | None:
    """The bullet in the memory's own spelling, if that is all that tells them apart."""
    text = version_of(memory).text
    is_alike = bullet and fingerprint(bullet.text) == fingerprint(text)
    return replace(bullet, text=text) if bullet and is_alike else bullet


def _changed_meanwhile(link: Link, match: Match, memory: Memory) -> bool:
    """Tell whether another writer came between the diff and the write lock.

    If so, the next diff decides.
    """
    if match.store is None:
        return memory.scope != link.scope or text_of(match.file) not in (
            memory.text,
            memory.statement,
        )
    is_shown = memory.status is Status.ACTIVE and link.covers(memory)
    return not is_shown or version_of(memory) != match.store


def _as_committed(file_diff: FileDiff, document: Document) -> Document:
    """Put returning bullets in their old places, if the block then is the committed one again."""
    if not file_diff.merge_base.absent.keys() - file_diff.absent.keys():
        return document
    committed = arrival.committed(file_diff.link)
    said = [
        ({bullet.text for bullet in each.bullets}, each.text, each.note, each.remarks, each.newline)
        for each in (committed, document)
    ]
    moved = {each for each in committed.bullets if each.category} - set(document.bullets)
    if moved or not committed.begin or said[0] != said[1]:
        return document
    return replace(committed, before=document.before, after=document.after)


def _exported(file_diff: FileDiff) -> Document:
    if not file_diff.exports:
        return file_diff.document
    exports, text = file_diff.having(MergeOutcome.EXPORT), file_diff.text
    changes = {match.place: match.store for match in exports if match.place is not None}
    # A repeated bullet goes with its twin, or the next pass would take it for a new one.
    gone = {m.file.text for m in exports if m.file and m.file.text != text_of(m.store)}
    gone |= file_diff.ignored & file_diff.erased
    changes |= {place: None for place, each in file_diff.unmatched.items() if each.text in gone}
    additions = [match.store for match in exports if match.place is None and match.store]
    document = file_diff.document.mended().guarded(file_diff.note).with_bullets(changes, additions)
    return document.with_text(text.store) if text and text.merged == text.store else document
