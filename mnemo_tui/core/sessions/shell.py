"""Reading a shell command well enough to tell what it runs and which files it names."""

import posixpath
import re
from collections.abc import Iterator
from typing import NamedTuple

_LONGEST_LINE = 20_000
_HEREDOC = re.compile(
    r"<<-?\s?(['\"]?)(\w+)\1([^\n]*)\n.*?(?:\n\s*\2[ \t]*(?=\n|\Z)|\Z)", re.DOTALL
)
_TOKEN = re.compile(
    r"""(?P<skip>\\\n|\#[^\n]*|\d?>&\d)|(?P<end>[;&|()\n`]|\$\()|(?P<write>\d?>>?)"""
    r"""|(?:"(?:\\.|[^"\\])*"|'[^']*'|\\[^\n]|(?!\$\()[^\s;&|()<>`"'\\])+"""
)
_QUOTED = re.compile(r""""((?:\\.|[^"\\])*)"|'([^']*)'|\\(\s)""")
_SETTING = re.compile(r"[A-Za-z_]\w*=|[\d.]*\d[smh]?$|-")
_PATCHED = re.compile(r"^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+?)\s*$", re.MULTILINE)

# Words that only lead up to the program.
_LEADERS = {"sudo", "time", "timeout", "env", "nice", "nohup", "exec", "xargs", "npx", "bunx"}
_LEADERS |= {"uvx", "if", "then", "else", "do", "while", "!", "{"}
_RUNNERS = {"uv run", "poetry run", "pipenv run", "bundle exec", "pnpm exec", "python -m"}
_SHELLS = ("sh", "bash", "zsh")
_RUN_ELSEWHERE = ("docker", "docker-compose", "podman", "kubectl")
_MOST_CARRIED = 20


class Step(NamedTuple):
    """One program's run, out of a line that may chain many."""

    words: tuple[str, ...]
    """The program without its folder, then the arguments."""
    named: tuple[str, ...]
    """All that may be a path, from the folder in which the line starts."""
    written: tuple[str, ...]
    """Those of them that it plainly writes to."""


def steps(line: str) -> list[Step]:
    """Split a shell line into the programs that it runs.

    Quoted text and here-documents are data, so `echo "make seed"` runs only `echo`.
    """
    found, folder, outside = [], "", []
    for words, targets, end in _split(_HEREDOC.sub(r"\3", line)[:_LONGEST_LINE]):
        run = _from_program(words)
        program = program_name(run[0]) if run else ""
        if program in _SHELLS and run[2:] and run[1].startswith("-") and run[1].endswith("c"):
            found += steps(run[2])
        elif program == "cd":
            folder = posixpath.join(folder, run[-1])
        elif run:
            arguments = [word.rpartition("=")[2] for word in run[1:]]
            in_place = program == "sed" and any(word.startswith("-i") for word in run)
            edited = arguments[-1:] if in_place or program == "tee" else []
            named = [*run[: "/" in run[0]], *arguments, *targets]
            paths = (_from(folder, named), _from(folder, [*edited, *targets]))
            found.append(Step((program, *run[1:]), *paths))
        # A change of folder ends with its subshell.
        if end.endswith("("):
            outside.append(folder)
        elif end == ")" and outside:
            folder = outside.pop()
    return found


def runs(step: Step) -> list[tuple[str, ...]]:
    """List what a step may run: its own words and, for `docker exec` and its like, their tails.

    Only the container's tool knows at which word its own options end.
    """
    words = step.words
    is_carrier = words[0] in _RUN_ELSEWHERE and ("exec" in words or "run" in words)
    starts = range(1, len(words))[:_MOST_CARRIED] if is_carrier else ()
    return [words, *((program_name(words[at]), *words[at + 1 :]) for at in starts)]


def patched_files(text: str) -> list[str]:
    """The files that a patch in Codex's format names, alone or inside a command."""
    return _PATCHED.findall(text)


def program_name(word: str) -> str:
    name = re.split(r"[/\\]", word)[-1].removesuffix(".exe")
    return "python" if name.startswith("python3") else name


def _split(line: str) -> Iterator[tuple[list[str], list[str], str]]:
    """Give each simple command's words, the files that it writes to, and the sign that ends it."""
    words: list[str] = []
    targets: list[str] = []
    is_target = False
    for token in _TOKEN.finditer(line + "\n"):
        if token["end"]:
            yield words, targets, token["end"]
            words, targets = [], []
        elif not token.lastgroup:
            word = _QUOTED.sub(lambda quoted: "".join(quoted.groups("")), token[0])
            (targets if is_target else words).append(word)
        is_target = bool(token["write"])


def _from_program(words: list[str]) -> list[str]:
    for start, word in enumerate(words):
        pairs = (words[max(0, start - 1) : start + 1], words[start : start + 2])
        is_runner = any(" ".join(map(program_name, pair)) in _RUNNERS for pair in pairs)
        is_user = pairs[0] == ["-u", word]
        if not (word in _LEADERS or is_runner or is_user or _SETTING.match(word)):
            return words[start:]
    return []


def _from(folder: str, words: list[str]) -> tuple[str, ...]:
    plausible = (each for each in words if each and each[0] != "-" and "\n" not in each)
    return tuple(posixpath.join(folder, each) for each in plausible)
