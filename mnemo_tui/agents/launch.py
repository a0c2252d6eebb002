"""How an agent starts mnemo: by absolute paths, since Codex passes on no environment."""

import os
import re
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from mnemo_tui.files.paths import Paths

_PROGRAM = re.compile(r"(?:^|[/\\])mnemo(?:[-_]tui)?(?:\.exe)?$")
_OUR_HOOK = re.compile(r" hook --agent \w+(?:(?: \|\||;) exit [^;|&]+)?$")
_ANY_HOOK = re.compile(r"\bmnemo(?:[-_]tui)?(?:\.exe)?['\"]? hook\b")


@dataclass(frozen=True)
class Launch:
    program: tuple[str, ...]
    paths: Paths

    @classmethod
    def of_this_program(cls, paths: Paths) -> Self:
        script = Path(sys.executable).with_name("mnemo.exe" if os.name == "nt" else "mnemo")
        # Without -P, a module in the project's folder could stand in for one of ours.
        module = (sys.executable, "-P", "-m", "mnemo_tui")
        return cls((str(script),) if script.is_file() else module, paths)

    def server(self, tools: str | None) -> list[str]:
        """Give the words that start the server.

        It always has the core tools, which the protocol text and the skills are written for.
        """
        names = dict.fromkeys(["core", *(tools or "").replace(",", " ").split()])
        return [*self.program, "serve", *(["--tools", ",".join(names)] if tools else [])]

    def hook(self, agent: str) -> list[str]:
        """Give the words that run a hook.

        Hooks have no place for variables, so the paths are options.
        """
        return [*self.program, *self.paths.as_options(), "hook", "--agent", agent]


def words_in(entry: object) -> list[str]:
    """List the words of the command that a server's or a hook's entry runs."""
    parts = (entry.get("command"), entry.get("args")) if isinstance(entry, dict) else ()
    lists = (part if isinstance(part, list) else [part] for part in parts if part)
    return [str(word) for each in lists for word in each]


def runs_our_server(words: Sequence[str]) -> bool:
    """Tell whether a command starts our server.

    The npm package's command is called `mnemo` too, but has no `serve`.
    """
    return "serve" in words and any(map(_PROGRAM.search, words))


def tools_in(words: Sequence[str]) -> str | None:
    parts = [part for word in words for part in word.split("=", 1)]
    return parts[parts.index("--tools") + 1] if "--tools" in parts[:-1] else None


def runs_hook(words: Sequence[str]) -> bool:
    """Tell whether a command runs `mnemo hook`, whoever wrote it."""
    return bool(_ANY_HOOK.search(" ".join(words)))


def is_installed_hook(words: Sequence[str]) -> bool:
    """Tell whether a command is a hook as `mnemo install` writes it, and not the user's own."""
    line = " ".join(words)
    return "--model-cache" in line and bool(_OUR_HOOK.search(line))
