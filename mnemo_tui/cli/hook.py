"""`mnemo hook`."""

import click

from mnemo_tui.core.errors import InvalidError
from mnemo_tui.files.paths import Paths
from mnemo_tui.hooks import command


class _NeverFailing(click.Command):
    """A command that reports bad usage and still exits with 0.

    Agents take exit code 2, which bad usage would give, as an order to block the prompt.
    """

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        try:
            return super().parse_args(ctx, args)
        except click.UsageError as error:
            command.report(ctx.obj, InvalidError(error.format_message()))
            ctx.exit(0)


@click.command("hook", cls=_NeverFailing)
@click.option("--agent", help="Whose hook this is. Default: told from the event.")
@click.option("--plugin", is_flag=True, hidden=True)
@click.pass_obj
def hook_command(paths: Paths, agent: str | None, plugin: bool) -> None:
    """Answer an agent's hook: the brief, recall and capture.

    Reads the event as JSON on standard input, and prints the text to add or nothing. It always
    exits 0: a failure goes to the log, where `mnemo doctor` finds it.

    \b
    Example:
      echo '{"hook_event_name": "SessionStart"}' | mnemo hook
    """
    command.run(paths, agent, by_plugin=plugin)
