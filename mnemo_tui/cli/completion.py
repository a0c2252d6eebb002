"""`mnemo completion`."""

import click
from click.shell_completion import get_completion_class

from mnemo_tui.cli.output import show


@click.command("completion")
@click.argument("shell", type=click.Choice(["bash", "zsh", "fish"]))
@click.pass_context
def completion_command(ctx: click.Context, shell: str) -> None:
    """Print the script that makes Tab complete in your shell.

    \b
    Examples:
      eval "$(mnemo completion bash)"      in ~/.bashrc
      eval "$(mnemo completion zsh)"       in ~/.zshrc
      mnemo completion fish | source       in config.fish
    """
    completion = get_completion_class(shell)
    assert completion
    show(completion(ctx.find_root().command, {}, "mnemo", "_MNEMO_COMPLETE").source())
