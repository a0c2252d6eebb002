"""Commands about linked files: link, unlink, sync, watch."""

import signal
import threading
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import click

from mnemo_tui.cli.file_reports import show_reports
from mnemo_tui.cli.following import sync_followed
from mnemo_tui.cli.options import PATH, OneOf, dry_run_option, json_option, pass_mnemo
from mnemo_tui.cli.output import say
from mnemo_tui.core.display import counted
from mnemo_tui.core.errors import NotFoundError
from mnemo_tui.core.filesync.link import FileReport, FileState, Resolution
from mnemo_tui.services import filesync
from mnemo_tui.services.context import Mnemo

_NOTHING_LINKED = "No files are linked yet; `mnemo link FILE` or `mnemo install` starts."


@click.command("link")
@click.argument("file", type=PATH)
@click.option("--user", is_flag=True, help="Show global memories, even inside a repository.")
@click.option("--no-protocol", is_flag=True, help="Leave the protocol text out of the block.")
@click.option("--outside", is_flag=True, help="Accept a symlink that leads out of its project.")
@json_option
@pass_mnemo
def link_command(
    mnemo: Mnemo, file: Path, user: bool, no_protocol: bool, outside: bool, as_json: bool
) -> None:
    """Keep a block of memories in an instruction file.

    A file inside a project shows that project's shared memories; any other shows the global ones.
    Nothing outside the block is ever changed.

    \b
    Examples:
      mnemo link ~/.claude/CLAUDE.md
      mnemo link AGENTS.md --no-protocol
    """
    report = filesync.link_file(
        mnemo, file, user_level=user, protocol=not no_protocol, outside=outside
    )
    show_reports(report, as_json)


@click.command("unlink")
@click.argument("file", type=PATH)
@json_option
@pass_mnemo
def unlink_command(mnemo: Mnemo, file: Path, as_json: bool) -> None:
    """Take the block out of a file. The memories stay.

    \b
    Example:
      mnemo unlink AGENTS.md
    """
    show_reports(filesync.unlink_file(mnemo, file), as_json)


@click.command("sync")
@click.argument("files", metavar="[FILE]...", nargs=-1, type=PATH)
@click.option(
    "--resolve", type=OneOf(Resolution), help="Settle conflicts: file, store, both or edit."
)
@click.option("--id", "memory_id", type=int, help="Settle only this memory's conflict.")
@click.option("--text", help="The text for --resolve edit. Default: ask $EDITOR.")
@click.option("--release", is_flag=True, help="Go on with a held file, accepting its removals.")
@click.option("--restore", is_flag=True, help="Go on with a held file, putting its bullets back.")
@dry_run_option
@json_option
@pass_mnemo
def sync_command(
    mnemo: Mnemo,
    files: tuple[Path, ...],
    resolve: Resolution | None,
    memory_id: int | None,
    text: str | None,
    release: bool,
    restore: bool,
    dry_run: bool,
    as_json: bool,
) -> None:
    """Sync the linked files once, and bring in the changes of the followed ones.

    \b
    Examples:
      mnemo sync
      mnemo sync CLAUDE.md --resolve file
      mnemo sync CLAUDE.md --resolve edit --id 12 --text "Use pnpm 9"
      mnemo sync --release CLAUDE.md
    """
    if sum((resolve is not None, release, restore, dry_run)) > 1:
        raise click.UsageError("use only one of --resolve, --release, --restore and --dry-run")
    if (resolve or release or restore) and not files:
        raise click.UsageError("name the file to decide on")
    if (memory_id and not resolve) or (text is not None and resolve is not Resolution.EDIT):
        raise click.UsageError("--id goes with --resolve, and --text with --resolve edit")
    is_plain = not (resolve or release or restore or dry_run)
    followed = sync_followed(mnemo) if is_plain else set()
    if resolve:
        reports = [_resolve(mnemo, file, resolve, memory_id, text) for file in files]
    elif release or restore:
        side = Resolution.FILE if release else Resolution.STORE
        reports = [filesync.release(mnemo, file, side) for file in files]
    else:
        # A file that is only followed has been dealt with.
        rest = [e for e in files if e.resolve() not in followed or filesync.is_linked(mnemo, e)]
        run = filesync.links if dry_run else filesync.sync
        reports = run(mnemo, rest or None) if rest or not files else []
    if not (reports or followed):
        say(_NOTHING_LINKED)
    show_reports(reports, as_json)


@click.command("watch")
@pass_mnemo
def watch_command(mnemo: Mnemo) -> None:
    """Sync the linked files as they change, until Ctrl-C.

    The app and `mnemo serve` do this by themselves. Only one process watches at a time, and
    another takes over when it ends.

    \b
    Example:
      mnemo watch
    """
    from mnemo_tui.services.filesync import watcher
    from mnemo_tui.services.maintenance import background

    last: dict[Path, FileReport] = {}

    def show_news(reports: list[FileReport]) -> None:
        for report in reports:
            standing = replace(report, imported=0, exported=0)
            if report != last.get(report.path) and report.state is not FileState.PENDING:
                show_reports(report, as_json=False)
            last[report.path] = standing

    count = len(filesync.links(mnemo))
    say(f"Watching {counted(count, 'file')}; Ctrl-C stops." if count else _NOTHING_LINKED)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt), background.running(mnemo, watch=False):
        watcher.watch(mnemo, threading.Event(), show_news)


def _resolve(
    mnemo: Mnemo, file: Path, resolution: Resolution, memory_id: int | None, text: str | None
) -> FileReport:
    [report] = filesync.sync(mnemo, [file])
    conflicts = [each for each in report.conflicts if memory_id in (None, each.memory_id)]
    if not conflicts:
        about = f" about memory {memory_id}" if memory_id else ""
        raise NotFoundError(f"{file} has no conflict{about}; `mnemo sync` shows how it stands")
    if text is not None and len(conflicts) > 1:
        raise click.UsageError(f"{file} has {len(conflicts)} conflicts; choose one with --id")
    for conflict in conflicts:
        edited = text
        if resolution is Resolution.EDIT and text is None:
            edited = click.edit(conflict.file or conflict.store or "", extension=".md")
        report = filesync.resolve(mnemo, file, conflict, resolution, edited)
    return report
