"""Putting the protocol text into a linked block, and taking it out again."""

from dataclasses import replace
from pathlib import Path

from mnemo_tui.core.filesync.link import PROTOCOL, OriginalContent
from mnemo_tui.services.context import Mnemo
from mnemo_tui.services.filesync import protocol_text, run
from mnemo_tui.services.filesync.linked_file import find_link, require_link
from mnemo_tui.services.filesync.merge_base import with_file_state


def is_carried(mnemo: Mnemo, path: Path) -> bool:
    link = find_link(mnemo, path)
    return link is not None and link.text_base is not None


def would_change(mnemo: Mnemo, path: Path, wanted: bool) -> bool:
    """Tell whether `carry` has work to do.

    Text that someone has edited stays, and so does text that was there before the link.
    """
    link = find_link(mnemo, path)
    if link is None or wanted == (link.text_base is not None):
        return False
    try:
        text = run.inspect(mnemo, link)[1].text
    except run.FILE_FAULTS:
        return False
    return text is None or (text.file == text.base and link.found is not OriginalContent.OURS)


def carry(mnemo: Mnemo, path: Path, wanted: bool) -> None:
    """Have a block carry the protocol text from now on, or go without it."""
    with run.paused(mnemo):
        if not would_change(mnemo, path, wanted):
            return
        opened, found = run.inspect(mnemo, require_link(mnemo, path))
        base = protocol_text.current(mnemo, PROTOCOL) if wanted else None
        text = (opened.document.text or base) if base else ""
        opened = opened.write(opened.document.with_text(text))
        link = replace(with_file_state(found.link, opened), text_base=base)
        replace(found.merge_base, link=link).save(mnemo)
        run.sync_link(mnemo, link.id)
