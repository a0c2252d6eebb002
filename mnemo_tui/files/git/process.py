"""Running git for a sync, where a failure must be explained and nobody may be there to ask."""

import os
import re
import signal
import subprocess
import sys
from collections.abc import Sequence
from contextlib import suppress

from mnemo_tui.core.display import one_line
from mnemo_tui.core.errors import MnemoError
from mnemo_tui.files.git.checkout import git_environment

_NO_PROMPTS = {
    "GIT_TERMINAL_PROMPT": "0",
    "GIT_ASKPASS": "",
    "SSH_ASKPASS_REQUIRE": "never",
    "GCM_INTERACTIVE": "never",
}
# The user's hooks and upkeep are meant for their own repositories.
_SETTINGS = (f"core.hooksPath={os.devnull}", "maintenance.auto=false", "gc.autoDetach=false")
_CREDENTIALS = re.compile(r"(?<=://)[^/@\s]{1,500}@")
_ASIDES = ("hint:", "warning:", "To ", "Cloning ", "Please make sure", "and the repository")


class GitError(MnemoError):
    """A git command failed. The message is git's own explanation."""


def run_git(
    arguments: Sequence[str], *, given: bytes = b"", may_prompt: bool = False, seconds: float = 600
) -> bytes:
    """What git prints. Unless it `may_prompt`, it has no terminal and only so many seconds."""
    settings = [part for setting in _SETTINGS for part in ("-c", setting)]
    environment = git_environment() | {"LC_ALL": "C"} | ({} if may_prompt else _NO_PROMPTS)
    try:
        process = subprocess.Popen(
            ["git", *settings, *arguments],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            env=environment,
            # ssh asks for a passphrase on the controlling terminal, and a new session has none.
            start_new_session=not may_prompt,
        )
    except FileNotFoundError:
        raise MnemoError("git is not installed; a remote needs it on the PATH") from None
    with process:
        try:
            output, errors = process.communicate(given, timeout=None if may_prompt else seconds)
        except subprocess.TimeoutExpired:
            raise GitError(f"no answer in {seconds:.0f} seconds") from None
        finally:
            if process.poll() is None:
                _stop(process, whole_session=not may_prompt)
    if process.returncode:
        raise GitError(_explanation(errors) or f"git stopped with status {process.returncode}")
    return output


def _stop(process: subprocess.Popen[bytes], whole_session: bool) -> None:
    with suppress(OSError):
        if whole_session and sys.platform != "win32":
            os.killpg(process.pid, signal.SIGTERM)
        else:
            process.terminate()


def _explanation(errors: bytes) -> str:
    lines = (line.strip() for line in errors.decode(errors="replace").splitlines())
    told = [
        line.removeprefix("fatal: ").removeprefix("error: ").rstrip(".")
        for line in lines
        if line and not line.startswith(_ASIDES)
    ]
    return one_line(_CREDENTIALS.sub("", "; ".join(told[:2])), 300)
