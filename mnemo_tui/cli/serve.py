"""`mnemo serve`."""

import sys

import click

from mnemo_tui.cli.options import pass_mnemo
from mnemo_tui.cli.output import say
from mnemo_tui.mcp import toolsets
from mnemo_tui.services.context import Mnemo


def toolset_names(_: click.Context, __: click.Parameter, spelling: str) -> list[str]:
    """Read the value of a `--tools` option."""
    names = spelling.lower().replace(",", " ").split()
    unknown = [name for name in names if name not in toolsets.NAMES]
    if unknown or not names:
        problem = f"unknown toolset {unknown[0]!r}" if unknown else "no toolset is named"
        raise click.BadParameter(f"{problem}; use one or more of: {', '.join(toolsets.NAMES)}")
    return names


@click.command("serve")
@click.option(
    "--tools",
    default="core",
    show_default=True,
    callback=toolset_names,
    help=f"The toolsets to offer, joined by commas: {', '.join(toolsets.NAMES)}.",
)
@click.option("--plugin-of", hidden=True)
@pass_mnemo
def serve_command(mnemo: Mnemo, tools: list[str], plugin_of: str | None) -> None:
    """Run the MCP server on standard input and output.

    Agents start this themselves once `mnemo install` has connected them.

    \b
    Examples:
      mnemo serve
      mnemo serve --tools core,admin
      mnemo serve --tools graph       in place of server-memory
      mnemo serve --tools facts       in place of npm's mnemo
    """
    from mnemo_tui.mcp import stdio

    if plugin_of:
        from mnemo_tui.agents import catalog, plugin

        if plugin.server_gives_way(catalog.named(plugin_of), mnemo.root):
            tools = []
    if sys.stdin.isatty():
        say("Waiting for an MCP client on standard input. `mnemo install` connects your agents.")
    stdio.serve(mnemo, toolsets.load(tools))
