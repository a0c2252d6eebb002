"""`mnemo import` and `mnemo export`."""

import sys
from collections import defaultdict
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING

import click

from mnemo_tui.cli.following import show_followed, stop_following
from mnemo_tui.cli.options import PATH, OneOf, dry_run_option, json_option, pass_mnemo
from mnemo_tui.cli.output import fail, progress_bar, say, show, show_json, show_table
from mnemo_tui.core.display import counted
from mnemo_tui.core.errors import InvalidError
from mnemo_tui.formats.dates import DateOrder
from mnemo_tui.services.context import Mnemo

if TYPE_CHECKING:
    from mnemo_tui.services.transfer.report import ImportReport

_PLACES_SHOWN = 5


def _known_format(context: click.Context, option: click.Parameter, name: str | None) -> str | None:
    from mnemo_tui.services.transfer import importers

    try:
        return name and importers.named(name)
    except InvalidError as error:
        raise click.BadParameter(str(error)) from None


@click.command("import")
@click.argument("path", required=False, type=PATH)
@click.option(
    "--format",
    metavar="FORMAT",
    callback=_known_format,
    help="jsonl, npm-mnemo, server-memory, recallnest, engram, claude-mem, mem0, "
    "claude-memory, md, json, csv, claude, codex or gemini. Default: detected.",
)
@click.option("--scope", "-s", help="Put everything in global, or in the project of this name.")
@click.option("--dates", type=OneOf(DateOrder), metavar="dmy|mdy", help="How to read 01/02/2026.")
@click.option(
    "--follow/--no-follow",
    default=None,
    help="Whether later changes reach the memories. Default: for instructions and auto memory.",
)
@click.option("--following", is_flag=True, help="List the followed files.")
@click.option("--unfollow", is_flag=True, help="Stop following PATH. Its memories stay.")
@dry_run_option
@json_option
@pass_mnemo
def import_command(
    mnemo: Mnemo,
    path: Path | None,
    format: str | None,
    scope: str | None,
    dates: DateOrder | None,
    follow: bool | None,
    following: bool,
    unfollow: bool,
    dry_run: bool,
    as_json: bool,
) -> None:
    """Bring in memories from a file or a folder.

    The source is never changed, and a second run adds nothing. A line that cannot be taken is
    named, the rest is imported, and the exit code is 1. `mnemo undo` takes an import back.
    An instruction file is followed from then on: its memories change as its lines do.
    With no PATH, lists what other tools have left on this machine.

    \b
    Examples:
      mnemo import ~/.mnemo/facts.db
      mnemo import CLAUDE.md --dry-run
      mnemo import notes.csv --scope global --dates dmy
      mnemo import --unfollow AGENTS.md
      ssh laptop mnemo export | mnemo import -
    """
    from mnemo_tui.services.transfer import run_import

    if (following and path) or (unfollow and (dry_run or not path)):
        raise click.UsageError("use --following alone, or --unfollow with only a PATH")
    if path is None:
        (show_followed if following else _show_discoveries)(mnemo, as_json)
        return
    if unfollow:
        stop_following(mnemo, path, as_json)
        return
    with progress_bar() as progress:
        report = run_import.run(
            mnemo,
            path,
            format=format,
            scope=scope,
            dates=dates,
            follow=follow,
            dry_run=dry_run,
            progress=progress,
        )
    if as_json:
        show_json(report)
    else:
        _show_report(report)
    for problem in report.problems:
        say(f"{path}: {problem.place}: {problem.cause}")
    if report.problems:
        fail(f"{counted(len(report.problems), 'entry')} could not be imported")


@click.command("export")
@click.option(
    "--format",
    type=click.Choice(["jsonl", "md"], case_sensitive=False),
    default="jsonl",
    help="jsonl (default) holds everything; md is the active memories, for reading.",
)
@pass_mnemo
def export_command(mnemo: Mnemo, format: str) -> None:
    """Write the whole store to standard output.

    JSON Lines covers every scope and status, private memories too, with their history, the
    graph, checkpoints and reminders. `mnemo import` reads it back.

    \b
    Examples:
      mnemo export > memories.jsonl
      mnemo export --format md | less
    """
    from mnemo_tui.services.transfer import export

    # Closed here, while the store is still open, if the reader of a pipe leaves early.
    with closing(export.lines(mnemo, format)) as lines:
        if format == "md":
            show("\n".join(lines))
        else:
            # As bytes, so that the file is the same on every system.
            sys.stdout.buffer.writelines(f"{line}\n".encode() for line in lines)
            sys.stdout.buffer.flush()


def _show_discoveries(mnemo: Mnemo, as_json: bool) -> None:
    from mnemo_tui.services.transfer import discovery

    found = discovery.discover(mnemo)
    if as_json:
        show_json(found)
    elif found:
        show_table([each.format, each.description, each.path] for each in found)
        say("Try one with: mnemo import PATH --format FORMAT --dry-run")
    else:
        say("No other tool's memory was found. To import a file: mnemo import PATH")


def _show_report(report: "ImportReport") -> None:
    others = (
        counted(count, kind, "entities" if kind == "entity" else None)
        for kind, count in report.others.items()
    )
    things = ", ".join([counted(report.imported), *others])
    show(f"{'Would import' if report.dry_run else 'Imported'} {things} ({report.format}).")
    if report.scopes:
        show_table(["", f"{count:,}", f"in {scope}"] for scope, count in report.scopes.items())
    if report.updated:
        show(f"Updated {counted(report.updated)}.")
    if report.retired:
        show(f"Archived, since their lines are gone: {counted(report.retired)}.")
    if report.followed:
        verb = "Would follow" if report.dry_run else "Following"
        files = counted(len(report.followed), "file")
        show(f"{verb} {files}; `mnemo import --unfollow PATH` stops.")
    if report.pending_review:
        show(f"Waiting for `mnemo review`: {counted(report.pending_review)}.")
    places = defaultdict(list)
    for remark in report.skipped:
        places[remark.cause].append(remark.place)
    for cause, skipped in places.items():
        distinct = list(dict.fromkeys(skipped))
        shown = "; ".join(distinct[:_PLACES_SHOWN]) + ("; …" if distinct[_PLACES_SHOWN:] else "")
        show(f"Skipped {len(skipped):,}: {cause} ({shown}).")
    if report.unread:
        show(f"Fields that mnemo does not keep: {', '.join(report.unread)}.")
