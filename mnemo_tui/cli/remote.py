"""`mnemo remote`."""

import sys

import click

from mnemo_tui.cli.options import id_argument, json_option, pass_mnemo, yes_option
from mnemo_tui.cli.output import confirm, progress_bar, say, show, show_json, show_table
from mnemo_tui.core.times import stamp
from mnemo_tui.services import remote
from mnemo_tui.services.context import Mnemo

_PROBLEMS_SHOWN = 10


@click.group("remote", invoke_without_command=True)
@json_option
@click.pass_context
def remote_command(ctx: click.Context, as_json: bool) -> None:
    """Keep the same memory on every machine, over git.

    Use an empty, private repository. Private and ephemeral memories never leave this machine.

    \b
    Examples:
      mnemo remote add git@github.com:you/memory.git
      mnemo remote sync
      mnemo config set remote.background true
    """
    if ctx.invoked_subcommand is None:
        ctx.invoke(show_status, as_json=as_json)


@remote_command.command("add")
@click.argument("url")
@pass_mnemo
def add_remote(mnemo: Mnemo, url: str) -> None:
    """Set the git repository to sync with. Nothing is sent yet."""
    for warning in remote.add(mnemo, url, interactive=sys.stdin.isatty()):
        say(f"Warning: {warning}.")
    say("Added the remote. `mnemo remote sync` exchanges memories with it.")


@remote_command.command("sync")
@json_option
@pass_mnemo
def sync_remote(mnemo: Mnemo, as_json: bool) -> None:
    """Take in other machines' changes, and send this one's."""
    with progress_bar() as progress:
        report = remote.sync(mnemo, interactive=sys.stdin.isatty(), progress=progress)
    if as_json:
        show_json(report)
    for problem in report.problems[:_PROBLEMS_SHOWN]:
        say(f"Skipped {problem}")
    say(f"{report.summary.capitalize()}.")
    for note in report.notes:
        say(note)
    if report.problems:
        say("A machine that has the original of a damaged file mends it when it next syncs.")
    if report.conflicts:
        say("`mnemo remote conflicts` shows both texts of each.")


@remote_command.command("status")
@json_option
@pass_mnemo
def show_status(mnemo: Mnemo, as_json: bool) -> None:
    """Show the remote, what waits to be sent, and any conflicts. Works offline."""
    status = remote.status(mnemo)
    if as_json:
        show_json(status)
    elif status is None:
        say("There is no remote. `mnemo remote add URL` sets one up.")
    else:
        show_table(
            [
                ("Remote", f"{status.url} ({status.branch})" if status.branch else status.url),
                ("Last sync", stamp(status.last_sync) if status.last_sync else "never"),
                ("Background", "on" if status.background else "off"),
                ("State", status.summary),
                *([("Problem", status.problem)] if status.problem else []),
                *(("Skipped", each) for each in status.skipped),
            ]
        )
        _show_conflicts(remote.open_conflicts(mnemo))


@remote_command.command("conflicts")
@json_option
@pass_mnemo
def list_conflicts(mnemo: Mnemo, as_json: bool) -> None:
    """List the memories that two machines reworded differently."""
    found = remote.open_conflicts(mnemo)
    if as_json:
        show_json(found)
    elif found:
        _show_conflicts(found)
    else:
        say("No conflicts.")


@remote_command.command("resolve")
@id_argument
@click.option("--keep", type=click.Choice(["current", "other"]), help="Keep one of the texts.")
@click.option("--text", help="Use a new text instead.")
@pass_mnemo
def resolve_conflict(mnemo: Mnemo, memory_id: int, keep: str | None, text: str | None) -> None:
    """Settle a conflict. The next sync settles it on the other machines too.

    \b
    Examples:
      mnemo remote resolve 12 --keep other
      mnemo remote resolve 12 --text "Staging listens on 8443"
    """
    if (keep is None) == (text is None):
        raise click.UsageError("give either --keep or --text")
    first, *further = remote.conflicts_of(mnemo, memory_id)
    if keep == "other" and further:
        raise click.UsageError("there are several other texts; give the right one with --text")
    if text is None:
        text = first.other_text if keep == "other" else first.memory.text
    say(f"Resolved memory {remote.resolve(mnemo, memory_id, text).id}.")


@remote_command.command("clean-history")
@yes_option
@pass_mnemo
def clean_history(mnemo: Mnemo, yes: bool) -> None:
    """Drop the remote's history, with its forgotten texts.

    This syncs, then force-pushes one commit with the current files. Other machines need do nothing.
    """
    confirm("Replace the remote's whole git history by one commit?", yes)
    remote.clean_history(mnemo, interactive=sys.stdin.isatty())
    say("The remote has a clean history. Its host may keep old commits until it collects garbage.")


@remote_command.command("remove")
@pass_mnemo
def remove_remote(mnemo: Mnemo) -> None:
    """Stop syncing. Memories stay, both here and in the repository."""
    say(f"Removed the remote {remote.remove(mnemo)}. Its files and your memories are untouched.")


def _show_conflicts(conflicts: list[remote.Conflict]) -> None:
    for each in conflicts:
        show(f"Conflict in memory {each.memory.id} ({each.memory.scope})")
        show(f"  current: {each.memory.text}")
        show(f"  other:   {each.other_text}")
    if conflicts:
        say("`mnemo remote resolve ID --keep current|other`, or `--text TEXT`, settles one.")
