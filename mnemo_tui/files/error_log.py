"""Failures that had no one to tell: hooks, background work and bugs. `mnemo doctor` shows them."""

import os
from contextlib import suppress
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from typing import NamedTuple

from mnemo_tui.core.display import one_line
from mnemo_tui.core.errors import MnemoError, describe
from mnemo_tui.core.times import stamp
from mnemo_tui.files.atomic import read_if_present
from mnemo_tui.files.paths import make_private_folder

_MAX_BYTES = 200_000


class Failure(NamedTuple):
    at: str
    source: str
    message: str


def record(log: Path, source: str, error: BaseException) -> None:
    """Add a failure to the log. It never raises: the log may sit on the very disk that failed."""
    line = (
        f"{stamp(datetime.now(UTC))}\t{source}\t{one_line(describe(error), 500)}{_place(error)}\n"
    )
    with suppress(OSError):
        make_private_folder(log.parent)
        mode = "w" if log.exists() and log.stat().st_size > _MAX_BYTES else "a"
        with open(log, mode + "b", opener=partial(os.open, mode=0o600)) as file:
            file.write(line.encode(errors="replace"))


def read(log: Path) -> list[Failure]:
    """Read the logged failures, oldest first."""
    lines = (read_if_present(log) or b"").decode(errors="replace").splitlines()
    return [Failure(*parts) for line in lines if len(parts := line.split("\t", 2)) == 3]


def _place(error: BaseException) -> str:
    if isinstance(error, MnemoError | OSError):
        return ""
    import traceback

    frames = traceback.extract_tb(error.__traceback__)[-3:]
    return "".join(f" < {Path(frame.filename).name}:{frame.lineno}" for frame in reversed(frames))
