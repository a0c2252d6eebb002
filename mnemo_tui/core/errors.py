"""Failures that a person or an agent can act on. Each message names the cause and the way out."""

import errno
import sys


class MnemoError(Exception):
    """An expected failure, which every front end shows as one line."""


class InvalidError(MnemoError):
    """The input is malformed or past a limit."""


class NotFoundError(MnemoError):
    """No such memory, project or file."""


class RefusedError(MnemoError):
    """The input is well formed, but a rule forbids it."""


class StaleError(MnemoError):
    """Someone else changed the memory since it was read."""


class ConfigError(MnemoError):
    """config.toml cannot be used."""


class StoreError(MnemoError):
    """The database cannot be read or written."""


class DamagedError(StoreError):
    """The database file is corrupt."""


class ReadOnlyError(StoreError):
    """The database or its folder cannot be written."""


class BusyError(StoreError):
    """Another process held the write lock for too long."""


_WAYS_OUT = {
    errno.ENOSPC: "free some disk space and try again",
    errno.EACCES: "check its permissions",
    errno.EPERM: "check its permissions",
    errno.EROFS: "use a folder that can be written",
}


def is_closed_pipe(error: BaseException) -> bool:
    """Tell whether the reader of our output has left, which Windows reports as a bad argument."""
    is_vague = isinstance(error, OSError) and (error.errno, error.filename) == (errno.EINVAL, None)
    return isinstance(error, BrokenPipeError) or (is_vague and sys.platform == "win32")


def describe(error: BaseException) -> str:
    """One line for any failure, expected or not."""
    if isinstance(error, MnemoError):
        return str(error)
    if isinstance(error, OSError) and error.strerror:
        cause = f"{error.filename}: {error.strerror}" if error.filename else error.strerror
        way_out = _WAYS_OUT.get(error.errno or 0)
        return f"{cause}; {way_out}" if way_out else cause
    return f"unexpected {type(error).__name__}: {error}"
