"""`mnemo model`."""

from dataclasses import asdict

import click

from mnemo_tui.cli.options import json_option, pass_mnemo
from mnemo_tui.cli.output import progress_bar, say, show_json, show_table
from mnemo_tui.core.display import counted
from mnemo_tui.services import embeddings
from mnemo_tui.services.context import Mnemo
from mnemo_tui.services.health import judge


@click.group("model", invoke_without_command=True)
@json_option
@click.pass_context
def model_command(context: click.Context, as_json: bool) -> None:
    """Show or fetch the model that searches by meaning, and the judge that lint uses.

    \b
    Examples:
      mnemo model
      mnemo model download
      mnemo model download --judge
      mnemo config set model.name /path/to/a/model
    """
    if context.invoked_subcommand is None:
        context.invoke(status, as_json=as_json)


@model_command.command()
@json_option
@pass_mnemo
def status(mnemo: Mnemo, as_json: bool) -> None:
    """Show the model, and how many memories it has embedded."""
    found, has_judge = embeddings.status(mnemo), judge.is_present(mnemo)
    if as_json:
        show_json(asdict(found) | {"judge": {"name": judge.NAME, "ready": has_judge}})
        return
    state = f"keywords only: {found.problem}" if found.problem else "ready"
    embedded = f"{found.embedded:,} of {counted(found.embedded + found.missing)}"
    judge_state = "ready" if has_judge else f"not downloaded; run `{judge.COMMAND}`"
    show_table(
        [
            ("model", found.name),
            ("state", state),
            ("embedded", embedded),
            ("judge", f"{judge.NAME}, {judge_state}"),
        ]
    )


@model_command.command()
@click.option(
    "--judge",
    "with_judge",
    is_flag=True,
    help=f"Also fetch lint's entailment model ({judge.SIZE}).",
)
@pass_mnemo
def download(mnemo: Mnemo, with_judge: bool) -> None:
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
    if with_judge:
        fetch_judge(mnemo)


def fetch_judge(mnemo: Mnemo) -> None:
    with progress_bar() as progress:
        fetched = judge.download(mnemo, progress)
    say(f"{judge.NAME} is {'downloaded and ' if fetched else ''}ready.")
