"""Writes that a crash or a second writer cannot leave half done."""

import os
import stat
import time
from functools import partial
from pathlib import Path

from mnemo_tui.core.errors import MnemoError

# Windows refuses to replace a file while an editor, an agent or a virus scanner has it open.
_PAUSES = (0.01, 0.03, 0.1, 0.3, 0.6, 0)


class FileChangedError(MnemoError):
    """Someone else wrote the file after it was read, or has it open. A later try may succeed."""


def read_if_present(path: Path) -> bytes | None:
    try:
        return path.read_bytes()
    except FileNotFoundError:
        return None


def replace_file(path: Path, data: bytes, *, was: bytes | None, private: bool = False) -> None:
    """Put `data` in the file, provided that it still holds `was` (None: that it is still absent).

    A symlink stays and its target is written. An existing file keeps its mode.
    """
    target = path.resolve()
    temporary = target.with_name(f".{target.name}.{os.urandom(6).hex()}.tmp")
    mode = stat.S_IMODE(target.stat().st_mode) if target.exists() else None
    initial_mode = 0o600 if private or mode is not None else 0o666
    try:
        with open(temporary, "xb", opener=partial(os.open, mode=initial_mode)) as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        if mode is not None:
            temporary.chmod(mode)
        for pause in _PAUSES:
            try:
                if read_if_present(target) != was:
                    raise FileChangedError(f"{path} changed while mnemo was writing it; try again")
                temporary.replace(target)
                return
            except PermissionError:
                if os.name != "nt":
                    raise
                time.sleep(pause)
        raise FileChangedError(f"{path} is open in another program; close it and try again")
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from error
    finally:
        temporary.unlink(missing_ok=True)


def write_private(path: Path, data: bytes) -> None:
    """Write one of mnemo's own files, whatever it held before."""
    replace_file(path, data, was=read_if_present(path), private=True)
