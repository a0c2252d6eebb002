"""`mnemo config`."""

import json

import click

from mnemo_tui.cli.options import json_option, pass_mnemo
from mnemo_tui.cli.output import say, show, show_json
from mnemo_tui.core.config import Value
from mnemo_tui.services import settings
from mnemo_tui.services.context import Mnemo


@click.group("config", invoke_without_command=True)
@json_option
@pass_mnemo
def config_command(mnemo: Mnemo, as_json: bool) -> None:
    """Show or change settings.

    \b
    Examples:
      mnemo config
      mnemo config set hooks.capture false
      mnemo config unset hooks.capture
    """
    if click.get_current_context().invoked_subcommand:
        return
    values = settings.current(mnemo)
    show_json(values) if as_json else show("\n".join(map(_assignment, values, values.values())))


@config_command.command("get")
@click.argument("key")
@json_option
@pass_mnemo
def get(mnemo: Mnemo, key: str, as_json: bool) -> None:
    """Print one setting."""
    value = settings.get(mnemo, key)
    show(value) if isinstance(value, str) and not as_json else show_json(value)


@config_command.command("set", context_settings={"ignore_unknown_options": True})
@click.argument("key")
@click.argument("value")
@pass_mnemo
def set_(mnemo: Mnemo, key: str, value: str) -> None:
    """Change one setting."""
    say(_assignment(key, settings.change(mnemo, key, value)))


@config_command.command("unset")
@click.argument("key")
@pass_mnemo
def unset(mnemo: Mnemo, key: str) -> None:
    """Go back to a setting's default."""
    settings.reset(mnemo, key)
    say(f"Removed {key} from {mnemo.paths.config}.")


@config_command.command("path")
@pass_mnemo
def path(mnemo: Mnemo) -> None:
    """Print where config.toml is."""
    show(str(mnemo.paths.config))


def _assignment(key: str, value: Value) -> str:
    return f"{key} = {json.dumps(value, ensure_ascii=False)}"
