"""Importing a file, with a preview. Slow to load, since it knows every format."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from mnemo_tui.core.display import counted
from mnemo_tui.core.errors import InvalidError
from mnemo_tui.core.model.limits import check_text
from mnemo_tui.files.paths import short_path
from mnemo_tui.services.transfer import discovery, report, run_import
from mnemo_tui.tui.dialogs.base import Confirm, Notice
from mnemo_tui.tui.dialogs.forms import Prompt
from mnemo_tui.tui.dialogs.picker import Option, Picker
from mnemo_tui.tui.shell import Shell
from mnemo_tui.tui.text import line, literal, muted
from mnemo_tui.tui.widgets.page import Block, Section, bullet, fact

_MOST_REMARKS = 50


def typed_path(app: Shell, typed: str) -> Path:
    check_text(typed, "path")
    try:
        return app.mnemo.cwd / Path(typed).expanduser()
    except RuntimeError:
        raise InvalidError(f"{typed} starts with an unknown user; write the path in full") from None


async def import_any(app: Shell) -> None:
    """Offer what other tools have left on this machine, before asking for a path."""
    found = [
        Option(
            partial(import_path, app, each.path),
            line(short_path(each.path)),
            muted(each.description),
        )
        for each in await app.services.call(discovery.discover)
    ]
    other = Option(partial(import_typed, app), line("Another file or folder…"))
    if chosen := (await app.ask(Picker("Import", [*found, other])) if found else other):
        await chosen.value()


async def import_typed(app: Shell) -> None:
    previewed: list[tuple[Path, report.ImportReport]] = []

    async def preview(typed: str) -> None:
        path = typed_path(app, typed)
        previewed.append((path, await _rehearse(app, path)))

    note = "A file or a folder. You see what it holds before anything is stored."
    if await app.ask(
        Prompt("Import", {"Path": "CLAUDE.md, memory.jsonl, facts.db…"}, preview, note)
    ):
        await _offer(app, *previewed[-1])


async def import_path(app: Shell, path: Path) -> None:
    await _offer(app, path, await _rehearse(app, path))


async def _rehearse(app: Shell, path: Path) -> report.ImportReport:
    with app.working(f"Reading {path.name}") as work:
        return await app.services.call(run_import.run, path, dry_run=True, progress=work.report)


async def _offer(app: Shell, path: Path, rehearsed: report.ImportReport) -> None:
    if not (rehearsed.imported or rehearsed.updated or rehearsed.retired or rehearsed.others):
        await app.ask(Notice(f"Nothing new in {short_path(path)}", list(_described(rehearsed))))
    elif await app.ask(
        Confirm(f"Import {short_path(path)}?", list(_described(rehearsed)), "import")
    ):
        with app.working("Importing") as work:
            report = await app.services.call(run_import.run, path, progress=work.report)
        app.say(f"Imported {counted(report.imported)}", undoable=report.imported > 0)


def _described(report: report.ImportReport) -> Iterator[Block]:
    yield fact("Format", report.format)
    yield fact("New", counted(report.imported))
    counts = {
        "Updated": report.updated,
        "Archived": report.retired,
        "To review": report.pending_review,
        "Skipped": len(report.skipped),
    }
    yield from (fact(name, f"{count:,}") for name, count in counts.items() if count)
    for name, each in (("Scopes", report.scopes), ("Also", report.others)):
        if each:
            yield fact(name, ", ".join(f"{key} {count:,}" for key, count in each.items()))
    if report.followed:
        yield fact("Follows", f"later changes to {counted(len(report.followed), 'file')}")
    if report.problems:
        yield Section(f"Cannot be taken · {len(report.problems):,}")
    for remark in report.problems[:_MOST_REMARKS]:
        yield bullet(muted(f"{remark.place}: ") + literal(remark.cause))
