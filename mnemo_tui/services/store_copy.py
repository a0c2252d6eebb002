"""The throwaway copy of the store on which a dry run works."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from pathlib import Path

from mnemo_tui.files.locks import holding
from mnemo_tui.services.context import Mnemo

_FOLDER = "dry-run"


@contextmanager
def opened(mnemo: Mnemo) -> Iterator[Mnemo]:
    with _folder_with_copy(mnemo) as folder:
        paths = replace(mnemo.paths, home=folder)
        copy = Mnemo.open(paths, actor=mnemo.actor, cwd=mnemo.cwd, clock=mnemo.clock)
        with closing(copy):
            yield copy


def discard(mnemo: Mnemo) -> None:
    shutil.rmtree(mnemo.paths.home / _FOLDER, ignore_errors=True)


@contextmanager
def _folder_with_copy(mnemo: Mnemo) -> Iterator[Path]:
    """Provide a temporary folder with a copy of the store.

    The copy lies in the data folder, where forgetting finds it if this process is killed.
    """
    home, store = mnemo.paths.home, mnemo.paths.database
    if not store.exists():
        with tempfile.TemporaryDirectory() as empty:
            yield Path(empty)
        return
    with holding(home / f"{_FOLDER}.lock"):
        discard(mnemo)
        try:
            mnemo.db.copy_to(home / _FOLDER / store.name)
            yield home / _FOLDER
        finally:
            discard(mnemo)
