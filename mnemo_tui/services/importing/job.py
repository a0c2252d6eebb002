"""An import from start to finish."""

from pathlib import Path

from mnemo_tui.core.display import printable
from mnemo_tui.core.errors import InvalidError
from mnemo_tui.core.progress import Progress, unreported
from mnemo_tui.formats.dates import DateOrder
from mnemo_tui.formats.records import Entry, Note, Prompt
from mnemo_tui.services import embeddings, rehearsal
from mnemo_tui.services.context import Mnemo
from mnemo_tui.services.gate import Change
from mnemo_tui.services.importing import reading, sessions
from mnemo_tui.services.importing.placing import Places
from mnemo_tui.services.importing.report import ImportReport
from mnemo_tui.services.importing.writer import Writer


def run(
    mnemo: Mnemo,
    path: Path,
    *,
    format: str | None = None,
    scope: str | None = None,
    dates: DateOrder | None = None,
    dry_run: bool = False,
    progress: Progress = unreported,
) -> ImportReport:
    """Import a file or a folder. Parts that cannot be taken are reported, and the rest goes in.

    With `scope`, everything goes there, whatever the source says.
    """
    found = reading.read(path, format, dates, progress)
    report = ImportReport(", ".join(sorted(found.formats)), dry_run)
    if dry_run:
        with rehearsal.copy_of(mnemo) as copy:
            _store(copy, path, found.entries, scope, report, progress)
    else:
        _store(mnemo, path, found.entries, scope, report, progress)
        embeddings.fill(mnemo, progress)
    return report


def _store(
    mnemo: Mnemo,
    path: Path,
    entries: list[Entry],
    scope: str | None,
    report: ImportReport,
    progress: Progress,
) -> None:
    prompts = [record for _, record in entries if isinstance(record, Prompt)]
    if prompts and scope:
        raise InvalidError("a transcript goes to the project of its session; leave out --scope")
    folders = (each.folder for _, each in entries if isinstance(each, Note) and each.folder)
    change = Change(mnemo, "import", printable(path.name))
    writer = Writer(change, Places(mnemo, scope, folders), report)
    change.for_each(entries, writer.write, progress)
    sessions.propose(mnemo, prompts, report, progress)
