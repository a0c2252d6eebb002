"""Printing how linked files stand."""

import re
import shlex
from collections.abc import Iterator
from difflib import unified_diff
from pathlib import Path

from mnemo_tui.cli.output import say, show, show_json
from mnemo_tui.core.display import counted, one_line
from mnemo_tui.core.filesync.link import Conflict, FileReport, FileState

_FILE_IN_ADVICE = re.compile(r"(?<= )FILE(?=[ `])")


def show_reports(reports: FileReport | list[FileReport], as_json: bool) -> None:
    """Print one line a file on standard output, and beneath it any advice on standard error."""
    if as_json:
        show_json(reports)
        return
    for report in reports if isinstance(reports, list) else [reports]:
        show(f"{report.state:<9} {report.path}  ({', '.join(_facts(report))})")
        for conflict in report.conflicts:
            show("\n".join(f"  {line}" for line in _sides(conflict)))
        for remark in filter(None, (*report.refusals, report.reason, *report.notes)):
            say(f"  {_as_typed(report.path).join(_FILE_IN_ADVICE.split(remark))}")


def _as_typed(path: Path) -> str:
    """The path as an argument, so that the advice can be pasted."""
    here = Path.cwd()
    return shlex.quote(str(path.relative_to(here) if path.is_relative_to(here) else path))


def _facts(report: FileReport) -> Iterator[str]:
    yield report.scope
    if report.skill:
        yield "skill"
    elif report.state not in (FileState.HELD, FileState.WAITING, FileState.UNLINKED):
        yield counted(report.shown)
    if report.imported:
        yield f"{report.imported} imported"
    if report.exported:
        yield f"{report.exported} written"


def _sides(conflict: Conflict) -> Iterator[str]:
    if conflict.memory_id is None:
        store, file = ((side or "").splitlines() for side in (conflict.store, conflict.file))
        yield from unified_diff(store, file, "store", "file", n=1, lineterm="")
        return
    yield f"memory {conflict.memory_id}"
    yield f"  was:   {one_line(conflict.base or '')}"
    yield f"  file:  {one_line(conflict.file or '(removed)')}"
    yield f"  store: {one_line(conflict.store or '(no longer for this file)')}"
