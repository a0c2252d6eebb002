"""`mnemo graph`."""

import sys
from pathlib import Path

import click

from mnemo_tui.cli.options import json_option, pass_mnemo
from mnemo_tui.cli.output import say, show, show_json
from mnemo_tui.services.context import Mnemo


@click.command("graph")
@click.option(
    "--output",
    "-o",
    type=click.Path(path_type=Path, dir_okay=False, readable=False),
    help="Where to write it. Default: graph.html in mnemo's data folder.",
)
@click.option("--scope", "-s", help="global or a project's name. Default: all.")
@click.option("--limit", "-n", default=200, help="How many memories to show. Default: 200.")
@click.option(
    "--open/--no-open",
    "in_browser",
    default=None,
    help="Open it in the browser. Default: when run at a terminal.",
)
@json_option
@pass_mnemo
def graph_command(
    mnemo: Mnemo,
    output: Path | None,
    scope: str | None,
    limit: int,
    in_browser: bool | None,
    as_json: bool,
) -> None:
    """Draw the memories and their links as a web page.

    Writes one HTML file that works offline, and prints its path. It shows the most important
    memories, and never a private or ephemeral one.

    \b
    Examples:
      mnemo graph
      mnemo graph --scope api --limit 500 --output api.html
    """
    import webbrowser

    from mnemo_tui.services.graph import page

    path = page.write(mnemo, output, scope=scope, limit=limit)
    if as_json:
        show_json({"path": path})
    else:
        show(str(path))
    if in_browser is None:
        in_browser = sys.stdout.isatty() and not as_json
    if in_browser and not webbrowser.open(path.as_uri()):
        say("No browser could be started; open that file in one.")
