"""Saying how a file stands, and what the user can do about it."""

from collections.abc import Iterator

from mnemo_tui.core.display import counted
from mnemo_tui.core.errors import describe
from mnemo_tui.core.links import MOST_COUNTED, FileReport, FileState, Link
from mnemo_tui.core.sync.bullets import is_bullet
from mnemo_tui.files.atomic import FileChangedError
from mnemo_tui.services.sync import texts
from mnemo_tui.services.sync.reading import WaitingError
from mnemo_tui.services.sync.survey import Survey

_PASSING_FAULTS: dict[type[Exception], FileState] = {
    WaitingError: FileState.WAITING,
    FileChangedError: FileState.PENDING,
}


def of_survey(survey: Survey) -> FileReport:
    link, refusals = survey.link, tuple(_refusals(survey))
    state, reason = _state(survey, refusals)
    return FileReport(
        path=link.path,
        scope=link.scope,
        skill=link.skill,
        state=state,
        reason=reason,
        shown=sum(bool(match.file and match.memory_id) for match in survey.matches),
        left_out=survey.left_out,
        conflicts=survey.conflicts,
        refusals=refusals,
        notes=tuple(_notes(survey)),
    )


def of_failure(link: Link, error: Exception) -> FileReport:
    state = _PASSING_FAULTS.get(type(error), FileState.HELD)
    reason = describe(error).removeprefix(f"{link.path}: ")
    return FileReport(
        path=link.path, scope=link.scope, skill=link.skill, state=state, reason=reason
    )


def _state(survey: Survey, refusals: tuple[str, ...]) -> tuple[FileState, str]:
    if conflicts := survey.conflicts:
        return FileState.CONFLICT, (
            f"{counted(len(conflicts), 'text')} changed both here and in the store; "
            "`mnemo sync FILE --resolve file` (or store, both, edit) decides"
        )
    if refusals:
        return FileState.REFUSED, "part of the block cannot be stored; correct it or remove it"
    if survey.exports and survey.is_resting and not survey.imports:
        return FileState.BEHIND, (
            "git put another version in place, which stays until the store next changes; "
            "`mnemo sync --release FILE` brings it up to date now"
        )
    if survey.exports or survey.imports:
        return FileState.PENDING, "`mnemo sync` will carry the changes over"
    return FileState.SYNCED, ""


def _refusals(survey: Survey) -> Iterator[str]:
    for match, reason in survey.refused.items():
        yield f"line {survey.document.bullet_lines[match.place or 0]}: {reason}"
    if survey.text and survey.text.refusal:
        yield f"{texts.title(survey.link.text_name)}: {survey.text.refusal}"


def _notes(survey: Survey) -> Iterator[str]:
    link, text = survey.link, survey.text
    if survey.left_out:
        more = " or more" if survey.left_out == MOST_COUNTED else ""
        yield (
            f"{counted(survey.left_out)}{more} did not fit (still found by search); "
            "`mnemo pin` keeps one in, and the setting sync.block_chars makes room"
        )
    if survey.ignored:
        yield (
            f"{counted(len(survey.ignored), 'bullet')} came without an edit, as with a branch "
            "switch, and stayed out of the store; `mnemo sync --release FILE` imports them"
        )
    if remarks := survey.document.remarks:
        yield (
            f"{counted(len(remarks), 'line')} among the memories stayed in this file only; "
            "start a line with `- ` to make it a memory"
        )
    if text is None and any(map(is_bullet, survey.document.text.split("\n"))):
        yield "bullets above the mnemo:memories line are not memories; move them below it"
    if text and not text.file:
        yield "it has no protocol text; `mnemo skills update FILE` puts it back"
    elif text and not link.is_user_level and text.file != text.store:
        yield (
            f"its {texts.title(link.text_name)} differs from yours; `mnemo skills update FILE` "
            "merges yours into it, and `mnemo skills take FILE` the other way"
        )
