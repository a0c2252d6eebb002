"""How an agent's shell wants a command spelled, and how the agent starts that shell."""

import os
import re
import shlex
from collections.abc import Sequence
from enum import Enum, auto


class Shell(Enum):
    POSIX = auto()
    POWERSHELL = auto()

    @staticmethod
    def of_this_system() -> "Shell":
        """Give the shell that runs hooks on this system. No agent runs its hooks in cmd."""
        return Shell.POWERSHELL if os.name == "nt" else Shell.POSIX

    def line(self, words: Sequence[str]) -> str:
        if self is Shell.POSIX:
            return shlex.join(words)
        # Without `&`, a quoted program is only a string.
        return " ".join(["&", *map(_for_powershell, words)])

    def failing_mildly(self, line: str) -> str:
        """Turn any failure of the line, such as 127 for a missing program, into exit code 1."""
        return f"{line} || exit 1" if self is Shell.POSIX else f"{line}; exit [int](-not $?)"

    def running(self, line: str) -> list[str]:
        if self is Shell.POSIX:
            return ["/bin/sh", "-c", line]
        import shutil

        return [shutil.which("pwsh") or "powershell", "-NoProfile", "-Command", line]


def _for_powershell(word: str) -> str:
    # It takes typographic quotes for quotes too.
    return (
        word
        if re.fullmatch("[a-z-]+", word)
        else "'" + re.sub("['‘’‚‛]", r"\g<0>\g<0>", word) + "'"
    )
