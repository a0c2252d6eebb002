"""`mnemo model`."""

import click

from mnemo_tui.cli.options import json_option, pass_mnemo
from mnemo_tui.cli.output import progress_bar, say, show_json, show_table
from mnemo_tui.core.display import counted
from mnemo_tui.services import embeddings
from mnemo_tui.services.context import Mnemo


@click.group("model", invoke_without_command=True)
@json_option
@click.pass_context
def model_command(context: click.Context, as_json: bool) -> None:
    """Show or fetch the model that searches by meaning.

    \b
    Examples:
      mnemo model
      mnemo model download
      mnemo config set model.name /path/to/a/model
    """
    if context.invoked_subcommand is None:
        context.invoke(status, as_json=as_json)


@model_command.command()
@json_option
@pass_mnemo
def status(mnemo: Mnemo, as_json: bool) -> None:
    """Show the model, and how many memories it has embedded."""
    found = embeddings.status(mnemo)
    if as_json:
        show_json(found)
        return
    state = f"keywords only: {found.problem}" if found.problem else "ready"
    embedded = f"{found.embedded:,} of {counted(found.embedded + found.missing)}"
    show_table([("model", found.name), ("state", state), ("embedded", embedded)])


@model_command.command()
@pass_mnemo
def download(mnemo: Mnemo) -> None:
    """Fetch the model if it is missing or damaged, and embed what lacks a vector.

    It can be interrupted, and goes on from there when run again.
    """
    with progress_bar() as progress:
        fetched = embeddings.download(mnemo, progress)
        # A first `make test` fetches the model, and must not create a store on the way.
        filled = embeddings.fill(mnemo, progress) if mnemo.paths.database.exists() else 0
    say(f"{mnemo.config.model.name} is {'downloaded and ' if fetched else ''}ready.")
    if filled:
        say(f"Embedded {counted(filled)}.")
