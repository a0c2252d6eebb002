"""Private copies of an agent's files, taken before we change them."""

import hashlib
from collections.abc import Collection
from pathlib import Path

from mnemo_tui.core.display import one_line
from mnemo_tui.files.atomic import read_if_present, write_private
from mnemo_tui.files.paths import Paths, make_private_folder
from mnemo_tui.files.text import read_text


def folder(paths: Paths) -> Path:
    return paths.home / "agent-backups"


def save(paths: Paths, source: Path, data: bytes) -> str:
    """Keep a copy of a file's content, and return its name. The same content is kept once."""
    name = f"{hashlib.sha256(data).hexdigest()[:12]}-{source.name.lstrip('.')}"
    write_private(make_private_folder(folder(paths)) / name, data)
    return name


def read(paths: Paths, name: str) -> bytes | None:
    return read_if_present(folder(paths) / name)


def discard_quoting(paths: Paths, texts: Collection[str]) -> None:
    """Delete the copies of instruction files that quote any of the texts.

    Copies of configs stay, since an uninstall needs them.
    """
    for copy in folder(paths).glob("*.md"):
        flat = one_line(read_text(copy, errors="replace"))
        if any(one_line(text) in flat for text in texts):
            copy.unlink()
