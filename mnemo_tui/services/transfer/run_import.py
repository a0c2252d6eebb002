"""An import from start to finish. Past sessions with an agent pass through capture."""

from collections import defaultdict
from collections.abc import Iterable
from functools import partial
from pathlib import Path

from mnemo_tui.core.display import printable
from mnemo_tui.core.errors import InvalidError, RefusedError
from mnemo_tui.core.progress import Progress, unreported
from mnemo_tui.formats.dates import DateOrder
from mnemo_tui.formats.records import Entry, Note, Prompt
from mnemo_tui.services import backup, embeddings
from mnemo_tui.services.capture import propose
from mnemo_tui.services.context import Mnemo
from mnemo_tui.services.freshness import anchoring
from mnemo_tui.services.memories.gate import ChangeWriter
from mnemo_tui.services.transfer import sources
from mnemo_tui.services.transfer.places import Places
from mnemo_tui.services.transfer.report import ImportReport, Remark
from mnemo_tui.services.transfer.writer import Writer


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
    found = sources.read(path, format, dates, progress)
    report = ImportReport(", ".join(sorted(found.formats)), dry_run)
    if dry_run:
        with backup.dry_run_copy(mnemo) as copy:
            _store(copy, path, found.entries, scope, report, progress)
    else:
        _store(mnemo, path, found.entries, scope, report, progress)
        anchoring.catch_up(mnemo)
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
    notes = (each for _, each in entries if isinstance(each, Note))
    change = ChangeWriter(mnemo, "import", printable(path.name), typed=False)
    writer = Writer(change, Places(mnemo, scope, notes), report)
    change.for_each(entries, writer.write, progress)
    _propose_from_sessions(mnemo, prompts, report, progress)


def _propose_from_sessions(
    mnemo: Mnemo, prompts: Iterable[Prompt], report: ImportReport, progress: Progress
) -> None:
    sessions = defaultdict(list)
    for prompt in prompts:
        sessions[prompt.session].append(prompt)
    for done, (session, said) in enumerate(sessions.items(), 1):
        place = f"session {session}"
        try:
            captured = _capture(mnemo, said)
        except (InvalidError, RefusedError) as error:
            report.problems.append(Remark(place, str(error)))
        else:
            for memory in captured.proposed:
                report.count_memory(memory.scope, pending=True)
            report.skipped += [Remark(place, "the statement is already here")] * captured.known
        progress("capture", done, len(sessions))


def _capture(mnemo: Mnemo, said: list[Prompt]) -> propose.Captured:
    first = said[0]
    there = mnemo.at(first.folder) if first.folder else mnemo
    # Clients log a prompt more than once. The LLM stays out: it would answer differently next time.
    texts = list(dict.fromkeys(each.text for each in said))
    run = partial(
        propose.capture_text, there, texts, session=first.session, at=first.at, llm_seconds=0
    )
    # Capture counts a correction that it hears again, and a second import is not a second time.
    foreseen = run(dry_run=True)
    return run() if foreseen.texts else foreseen
