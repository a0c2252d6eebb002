"""Saying how a file stands, and what the user can do about it."""

from collections.abc import Iterator
from dataclasses import replace

from mnemo_tui.core.display import counted
from mnemo_tui.core.errors import describe
from mnemo_tui.core.filesync.bullets import is_bullet
from mnemo_tui.core.filesync.link import MOST_COUNTED, FileReport, FileState, Link
from mnemo_tui.files.atomic import FileChangedError
from mnemo_tui.services.filesync import protocol_text
from mnemo_tui.services.filesync.diff import FileDiff
from mnemo_tui.services.filesync.linked_file import WaitingError

OLD_COPY = (
    "an earlier version of the block was saved over it, and what that undid was put back; "
    "if you meant it, use `mnemo archive`, `mnemo restore` or `mnemo add`"
)

_PASSING_FAULTS: dict[type[Exception], FileState] = {
    WaitingError: FileState.WAITING,
    FileChangedError: FileState.PENDING,
}


def of_diff(file_diff: FileDiff) -> FileReport:
    link, refusals = file_diff.link, tuple(_refusals(file_diff))
    state, reason = _state(file_diff, refusals)
    return FileReport(
        path=link.path,
        scope=link.scope,
        skill=link.skill,
        state=state,
        reason=reason,
        shown=sum(bool(match.file and match.memory_id) for match in file_diff.matches),
        left_out=file_diff.left_out,
        conflicts=file_diff.conflicts,
        refusals=refusals,
        notes=tuple(_notes(file_diff)),
    )


def of_failure(link: Link, error: Exception) -> FileReport:
    state = _PASSING_FAULTS.get(type(error), FileState.HELD)
    reason = describe(error).removeprefix(f"{link.path}: ")
    return FileReport(
        path=link.path, scope=link.scope, skill=link.skill, state=state, reason=reason
    )


def of_passes(*passes: FileReport) -> FileReport:
    """Report a file as the last pass left it, with what all of the passes did."""
    last = passes[-1]
    was_old_copy = any(OLD_COPY in each.notes for each in passes)
    return replace(
        last,
        imported=sum(each.imported for each in passes),
        exported=sum(each.exported for each in passes),
        notes=tuple(dict.fromkeys((OLD_COPY, *last.notes))) if was_old_copy else last.notes,
    )


def _state(file_diff: FileDiff, refusals: tuple[str, ...]) -> tuple[FileState, str]:
    if conflicts := file_diff.conflicts:
        return FileState.CONFLICT, (
            f"{counted(len(conflicts), 'text')} changed both here and in the store; "
            "`mnemo sync FILE --resolve file` (or store, both, edit) decides"
        )
    if refusals:
        return FileState.REFUSED, "part of the block cannot be stored; correct it or remove it"
    if file_diff.exports and file_diff.stays_as_git_left_it and not file_diff.imports:
        return FileState.BEHIND, (
            "git put another version in place, which stays until the store next changes; "
            "`mnemo sync --release FILE` brings it up to date now"
        )
    if file_diff.exports or file_diff.imports:
        return FileState.PENDING, "`mnemo sync` will carry the changes over"
    return FileState.SYNCED, ""


def _refusals(file_diff: FileDiff) -> Iterator[str]:
    for match, reason in file_diff.refused.items():
        yield f"line {file_diff.document.bullet_lines[match.place or 0]}: {reason}"
    if file_diff.text and file_diff.text.refusal:
        yield f"{protocol_text.title(file_diff.link.text_name)}: {file_diff.text.refusal}"


def _notes(file_diff: FileDiff) -> Iterator[str]:
    link, text = file_diff.link, file_diff.text
    if file_diff.left_out:
        more = " or more" if file_diff.left_out == MOST_COUNTED else ""
        yield (
            f"{counted(file_diff.left_out)}{more} did not fit (still found by search); "
            "`mnemo pin` keeps one in, and the setting sync.block_chars makes room"
        )
    if outdated := file_diff.outdated:
        yield f"{counted(len(outdated))} left out as outdated; `mnemo lint` says why"
    if others := sum(each.by_others for each in file_diff.absent.values()):
        yield (
            f"{counted(others)} left out by another machine; "
            "`mnemo pin` brings one back, and `mnemo sync --release FILE` all"
        )
    if file_diff.unreviewed:
        yield f"{counted(file_diff.unreviewed, 'bullet')} left out until approved in `mnemo review`"
    if strangers := file_diff.ignored - file_diff.erased:
        yield (
            f"{counted(len(strangers), 'bullet')} came without an edit, as with a branch "
            "switch, and stayed out of the store; `mnemo sync --release FILE` imports them"
        )
    if remarks := file_diff.document.remarks:
        yield (
            f"{counted(len(remarks), 'line')} among the memories stayed in this file only; "
            "start a line with `- ` to make it a memory"
        )
    if text is None and any(map(is_bullet, file_diff.document.text.split("\n"))):
        yield "bullets above the mnemo:memories line are not memories; move them below it"
    if text and not text.file:
        yield "it has no protocol text; `mnemo skills update FILE` puts it back"
    elif text and not link.is_user_level and text.file != text.store:
        yield (
            f"its {protocol_text.title(link.text_name)} differs from yours; "
            "`mnemo skills update FILE` merges yours into it, and `mnemo skills take FILE` "
            "the other way"
        )
