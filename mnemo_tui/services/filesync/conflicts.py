"""The user's decisions: settling a conflict, and releasing a file that is held or behind."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from mnemo_tui.core.errors import InvalidError, RefusedError, StaleError, describe
from mnemo_tui.core.filesync.bullet_merge import Match, losses
from mnemo_tui.core.filesync.bullets import Version, tidy
from mnemo_tui.core.filesync.line_merge import merge_keeping_both, merge_preferring
from mnemo_tui.core.filesync.lines import tidy_prose
from mnemo_tui.core.filesync.link import Conflict, FileReport, Link, Resolution
from mnemo_tui.core.filesync.wording import fingerprint
from mnemo_tui.core.model.choices import Status
from mnemo_tui.core.model.memory import Memory
from mnemo_tui.files.linked import real_path
from mnemo_tui.services.context import Mnemo
from mnemo_tui.services.filesync import apply, first_write, protocol_text, run
from mnemo_tui.services.filesync.diff import FileDiff, TextSides
from mnemo_tui.services.filesync.linked_file import HeldError, VacantError, require_link
from mnemo_tui.services.memories import queries
from mnemo_tui.services.memories.gate import ChangeWriter
from mnemo_tui.store import links as link_rows


def resolve(
    mnemo: Mnemo, path: Path, conflict: Conflict, resolution: Resolution, text: str | None = None
) -> FileReport:
    """Settle one conflict; `EDIT` with a `text` of the user's. The losing side stays in history."""
    if resolution is Resolution.EDIT and not (text or "").strip():
        raise InvalidError("the edited text is empty")
    with run.paused(mnemo):
        link = require_link(mnemo, path)
        _, found = run.inspect(mnemo, link)
        if conflict not in found.conflicts:
            raise StaleError(f"that conflict in {path} has changed since it was shown; look again")
        with ChangeWriter(mnemo, "resolve", typed=True) as change:
            replace(found.merge_base, link=replace(found.link, left_by_git=False)).save(mnemo)
            if conflict.memory_id:
                match = next(each for each in found.matches if each.memory_id == conflict.memory_id)
                memory = queries.get(mnemo, conflict.memory_id)
                _settle_memory(change, link, memory, match, resolution, tidy(text or ""))
            elif found.text:
                _settle_text(mnemo, found.link, found.text, resolution, tidy_prose(text or ""))
        return run.sync_link(mnemo, link.id)


def release(mnemo: Mnemo, path: Path, resolution: Resolution = Resolution.FILE) -> FileReport:
    """Go on with a file that is held or behind.

    `FILE` accepts its removals and its unknown bullets; `STORE` writes removed bullets back.
    A block or a skill that is gone altogether is written afresh, and nothing is archived.
    """
    with run.paused(mnemo):
        link = require_link(mnemo, path)
        link = replace(link, target=real_path(link.path))
        try:
            with suppress(VacantError):
                _let_go(mnemo, run.inspect(mnemo, link)[1], resolution)
                return run.sync_link(mnemo, link.id, accept_losses=True)
            first_write.place(mnemo, link)
        except (HeldError, InvalidError) as error:
            raise RefusedError(f"{link.path} cannot be released: {describe(error)}") from None
        return run.sync_link(mnemo, link.id)


def _let_go(mnemo: Mnemo, found: FileDiff, resolution: Resolution) -> None:
    ours = {key: each._replace(by_others=False) for key, each in found.merge_base.absent.items()}
    merge_base = replace(found.merge_base, link=replace(found.link, left_by_git=False), absent=ours)
    if resolution is Resolution.FILE:
        merge_base = replace(merge_base, ignored=frozenset(map(fingerprint, found.erased)))
    else:
        lost = {match.memory_id for match in losses(found.matches)}
        base = {each: version for each, version in merge_base.bullets.items() if each not in lost}
        merge_base = replace(merge_base, bullets=base)
    merge_base.save(mnemo)


def _settle_memory(
    change: ChangeWriter,
    link: Link,
    memory: Memory,
    match: Match,
    resolution: Resolution,
    text: str,
) -> None:
    """Change the store, and take the file's side as the base: the next export does the rest."""
    db, typed = change.mnemo.db, match.file
    if typed and (not link.covers(memory) or (resolution is Resolution.BOTH and match.store)):
        link_rows.agree(db, link.id, {memory.id: None})
        memory = apply.create(change, link, typed)
        if resolution is Resolution.STORE:
            change.update(memory, status=Status.ARCHIVED)
    elif typed and resolution in (Resolution.FILE, Resolution.BOTH):
        apply.claim(change, link, memory, typed)
    elif typed:
        change.update(memory, text=typed.text, category=typed.category or memory.category)
        change.update(memory, text=memory.text, category=memory.category, reviewed=memory.reviewed)
    elif resolution is Resolution.FILE:
        change.update(memory, status=Status.ARCHIVED)
    if resolution is Resolution.EDIT:
        apply.claim(change, link, memory, Version(text, None))
    link_rows.agree(db, link.id, {memory.id: typed})


def _settle_text(
    mnemo: Mnemo, link: Link, sides: TextSides, resolution: Resolution, text: str
) -> None:
    settled = {
        Resolution.FILE: merge_preferring(sides.base, sides.file, sides.store),
        Resolution.STORE: merge_preferring(sides.base, sides.store, sides.file),
        Resolution.BOTH: merge_keeping_both(sides.base, sides.file, sides.store),
        Resolution.EDIT: text,
    }[resolution]
    for version in (sides.file, settled):
        protocol_text.save(mnemo, link.text_name, version)
    link_rows.update(mnemo.db, replace(link, text_base=sides.file, left_by_git=False))
