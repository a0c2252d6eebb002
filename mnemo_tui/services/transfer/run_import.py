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
from mnemo_tui.formats.source import STANDARD_INPUT
from mnemo_tui.services import embeddings, store_copy
from mnemo_tui.services.capture import propose
from mnemo_tui.services.context import Mnemo
from mnemo_tui.services.freshness import anchoring
from mnemo_tui.services.memories.gate import ChangeWriter
from mnemo_tui.services.transfer import sources
from mnemo_tui.services.transfer.following import changes
from mnemo_tui.services.transfer.following.manage import NewFollowing
from mnemo_tui.services.transfer.importers import FOLLOWABLE
from mnemo_tui.services.transfer.places import Places
from mnemo_tui.services.transfer.report import ImportReport, Remark
from mnemo_tui.services.transfer.sources import ReadFile
from mnemo_tui.services.transfer.writer import IMPORT, Writer


def run(
    mnemo: Mnemo,
    path: Path,
    *,
    format: str | None = None,
    scope: str | None = None,
    dates: DateOrder | None = None,
    follow: bool | None = None,
    dry_run: bool = False,
    progress: Progress = unreported,
) -> ImportReport:
    """Import a file or a folder. Parts that cannot be taken are reported, and the rest goes in.

    With `scope`, everything goes there, whatever the source says. `follow` overrules the choice of
    the files whose later changes reach their memories.
    """
    found = sources.read(path, format, dates, progress)
    formats = {each.format for each in found if each.format}
    report = ImportReport(", ".join(sorted(formats)), dry_run)
    if follow and (path == STANDARD_INPUT or formats.isdisjoint(FOLLOWABLE)):
        raise InvalidError("only Markdown files and auto memory can be followed")
    if dry_run:
        with store_copy.opened(mnemo) as copy:
            _store(copy, path, found, scope, follow, report, progress)
    else:
        _store(mnemo, path, found, scope, follow, report, progress)
        changes.catch_up(mnemo)
        anchoring.catch_up(mnemo)
        embeddings.fill(mnemo, progress)
    return report


def _store(
    mnemo: Mnemo,
    path: Path,
    files: list[ReadFile],
    scope: str | None,
    follow: bool | None,
    report: ImportReport,
    progress: Progress,
) -> None:
    entries = [entry for each in files for entry in each.entries]
    prompts = [record for _, record in entries if isinstance(record, Prompt)]
    if prompts and scope:
        raise InvalidError("a transcript goes to the project of its session; leave out --scope")
    notes = (each for _, each in entries if isinstance(each, Note))
    change = ChangeWriter(mnemo, IMPORT, printable(path.name))
    writer = Writer(change, Places(mnemo, scope, notes), report)
    on_disk = [] if path == STANDARD_INPUT else files
    following = NewFollowing(mnemo, sources.located(path), on_disk, follow)

    def write(part: ReadFile | Entry) -> None:
        if isinstance(part, ReadFile):
            following.bring(writer, part)
        else:
            writer.write(part)

    parts: list[ReadFile | Entry] = []
    for file in files:
        parts += [file] if file in following.files else file.entries
    change.for_each(parts, write, progress)
    with change:
        following.finish(writer)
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
