"""`mnemo backup`."""

import os
from pathlib import Path

import click

from mnemo_tui.cli.options import json_option, pass_mnemo, yes_option
from mnemo_tui.cli.output import confirm, say, show, show_json, show_table
from mnemo_tui.core.times import stamp
from mnemo_tui.files.paths import make_private_folder
from mnemo_tui.services import backup
from mnemo_tui.services.context import Mnemo


@click.group("backup", invoke_without_command=True)
@click.option(
    "--to", type=click.Path(), help="A new file, or a folder: end a new one with a slash."
)
@json_option
@pass_mnemo
def backup_command(mnemo: Mnemo, to: str | None, as_json: bool) -> None:
    """Back up the store, or restore it.

    Safe while agents are writing. Forgetting cleans the backups in mnemo's own folder, but cannot
    reach one made with --to.

    \b
    Examples:
      mnemo backup
      mnemo backup list
      mnemo backup restore
    """
    if not click.get_current_context().invoked_subcommand:
        if to and to.endswith(("/", os.sep)):
            make_private_folder(Path(to))
        made = backup.create(mnemo, Path(to) if to else None)
        show_json(made) if as_json else show(str(made.path))


@backup_command.command("list")
@json_option
@pass_mnemo
def list_(mnemo: Mnemo, as_json: bool) -> None:
    """List the backups, newest first."""
    backups = backup.listing(mnemo)
    if as_json:
        show_json(backups)
    elif backups:
        show_table((stamp(each.at), f"{each.size / 1e6:.1f} MB", each.path) for each in backups)
    else:
        say("No backups yet.")


@backup_command.command("restore")
@click.argument("file", type=click.Path(path_type=Path), required=False)
@yes_option
@pass_mnemo
def restore(mnemo: Mnemo, file: Path | None, yes: bool) -> None:
    """Replace the store by a backup, by default the newest. The replaced store is kept."""
    source = backup.locate(mnemo, file)
    confirm(f"Replace the store by {source}?", yes)
    kept = backup.restore(mnemo, source)
    say(f"Restored {source}." + (f" The store it replaced is now {kept.path}." if kept else ""))
    if kept and kept.kind == "damaged":
        say("Restart any agent or mnemo app that is running, in case it holds on to the damage.")
