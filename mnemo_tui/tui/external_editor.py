"""Handing a text to the user's own editor."""

import click
from textual.app import App, SuspendNotSupported

from mnemo_tui.core.errors import RefusedError


def edit_outside(app: App[None], text: str) -> str:
    """Blocks while the editor has the terminal."""
    try:
        with app.suspend():
            # An error that left this block would leave the terminal suspended.
            try:
                return (click.edit(text + "\n", extension=".md", require_save=False) or "").strip()
            except (click.ClickException, OSError, ValueError) as error:
                problem = str(error)
    except SuspendNotSupported:
        problem = "this terminal cannot be handed to another program"
    raise RefusedError(f"{problem}; nothing was changed. $VISUAL or $EDITOR names the editor")
