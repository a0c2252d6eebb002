"""Writing a block or a skill where there is none, or adopting the one that is there."""

from dataclasses import replace

from mnemo_tui.core.errors import InvalidError, RefusedError
from mnemo_tui.core.filesync.document import Document, add_block, check_no_git_markers, found_in
from mnemo_tui.core.filesync.line_merge import likeness
from mnemo_tui.core.filesync.link import Link, OriginalContent
from mnemo_tui.core.filesync.wording import fingerprint
from mnemo_tui.core.safety.secrets import find_secret
from mnemo_tui.files import packaged
from mnemo_tui.files.linked import Snapshot, real_path
from mnemo_tui.services.context import Mnemo
from mnemo_tui.services.filesync import protocol_text
from mnemo_tui.services.filesync.linked_file import HeldError, Opened, is_foreign, parse
from mnemo_tui.services.filesync.merge_base import MergeBase, recognise, with_file_state
from mnemo_tui.store import erased_wordings
from mnemo_tui.store import links as link_rows

_SAME_SKILL = 0.5


def place(mnemo: Mnemo, link: Link) -> Link:
    """Make sure that the link is recorded, and that its file holds our part."""
    if link.placed and link.target != real_path(link.path):
        return link
    if link.id and is_foreign(mnemo, link):
        raise HeldError(f"its folder no longer holds the project {link.scope}")
    file = Snapshot.take(link.path)
    check_no_git_markers(file.text)
    document = parse(link, file.text, file.decoded.newline)
    if document and link.placed:
        return link
    if document:
        # With an id the link was recorded, so this is our own block and a crash came after it.
        link = link if link.id else _adopted(mnemo, link, document)
    else:
        found = found_in(None if file.data is None else file.text)
        kept = link.id and link.found is OriginalContent.NOTHING and not file.text
        link = replace(link, found=link.found if kept else found, found_block=None)
        newline = file.decoded.newline
        document = Document(newline=newline) if link.skill else add_block(file.text, newline)
    return _fill(mnemo, link, Opened(file, document))


def _adopted(mnemo: Mnemo, link: Link, document: Document) -> Link:
    """Note in a new link that our part was there already, so that unlinking gives it back."""
    if link.skill:
        ours = (protocol_text.current(mnemo, link.skill), packaged.read(link.skill))
        if max(likeness(each, document.text) for each in ours) < _SAME_SKILL:
            raise RefusedError(f"{link.path} is someone else's skill of that name; move it first")
        return replace(link, found=OriginalContent.OURS)
    may_be_kept = not (find_secret(document.inside) or _erased(mnemo, link, document))
    inside = document.inside if may_be_kept else None
    return replace(link, found=OriginalContent.OURS, found_block=inside)


def _erased(mnemo: Mnemo, link: Link, document: Document) -> set[str]:
    return erased_wordings.among(mnemo.db, link.scope, (each.text for each in document.bullets))


def _fill(mnemo: Mnemo, link: Link, opened: Opened) -> Link:
    is_new, document = not link.id, opened.document
    if link.text_base is not None:
        ours = protocol_text.current(mnemo, link.text_name)
        document = document.with_text(document.text or ours)
        # A copy from elsewhere grew out of the packaged text, so that is what it is compared with.
        base = ours if document.text == ours else packaged.read(link.text_name)
        link = replace(link, text_base=base)
    # Record how the file was found before changing it, so that a crash cannot lose that.
    link = replace(link, placed=False, left_by_git=False)
    with mnemo.db.write():
        link = link_rows.insert(mnemo.db, link) if is_new else link
        MergeBase(link, {}, frozenset()).save(mnemo)
    try:
        written = opened.write(document)
    except (InvalidError, HeldError, OSError):
        if is_new:
            with mnemo.db.write():
                link_rows.delete(mnemo.db, link.id)
        raise
    link = replace(with_file_state(link, written), placed=True)
    erased = _erased(mnemo, link, document)
    agreed = recognise(mnemo, link, document.bullets, {})
    MergeBase(link, agreed, frozenset(map(fingerprint, erased))).save(mnemo)
    return link
