"""Printing. Data goes to standard output, everything else to standard error."""

import json
import sys
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime
from typing import NoReturn

import click

from mnemo_tui.core.display import one_line, printable
from mnemo_tui.core.errors import MnemoError, RefusedError
from mnemo_tui.core.model.choices import Status
from mnemo_tui.core.model.memory import Memory
from mnemo_tui.core.progress import Progress
from mnemo_tui.core.serialize import plain
from mnemo_tui.core.times import age

_BAR_WIDTH = 24


def show(text: str = "") -> None:
    """Print data for a person to read."""
    click.echo(printable(text))


def show_json(value: object) -> None:
    click.echo(json.dumps(plain(value), ensure_ascii=False, indent=2))


def say(message: str) -> None:
    """Print a remark about what happened."""
    click.echo(printable(message), err=True)


def fail(message: str) -> NoReturn:
    say(f"mnemo: {one_line(message)}")
    sys.exit(1)


def show_table(rows: Iterable[Sequence[object]]) -> None:
    """Print aligned columns. The last one is never padded or cut, so it can hold long text."""
    from rich.cells import cell_len

    table = [[printable(one_line(str(cell))) for cell in row] for row in rows]
    widths = [max(map(cell_len, column)) for column in list(zip(*table, strict=True))[:-1]]
    lines = (
        [cell + " " * (width - cell_len(cell)) for cell, width in zip(row, widths, strict=False)]
        + row[-1:]
        for row in table
    )
    click.echo("".join("  ".join(line).rstrip() + "\n" for line in lines), nl=False)


def memory_row(memory: Memory, now: datetime) -> list[object]:
    """Give a memory's cells, as every table shows them."""
    notes = [
        *([memory.status] if memory.status is not Status.ACTIVE else []),
        *([f"in {memory.package}"] if memory.package else []),
        *(["pinned"] if memory.pinned else []),
        *([] if memory.privacy.may_leave else [memory.privacy]),
    ]
    text = f"({', '.join(notes)}) {memory.statement}" if notes else memory.statement
    return [memory.id, memory.category, memory.scope, age(memory.updated_at, now), text]


def report_memories(verb: str, changed: Sequence[Memory], as_json: bool = False) -> None:
    """Say what a command did to which memories."""
    if as_json:
        show_json(changed)
        return
    for memory in changed:
        say(f"{verb} {memory.id}: {one_line(memory.text, 80)}")


@contextmanager
def shown_if_refused(typed: str) -> Iterator[None]:
    """Print a text that cannot be saved, unless it holds a secret. The editor's file is gone."""
    from mnemo_tui.core.safety.secrets import find_secret

    try:
        yield
    except MnemoError:
        if typed and not find_secret(typed):
            show(typed)
        raise


def agrees(question: str) -> bool:
    try:
        return click.confirm(printable(question), err=True)
    except click.Abort:
        say("")
        return False


def confirm(question: str, yes: bool) -> None:
    """Go on only with `--yes` or the user's consent."""
    if not (yes or agrees(question)):
        raise RefusedError("not confirmed, so nothing was changed; --yes skips the question")


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """Show progress as a bar on a terminal, and elsewhere as a line every few seconds."""
    on_terminal = sys.stderr.isatty()
    pause = 0.1 if on_terminal else 3.0
    shown_at = time.monotonic()

    def report(step: str, done: int, total: int) -> None:
        nonlocal shown_at
        if time.monotonic() - shown_at < pause:
            return
        shown_at = time.monotonic()
        bar = ("█" * (_BAR_WIDTH * done // max(total, done, 1))).ljust(_BAR_WIDTH, "░")
        line = f"{printable(step)} {bar} {done:,}/{total:,}"
        click.echo(f"\r\x1b[K{line}" if on_terminal else line, err=True, nl=not on_terminal)

    try:
        yield report
    finally:
        if on_terminal:
            click.echo("\r\x1b[K", err=True, nl=False)
