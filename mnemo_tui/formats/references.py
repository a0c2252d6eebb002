"""The paths and scripts that an instruction file tells an agent to use."""

import re
from collections.abc import Iterator
from enum import Enum, auto
from typing import NamedTuple
from urllib.parse import unquote

from mnemo_tui.core.filesync.lines import fenced
from mnemo_tui.core.freshness.unwanted import is_unwanted

_COMMENT = re.compile(r"<!--.*?-->", re.DOTALL)
_CODE = re.compile(r"`+([^`\n]+)`+")
_LINK = re.compile(r"\[[^\]\n]*\]\((?:mdc:)?<?([^()\s<>]+)>?\)")
_URL = re.compile(r"\w+://\S+")
_WORD = re.compile(r"[\w./@+~$*?<>{}\[\]\\:%…-]+", re.ASCII)
_PATH = re.compile(r"(?:\./)?((?:[\w.][\w.@+-]*/)*(?:[\w.][\w.@+-]*)?)(?::[\w:-]*)?\.?", re.ASCII)
_EXTENSION = re.compile(r"\w\.[A-Za-z]\w{0,7}$")
_PLACEHOLDER = re.compile(
    r"(?:\b|_)(?:foo|bar|baz|x{3,}|X+|N{2,}|0\d+|YYYY|your|my|some|specific|new|example|path[/_]to|name"
    r"|file(?:name)?|feature|module|component)(?:\b|_)"
    r"|(?:\b|_)(?:My|Your|Foo|New|Example|Xxx)[A-Z.]|[a-z]Name|\.\.\."
)
_EXAMPLE = re.compile(
    r"\b(?:e\.g|for example|for instance|examples?\W*:|such as|like)|例如|比如|示例",
    re.IGNORECASE | re.ASCII,
)
_HYPOTHETICAL = re.compile(
    r"\b(?:if|unless|optional\w*|when present|will|would|planned|future|todo|to be|yet|create\w*"
    r"|add|new|generat\w+|writ(?:es?|ten)|sav(?:es?|ed)|outputs?|produces?|emits?|copy|gitignored)\b"
    r"|如果|若|创建|新建|新增|生成|写入|输出|计划",
    re.IGNORECASE | re.ASCII,
)
_CONDITION = re.compile(r"\b[Ii]f\b[^,.;]*$|如果[^，。；]*$", re.ASCII)
_TO_BE_MADE = re.compile(
    r"(?:\b(?:creates?|generates?|add an?)\b[^,:;(`]{0,30}|\badd "
    r"|(?:创建|新建|生成)[^，：；`]{0,10}"
    r"|\b(?:store|save|put|place|write)s?\b[^,:;(`]*\b(?:in|into|to|under) )[`*]*$",
    re.IGNORECASE | re.ASCII,
)
_OTHER_PROJECT = re.compile(
    r"(?:\b(?:that|(?:an)?other|separate|upstream|sibling|private|external)|\b(?:in|from) the"
    r" (?:\w+ )?`[\w./-]+`) repo(?:sitory)?\b|(?:另一个|上游)仓库",
    re.IGNORECASE | re.ASCII,
)
_SENTENCE_END = re.compile(r"[.!?]\s+(?=[A-Z*])|[。；]")
_PAST = re.compile(
    r"\b(?:(?:now|was|were|since|been|is|are) (?:deleted|removed|gone|retired)|no longer|used to be"
    r"|(?:moved|renamed|ported|extracted) (?:out of|from)|former(?:ly)?|previously|the old)\b"
    r"|已(?:删除|移除|废弃)",
    re.IGNORECASE | re.ASCII,
)
_NEAR = 30
_FORBIDDING = re.compile(r"\W*?(?:❌|never\b|don['’]?t\b|do not\b|不要|禁止)", re.IGNORECASE)
_RUN = re.compile(
    r"(?:^|[;&|(]|\$ )\s*(?:[A-Z_]+=\S+ +)*"
    r"(?P<runner>make|just|npm run|npm(?= test\b)|(?:pnpm|yarn|bun) run|pnpm|yarn)"
    r"(?: +-(?:s|j\d*|-silent))* +(?P<name>[A-Za-z][\w:-]*\w)(?=$|[\s;&|)])",
    re.ASCII,
)
# These also run a built-in command or an installed program.
_ALSO_RUN_PROGRAMS = ("pnpm", "yarn", "yarn run", "bun run")
_SURELY_A_SCRIPT = re.compile(r"\w+:.+|test|build|dev|start|lint|format|type-?check")
_SHELLS = ("", "sh", "bash", "shell", "zsh", "console", "fish", "powershell")
_PLAIN_TEXT = ("text", "txt", "plaintext", "tree")


class Use(Enum):
    LINK = auto()
    """A Markdown link, which is meant to lead somewhere."""
    STATED = auto()
    """A sentence speaks of it as something that is there."""
    LOOSE = auto()
    """It stands in an example or a code block, or may be made later."""


class NamedPath(NamedTuple):
    line: int
    path: str
    use: Use


class NamedScript(NamedTuple):
    line: int
    runner: str
    name: str
    command: str


def paths(markdown: str) -> Iterator[NamedPath]:
    """Find the paths that a text names.

    Patterns, URLs, sample code and paths that the text does not expect here are left out.
    """
    for number, line, language in _lines(markdown):
        if language not in (None, *_SHELLS, *_PLAIN_TEXT):
            continue
        rest = _URL.sub(" ", _LINK.sub(" ", line)).replace("**", " ", 0 if "/**" in line else -1)
        words = _CODE.sub(" ", rest)
        is_example = language is not None or _EXAMPLE.search(words)
        for target in () if is_example else _LINK.findall(_CODE.sub("", line)):
            path = unquote(target.partition("#")[0])
            if _as_path(path.replace(" ", "_").lstrip("./")) and not _PLACEHOLDER.search(path):
                yield NamedPath(number, path, Use.LINK)
        for path in filter(None, map(_as_path, _WORD.findall(rest))):
            # `../a.js` is some other file's import.
            if not path.startswith("../") and _is_expected(line, path):
                is_loose = is_example or _HYPOTHETICAL.search(words) or _PLACEHOLDER.search(path)
                yield NamedPath(number, path, Use.LOOSE if is_loose else Use.STATED)


def scripts(markdown: str) -> Iterator[NamedScript]:
    """Find the scripts that a text says to run.

    Only what is written as code counts, since "make sure" is no command.
    """
    for number, line, language in _lines(markdown):
        if language is None:
            commands = _CODE.findall(_EXAMPLE.split(line)[0])
        else:
            commands = [line.partition("#")[0]] if language in _SHELLS else []
        for found in (each for command in commands for each in _RUN.finditer(command)):
            runner, name = found["runner"], found["name"]
            command = f"{runner} {name}"
            is_script = runner not in _ALSO_RUN_PROGRAMS or _SURELY_A_SCRIPT.fullmatch(name)
            if is_script and (language is not None or _is_expected(line, command)):
                yield NamedScript(number, runner.split()[0], name, command)


def is_file_name(path: str) -> bool:
    return _EXTENSION.search(path) is not None


def _is_expected(line: str, name: str) -> bool:
    """Tell whether the sentence that names a path or a script takes it to be in this project.

    It does not if that is a condition, an example, a thing to make, or another repository's.
    """
    before, _, after = line.partition(name)
    before, after = _SENTENCE_END.split(before[-200:])[-1], _SENTENCE_END.split(after[:200])[0]
    return not (
        _CONDITION.search(before)
        or _EXAMPLE.search(_CODE.sub(" ", before).rpartition(")")[2])
        or _TO_BE_MADE.search(before)
        or _OTHER_PROJECT.search(before + name + after)
        or _is_forbidden(line, name)
    )


def _is_forbidden(line: str, name: str) -> bool:
    """Whether it is said to be gone or is banned. A ban covers a list up to its sentence's end."""
    first = re.split(r"[;；。—]|\.\s|, use\b", line)[0]
    before, _, after = line.partition(name)
    is_past = _PAST.search(f"{before[-_NEAR:]} {after[:_NEAR]}")
    is_banned = _FORBIDDING.match(first) and name in first
    return bool(is_past or is_banned) or is_unwanted(line, name)


def _as_path(word: str) -> str | None:
    found = _PATH.fullmatch(word)
    path = found[1].rstrip(".") if found else ""
    return path if "/" in path or is_file_name(path) else None


def _lines(markdown: str) -> Iterator[tuple[int, str, str | None]]:
    """Each line outside comments, with the language of its code block if it is in one."""
    lines = _COMMENT.sub(lambda found: "\n" * found[0].count("\n"), markdown).split("\n")
    code, language = fenced([each.lstrip() for each in lines]), None
    for place, line in enumerate(lines):
        if place not in code:
            language = None
        elif line.lstrip().startswith(("```", "~~~")):
            language = line.strip("`~ \t").lower()
            continue
        yield place + 1, line, language
