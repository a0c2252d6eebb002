"""The rows of the Files view, and how each looks."""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from textual.content import Content

from mnemo_tui.core.display import counted
from mnemo_tui.core.filesync.link import Conflict, FileReport, FileState
from mnemo_tui.files.paths import short_path
from mnemo_tui.services import filesync, remote
from mnemo_tui.services.context import Mnemo
from mnemo_tui.services.transfer.following import manage
from mnemo_tui.services.transfer.following.manage import FollowedPath
from mnemo_tui.tui.text import line, literal, muted, spread
from mnemo_tui.tui.widgets import labels
from mnemo_tui.tui.widgets.diffs import Version, side_by_side
from mnemo_tui.tui.widgets.page import BLANK, Block, bullet, fact, problem
from mnemo_tui.tui.widgets.rows import GAP, Heading, heading


@dataclass(frozen=True)
class FileConflict:
    path: Path
    conflict: Conflict


@dataclass(frozen=True)
class Missing:
    """Stands where a linked file or the remote would be."""

    title: str
    advice: str


NO_FILES = Missing(
    "No file is linked",
    "A linked file, such as CLAUDE.md or AGENTS.md, holds your reviewed memories in a block of its "
    "own. Edits flow both ways, and the rest of the file is never touched.",
)
NO_REMOTE = Missing(
    "No remote",
    "A private git repository keeps the same memory on all of your machines. "
    "Private and ephemeral memories never leave this one.",
)

Item = FileReport | FileConflict | FollowedPath | remote.RemoteStatus | remote.Conflict | Missing


def items(mnemo: Mnemo) -> list[Item | Heading]:
    reports = filesync.links(mnemo)
    found: list[Item | Heading] = [heading("Linked files")]
    found += _with_conflicts([each for each in reports if not each.skill]) or [NO_FILES]
    if copies := _with_conflicts([each for each in reports if each.skill]):
        found += [GAP, heading("Skill copies"), *copies]
    if followed := manage.listed(mnemo):
        found += [GAP, heading("Followed files"), *followed]
    found += [GAP, heading("Other machines")]
    return [*found, remote.status(mnemo) or NO_REMOTE, *remote.open_conflicts(mnemo)]


def _with_conflicts(reports: list[FileReport]) -> list[Item]:
    found: list[Item] = []
    for report in reports:
        found += [report, *(FileConflict(report.path, each) for each in report.conflicts)]
    return found


def key(item: Item) -> Hashable:
    if isinstance(item, FileReport):
        return item.path
    if isinstance(item, FollowedPath):
        return "followed", item.path
    return "remote" if isinstance(item, remote.RemoteStatus) else item


def versions(item: FileConflict | remote.Conflict) -> tuple[Version, Version]:
    if isinstance(item, FileConflict):
        return Version("File", item.conflict.file), Version("Store", item.conflict.store)
    other = Version("Other", item.other_text, [labels.author(item.other_author)])
    return Version("Current", item.memory.text), other


def row(item: Item, width: int) -> Content:
    match item:
        case FileReport():
            return spread(line(short_path(item.path)), _state(item), width)
        case FollowedPath():
            return spread(line(short_path(item.path)), _following(item), width)
        case remote.RemoteStatus():
            style = "$error" if item.problem or item.conflicts else "$muted"
            return spread(line(item.url), line(item.summary, style), width)
        case Missing():
            return muted(item.title)
    left, right = versions(item)
    return line("└ conflict ", "$error") + line(left.text or right.text or "")


def detail(item: Item, now: datetime) -> Iterator[Block]:
    match item:
        case FileReport():
            yield from _of_file(item)
        case FollowedPath():
            yield from _of_followed(item)
        case remote.RemoteStatus():
            yield from _of_remote(item, now)
        case Missing():
            yield muted(item.advice)
        case _:
            yield side_by_side(*versions(item))


def _state(report: FileReport) -> Content:
    if report.needs_attention:
        return line(f"✗ {report.state}", "$error")
    if report.state is FileState.SYNCED:
        return line("✓ synced", "$success")
    return line(report.state, "$warning")


def _following(followed: FollowedPath) -> Content:
    if followed.is_missing or followed.trouble:
        return line("missing" if followed.is_missing else "not taken whole", "$warning")
    return muted("new files" if followed.is_folder else counted(followed.memories))


def _of_file(report: FileReport) -> Iterator[Block]:
    yield literal(short_path(report.path), "bold")
    yield BLANK
    yield fact("State", _state(report))
    if report.reason:
        yield fact("Why", report.reason)
    yield fact("Scope", report.scope)
    if report.skill:
        yield fact("Skill", report.skill)
    else:
        cut = f"; {report.left_out:,} more did not fit" if report.left_out else ""
        yield fact("Shows", counted(report.shown) + cut)
    yield from map(problem, report.refusals)
    yield from map(bullet, report.notes)


def _of_followed(followed: FollowedPath) -> Iterator[Block]:
    yield literal(short_path(followed.path), "bold")
    yield BLANK
    if followed.is_folder:
        yield muted("A new file in this folder is imported, and then followed.")
    else:
        yield muted("Changes to this file reach its memories. mnemo never writes to it.")
        yield fact("Holds", counted(followed.memories))
    if followed.trouble:
        yield problem(followed.trouble)


def _of_remote(status: remote.RemoteStatus, now: datetime) -> Iterator[Block]:
    yield literal(status.url, "bold")
    yield BLANK
    yield fact("State", status.summary)
    yield fact("Last sync", labels.when(status.last_sync, now) if status.last_sync else "never")
    yield fact("Syncs", "in the background too" if status.background else "only when you ask")
    yield from (problem(each) for each in (status.problem, *status.skipped) if each)
