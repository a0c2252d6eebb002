"""A sync pass over linked files."""

from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager
from dataclasses import replace
from pathlib import Path

from mnemo_tui.core.errors import InvalidError, NotFoundError, RefusedError
from mnemo_tui.core.filesync.bullet_merge import losses
from mnemo_tui.core.filesync.link import FileReport, FileState, Link
from mnemo_tui.files import locks
from mnemo_tui.files.atomic import FileChangedError
from mnemo_tui.services.context import Mnemo
from mnemo_tui.services.filesync import apply, arrival, diff, linked_file, relocation, reports
from mnemo_tui.services.filesync.diff import FileDiff
from mnemo_tui.services.filesync.linked_file import HeldError, Opened, require_link, settled
from mnemo_tui.services.filesync.merge_base import MergeBase, with_file_state
from mnemo_tui.services.freshness import arrivals
from mnemo_tui.store import links as link_rows
from mnemo_tui.store import memories

FILE_FAULTS = (HeldError, InvalidError, NotFoundError, RefusedError, FileChangedError, OSError)
"""What holds one file, and leaves the others to go on."""

_ATTEMPTS = 3


def paused(mnemo: Mnemo) -> AbstractContextManager[None]:
    """Keep every other thread and process from syncing. Enter this before any write transaction."""
    return locks.holding(mnemo.paths.home / "sync.lock")


def links(mnemo: Mnemo, paths: Iterable[Path] | None = None) -> list[FileReport]:
    """How these linked files and skill copies stand, or all of them. Nothing is written."""
    return [_report(mnemo, link) for link in _chosen(mnemo, paths)]


def sync(mnemo: Mnemo, paths: Iterable[Path] | None = None) -> list[FileReport]:
    """Carry changes both ways, for these files or for all."""
    chosen = _chosen(mnemo, paths)
    first = dict(_sync_each(mnemo, chosen))
    if len(chosen) == 1 or not any(report.imported for report in first.values()):
        return list(first.values())
    # What one file brought in is owed to the files that had their turn before it.
    return [reports.of_passes(first[key], second) for key, second in _sync_each(mnemo, chosen)]


def sync_link(mnemo: Mnemo, link_id: int, *, accept_losses: bool = False) -> FileReport:
    """One pass over one file, inside `paused`. A fault of the file is reported, not raised."""
    passes = []
    for _ in range(_ATTEMPTS):
        link = relocation.follow_project(mnemo, link_rows.get(mnemo.db, link_id))
        try:
            passes.append(_pass(mnemo, link, accept_losses))
        except FILE_FAULTS as error:
            passes.append(reports.of_failure(link, error))
        # Someone who wrote to either side in the middle of the pass leaves it pending.
        if passes[-1].state is not FileState.PENDING:
            break
    return reports.of_passes(*passes)


def inspect(mnemo: Mnemo, link: Link) -> tuple[Opened, FileDiff]:
    with settled(mnemo, link) as opened:
        merge_base = MergeBase.load(mnemo, linked_file.rescoped(mnemo, link))
        merge_base = arrival.follow(mnemo, merge_base, opened)
    return opened, diff.compare(mnemo, merge_base, opened.document)


def _chosen(mnemo: Mnemo, paths: Iterable[Path] | None) -> list[Link]:
    if paths is None:
        return link_rows.all_links(mnemo.db)
    return [require_link(mnemo, path) for path in paths]


def _sync_each(mnemo: Mnemo, chosen: Iterable[Link]) -> Iterator[tuple[int, FileReport]]:
    for link in chosen:
        with paused(mnemo):
            if link_rows.exists(mnemo.db, link.id):
                yield link.id, sync_link(mnemo, link.id)


def _pass(mnemo: Mnemo, link: Link, accept_losses: bool) -> FileReport:
    _anchor(mnemo, link)
    opened, found = inspect(mnemo, link)
    remarks = (reports.OLD_COPY,) if found.merge_base.was_old_copy else ()
    if remarks:
        opened, found = _complete_old_copy(mnemo, MergeBase.load(mnemo, link), opened, found)
    found.merge_base.save(mnemo)
    if not accept_losses:
        _check_losses(found)
    if imported := found.imports:
        merge_base = apply.import_changes(mnemo, found)
        _anchor(mnemo, link)
        found = diff.compare(mnemo, merge_base, opened.document)
    exported = 0 if found.stays_as_git_left_it else found.exports
    merge_base, opened = apply.export_changes(mnemo, found, opened)
    if exported:
        found = diff.compare(mnemo, merge_base, opened.document)
    report = reports.of_diff(found)
    return replace(report, imported=imported, exported=exported, notes=remarks + report.notes)


def _complete_old_copy(
    mnemo: Mnemo, before: MergeBase, opened: Opened, found: FileDiff
) -> tuple[Opened, FileDiff]:
    opened = opened.write(arrival.with_what_others_wrote(before, opened.document))
    link, ignored = with_file_state(found.link, opened), found.merge_base.ignored | before.ignored
    merge_base = replace(found.merge_base, link=link, ignored=ignored)
    return opened, diff.compare(mnemo, merge_base, opened.document)


def _anchor(mnemo: Mnemo, link: Link) -> None:
    """Anchor any memories of the link's scope that wait for it.

    A bullet can be found outdated later only if what it names is noted while that is there.
    """
    if not link.skill and memories.unanchored(mnemo.db, [link.scope], limit=1):
        arrivals.anchor_if_any(mnemo.at(link.path.parent))


def _report(mnemo: Mnemo, link: Link) -> FileReport:
    try:
        _, found = inspect(mnemo, link)
        _check_losses(found)
    except FILE_FAULTS as error:
        return reports.of_failure(link, error)
    return reports.of_diff(found)


def _check_losses(found: FileDiff) -> None:
    if lost := losses(found.matches):
        raise HeldError(
            f"it lost {len(lost)} of its {len(found.merge_base.bullets)} bullets; `mnemo sync "
            "--release FILE` archives those memories, and `--restore FILE` puts the bullets back"
        )
