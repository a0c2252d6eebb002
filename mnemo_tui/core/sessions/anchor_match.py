"""Whether an anchor fits what a tool call reads, runs or prints."""

import re
from collections.abc import Sequence
from fnmatch import fnmatchcase
from functools import lru_cache

from mnemo_tui.core.sessions import shell

# They only look, and an agent runs them every few seconds.
_LOOKERS = frozenset(
    {"cat", "head", "tail", "less", "ls", "tree", "find", "fd", "grep", "rg", "sed", "awk", "nl"}
    | {"wc", "sort", "uniq", "cut", "jq", "diff", "echo", "printf", "pwd", "which", "true"}
    | {f"git {each}" for each in ("status", "diff", "log", "show", "grep", "blame", "ls-files")}
    | {"gh pr diff", "gh pr view", "gh issue view"}
)
_TAKE_TARGETS = ("make", "just")
_TAKE_SCRIPTS = ("npm", "pnpm", "yarn", "bun")
_BLANK = r"<[^<>]{1,40}>|\{[^{}]{0,40}\}|\[[^][]{1,40}\]|\$\w+|%[sdvq]\b|\.{3}|…"


def covers(anchor: str, path: str) -> bool:
    """Whether the path is the anchor's file, or lies in its folder, or fits its glob."""
    if not all(piece in path for piece in re.split(r"[*?/]+", anchor)):
        return False
    # As in .gitignore, a pattern without a folder holds in every folder.
    anywhere = "/" not in anchor and "*" in anchor
    return _starts(["**"] * anywhere + anchor.strip("/").split("/"), path.split("/"))


def only_looks(words: Sequence[str]) -> bool:
    return any(" ".join(words[:length]) in _LOOKERS for length in (1, 2, 3))


def is_run_by(anchor: str, words: Sequence[str]) -> bool:
    """Whether a program's run has the anchor's subcommand and all of its other words."""
    return any(_has_words(words, wanted) for wanted in _runs_named(anchor))


def is_printed(anchor: str, lowered_output: str) -> bool:
    """Whether the output has the message, with anything in the place of a blank or an ellipsis."""
    position = 0
    for piece in _pieces(anchor):
        if (position := lowered_output.find(piece, position)) < 0:
            return False
    return bool(_pieces(anchor))


def _starts(pattern: Sequence[str], parts: Sequence[str]) -> bool:
    if not pattern:
        return True
    if pattern[0] == "**":
        return any(_starts(pattern[1:], parts[skipped:]) for skipped in range(len(parts) + 1))
    # Brackets are part of many a file's name, as in `[id].tsx`.
    fits = bool(parts) and fnmatchcase(parts[0], pattern[0].replace("[", "[[]"))
    return fits and _starts(pattern[1:], parts[1:])


@lru_cache(maxsize=4096)
def _runs_named(anchor: str) -> list[list[str]]:
    """List the runs that a command anchor names.

    A program alone, such as `git`, names no run, unless it is a script.
    """
    runs = (step.words for step in shell.steps(re.sub(_BLANK, "", anchor)))
    return [
        _without_run(words)
        for words in runs
        if not only_looks(words) and (words[1:] or "/" in anchor or words[0] != anchor.split()[0])
    ]


def _has_words(words: Sequence[str], wanted: Sequence[str]) -> bool:
    program, *arguments = _without_run(words)
    given = {part for word in arguments for part in (word, *word.split("=", 1))}
    given |= {f"-{letter}" for word in arguments if re.fullmatch(r"-\w+", word) for letter in word}
    if program != wanted[0] or not all(_spellings(word) & given for word in wanted[1:]):
        return False
    if program in _TAKE_TARGETS or not wanted[1:] or wanted[1] not in arguments:
        return True
    # `git stash push` is no `git push`, but `git -C api push` is.
    before = arguments[: arguments.index(wanted[1])]
    return wanted[1].startswith("-") or all(
        word.startswith("-") or previous.startswith("-")
        for previous, word in zip(["", *before], before, strict=False)
    )


def _spellings(word: str) -> set[str]:
    return {"-f", "--force"} if word in ("-f", "--force") else {word}


def _without_run(words: Sequence[str]) -> list[str]:
    """Drop the `run` before a script's name.

    `npm run lint` and `pnpm lint` say `run` or leave it out as they please.
    """
    is_script = words[0] in _TAKE_SCRIPTS and tuple(words[1:2]) == ("run",)
    return [words[0], *words[1 + is_script :]]


@lru_cache(maxsize=4096)
def _pieces(anchor: str) -> list[str]:
    has_blank = any(sign in anchor for sign in ("<", "{", "[", "$", "%", "...", "…"))
    pieces = re.split(_BLANK, anchor) if has_blank else [anchor]
    return [piece.lower() for each in pieces if len(piece := each.strip(" .:'\"")) > 1]
