"""Handing a text or a file to the user's own editor."""

import os
import re
import tempfile
from pathlib import Path

import click
from textual.app import App, SuspendNotSupported

from mnemo_tui.core.errors import RefusedError
from mnemo_tui.files.text import read_text

_WAYS_TO_A_LINE = {
    r"[gmn]?vim?|nano|pico|emacs(?:client)?|micro|kak|joe|gedit": ("+{line}", "{file}"),
    r"code(?:-insiders)?|codium|cursor|windsurf": ("--goto", "{file}:{line}"),
    r"hx|subl|zed": ("{file}:{line}",),
}


def edit_outside(app: App[None], text: str) -> str:
    return edit_copy(app, text + "\n", "memory.md").strip()


def edit_copy(app: App[None], text: str, name: str, line: int | None = None) -> str:
    """Open the text under a file's name, and return it as the editor leaves it."""
    with tempfile.TemporaryDirectory(prefix="mnemo-") as folder:
        copy = Path(folder, name)
        copy.write_text(text, encoding="utf-8")
        edit_file(app, copy, line)
        return read_text(copy, errors="replace")


def edit_file(app: App[None], path: Path, line: int | None = None) -> None:
    """Open a file in the user's editor, and block while that has the terminal."""
    try:
        with app.suspend():
            # An error that left this block would leave the terminal suspended.
            try:
                click.edit(filename=_arguments(path, line))
                return
            except (click.ClickException, OSError, ValueError) as error:
                problem = str(error)
    except SuspendNotSupported:
        problem = "this terminal cannot be handed to another program"
    raise RefusedError(f"{problem}; nothing was changed. $VISUAL or $EDITOR names the editor")


def _arguments(path: Path, line: int | None) -> list[str]:
    """Give the arguments that open a file at a line.

    An editor that we do not know gets only the file, since it might take `+12` for another.
    """
    command = os.environ.get("VISUAL") or os.environ.get("EDITOR") or "vi" * (os.name == "posix")
    for programs, arguments in _WAYS_TO_A_LINE.items():
        if line and re.search(rf"(?:^|[/\\])(?:{programs})(?:\.\w+)?[\"']?(?: |$)", command):
            return [each.format(file=path, line=line) for each in arguments]
    return [str(path)]
