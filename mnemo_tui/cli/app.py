"""`mnemo` with no command: the terminal app."""

import gc
import sys

import click

from mnemo_tui.cli.options import pass_mnemo
from mnemo_tui.core.errors import RefusedError
from mnemo_tui.services.context import Mnemo
from mnemo_tui.services.maintenance import background

_OBJECTS_BETWEEN_COLLECTIONS = 50_000


@click.command()
@pass_mnemo
def open_app(mnemo: Mnemo) -> None:
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        raise RefusedError(
            "the app needs a terminal; `mnemo --help` lists the commands that work without one"
        )
    from mnemo_tui.tui.app import MnemoApp

    app = MnemoApp(mnemo)
    # Collections pause the screen. What is loaded by now stays, and a frame's objects die young.
    gc.freeze()
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    with background.running(mnemo):
        app.run()
    sys.exit(app.return_code)
