"""Reading and writing a linked file in the encoding it came in."""

import hashlib
import os
from contextlib import suppress
from dataclasses import dataclass
from glob import escape
from pathlib import Path
from typing import Self

from mnemo_tui.core.errors import InvalidError
from mnemo_tui.files.atomic import FileChangedError, read_if_present, replace_file
from mnemo_tui.files.text import Decoded, decode

MAX_BYTES = 10_000_000


def digest(content: str | bytes) -> str:
    data = content.encode() if isinstance(content, str) else content
    return hashlib.sha256(data).hexdigest()[:32]


def real_path(path: Path) -> Path:
    """Like `Path.resolve`, but a loop of links is left for the next read to report."""
    return Path(os.path.realpath(path))


def as_on_disk(path: Path) -> Path:
    """Spell a path in the letter case that the disk has, which a macOS disk does not insist on."""
    if not path.name:
        return path
    folder = as_on_disk(path.parent)
    with suppress(OSError):
        if (folder / path.name).exists() and path.name not in (names := os.listdir(folder)):  # noqa: PTH208
            same = (each for each in names if each.casefold() == path.name.casefold())
            return folder / next(same, path.name)
    return folder / path.name


@dataclass(frozen=True)
class Snapshot:
    """A file at one moment."""

    path: Path
    data: bytes | None
    """None for a missing file."""
    decoded: Decoded

    @classmethod
    def take(cls, path: Path) -> Self:
        if path.exists() and not path.is_file():
            raise InvalidError("it is not a regular file; name a text file such as CLAUDE.md")
        if path.exists() and path.stat().st_size > MAX_BYTES:
            raise InvalidError(f"it is larger than {MAX_BYTES // 10**6} MB; shorten it")
        data = read_if_present(path)
        decoded = decode(data or b"", "it cannot be read")
        if "\0" in decoded.text:
            raise InvalidError("it holds NUL bytes, so it is not text; save it as UTF-8")
        return cls(path, data, decoded)

    @property
    def text(self) -> str:
        return self.decoded.text

    @property
    def digest(self) -> str:
        return digest(self.data or b"")

    def write(self, text: str) -> "Snapshot":
        """Replace the text, unless the file has changed since this moment."""
        data = self.decoded.encode(text)
        if data == self.data:
            return self
        target = real_path(self.path)
        if self.data is None:
            target.parent.mkdir(parents=True, exist_ok=True)
        elif target.exists() and not os.access(target, os.W_OK):
            raise InvalidError("it is read-only; make it writable")
        self._remove_leftovers()
        replace_file(self.path, data, was=self.data)
        return Snapshot(self.path, data, Decoded(text, self.decoded.encoding, self.decoded.mark))

    def delete(self) -> None:
        """Delete the file, unless it has changed since this moment.

        A symlink stays, as it does when its target is written.
        """
        if read_if_present(self.path) != self.data:
            raise FileChangedError(f"{self.path} changed while mnemo was removing it; try again")
        self._remove_leftovers()
        real_path(self.path).unlink(missing_ok=True)

    def _remove_leftovers(self) -> None:
        # A writer that was killed leaves its temporary file, with memories in it.
        target = real_path(self.path)
        for leftover in target.parent.glob(f".{escape(target.name)}.{'[0-9a-f]' * 12}.tmp"):
            leftover.unlink(missing_ok=True)
