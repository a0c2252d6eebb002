"""The paths, symbols, commands and errors that a text may name.

Paths and symbols go by shape alone, and generously: the work tree decides which of them are real.
"""

import errno
import re
from collections.abc import Iterable, Iterator

from mnemo_tui.core.text import glossary, stop_words

_MOST_OF_A_KIND = 16
_CODE = re.compile(r"`+([^`\n]{1,200})`+")
# Code and short quotations are matched only to be passed over, so that their marks open nothing.
_QUOTED = re.compile(
    r'`+[^`\n]{1,200}`+|"[^"\n]{0,5}"'
    r'|"([^"\n]{6,200})"|“([^”\n]{4,200})”|「([^」\n]{4,200})」|(?<!\w)\'([^\'\n]{6,200})\'(?!\w)'
)
_URL = re.compile(r"\w+://\S+|[\w.-]+@[\w-]+\.\S+", re.ASCII)
_PATH = re.compile(r"(?<![\w~$:\\/.-])(?:[A-Za-z]:)?[\w.*/\\@+\[\]-]{2,200}", re.ASCII)
_PATH_SHAPE = re.compile(r"\w[/\\]|[/\\][\w*]|\.[A-Za-z]\w*$|^[A-Z][a-z]+file$")
_NAME = re.compile(r"(?<![\w-])(?:--[a-z][a-z0-9-]+[a-z0-9]|[A-Za-z_]\w{2,80})(\()?", re.ASCII)
_FILE = re.compile(r"[\w.*@+-]*(?:/[\w.*@+-]*)+|[\w-]+\.[a-z]{1,4}(?![\w(.])", re.ASCII)
_COMPOUND = re.compile(r"^--|[A-Za-z0-9]_[A-Za-z0-9]|^_\w")
_MIXED = re.compile(r"[a-z0-9][A-Z]|[a-z]\d")
_CALLED_CODE = re.compile(
    r"\b(\w{3,80}) ?(?:(?:function|method|class|struct|helper)\b|(?:这个)?(?:函数|方法|类))"
    r"|(?:\b(?:function|method|class|struct)|函数|方法) ?(\w{3,80})\b",
    re.ASCII,
)
_IN_ANY_PROJECT = re.compile(
    r"[A-Z]+\.md|\.[\w.-]+|package\.json|\w+\.toml|requirements\.txt|src|tests?|docs"
)
_COMMAND = re.compile(
    r"(?:\$ )?((?:[A-Z_]+=\S+ )*(?:[a-z][\w.-]*(?: [^\s=(){}]\S*)+|\.{1,2}/\S+.*))"
)
_TOLD_TO_RUN = re.compile(
    r"(?:\b[Rr]un(?:ning)? |运行 ?|执行 ?|跑 ?)([a-z][\w-]*) ([a-z][\w:-]*(?: --?[\w-]+)*)",
    re.ASCII,
)
_SCRIPT = re.compile(r"\b(make|npm|pnpm|yarn|bun)(?: run)? (\w+(?:[:-]\w+)*)", re.ASCII)
# "make" is a verb too, so a target's name is not enough: "make test names short".
_BEFORE_TARGET = re.compile(r"(?i)\b(?:after|before|with|without|via|use|using) $")
_AFTER_TARGET = re.compile(
    r" ?(?:$|[.,;:)](?!\w)|[^\x00-\x7f])| (?:before|after|first|is|must|will|does|also|needs"
    r"|requires|takes|fails|hangs|wipes|drops|deletes|destroys|overwrites|breaks|regenerates)\b",
    re.ASCII,
)
_FAILURE = re.compile(
    r"\b(?:err(?:or)?s?|fail\w*|fatal|panic\w*|cannot|can't|could not|unable|denied|refused"
    r"|not found|no such|timed out|invalid|exception|crash\w*|dies|already in use|warn\w*)\b"
    r"|报错|错误|失败|异常",
    re.IGNORECASE | re.ASCII,
)
_ERROR_NAME = re.compile(
    r"\b(?:[A-Z]\w+(?:Error|Exception)|(?:E|TS|CS|ORA-)\d{4,5}|E[A-Z_]{3,})\b", re.ASCII
)


def paths(text: str) -> list[str]:
    """Find what may be a file, folder or glob. In backticks, any single word may be one."""
    bare = _URL.sub(" ", text)
    quoted = (each for each in _CODE.findall(bare) if not re.search(r"[\s:(]", each))
    spelled = (
        re.sub(r"^(?:\*\*(?!/)|[@\[])|(?<!/)\*\*$|[.\]]+$", "", each)
        for each in _PATH.findall(bare)
    )
    return _few([*filter(_PATH_SHAPE.search, spelled), *quoted])


def symbols(text: str) -> list[str]:
    """Find what is written as code: in backticks, with underscores, as a call or as an option."""
    prose = _without_files(text)
    in_code = (each for each in _CODE.findall(prose) if " " not in each.partition("(")[0].strip())
    quoted = (
        found[0].rstrip("(") for each in in_code for found in _NAME.finditer(each.partition("(")[0])
    )
    shaped = (
        each[0].rstrip("(")
        for each in _NAME.finditer(prose)
        if each[1] or _COMPOUND.search(each[0])
    )
    return _few(each for each in (*shaped, *quoted) if each not in stop_words.ENGLISH)


def doubtful_symbols(text: str) -> list[str]:
    """Find what may be a brand or a word too: `OrderService`, `GitHub`, "the render function"."""
    prose = _without_files(text)
    names = (each[0].rstrip("(") for each in _NAME.finditer(prose))
    called = map("".join, _CALLED_CODE.findall(prose))
    return _few([*filter(_MIXED.search, names), *called])


def is_plain_word(symbol: str) -> bool:
    """Whether a symbol could turn up anywhere, as `read` does."""
    return not (_COMPOUND.search(symbol) or _MIXED.search(symbol))


def is_particular(name: str, is_defined: bool = False) -> bool:
    """Whether a name that a project has is its own, unlike `README.md`, `--force` or `pytest`."""
    if "/" in name or "." in name:
        return _IN_ANY_PROJECT.fullmatch(name.rstrip("/")) is None
    is_compound = "_" in name.strip("_") and not name.lower().endswith("_case")
    return is_compound or (is_defined and _MIXED.search(name) is not None)


def dependencies(text: str, declared: Iterable[str]) -> list[str]:
    """Find the dependencies that a text names. A plain word such as `rich` needs backticks."""
    words = set(re.findall(r"[\w@][\w@/.-]*\w", text.lower(), re.ASCII))
    quoted = set(_CODE.findall(text.lower()))
    return _few(
        name
        for name in declared
        if name in quoted or (name in words and (not name.isalpha() or glossary.is_tool(name)))
    )


def commands(text: str) -> list[str]:
    """Find the commands in backticks, and those of a known tool that the text says to run."""
    spans = (each.strip() for each in _CODE.findall(text) if not _FAILURE.search(each))
    quoted = (found[1] for found in map(_COMMAND.fullmatch, spans) if found)
    told = (
        f"{tool} {rest}"
        for tool, rest in _TOLD_TO_RUN.findall(text)
        if (glossary.is_tool(tool) or tool in ("make", "git", "go"))
        and rest not in stop_words.ENGLISH
    )
    return _few([*quoted, *told])


def scripts(text: str) -> Iterator[tuple[str, str, str]]:
    """Find what may run a project's script outside backticks: the command, runner and script."""
    prose = _CODE.sub("``", text)
    for found in _SCRIPT.finditer(prose):
        command, runner, name = found[0], found[1], found[2]
        if (
            runner != "make"
            or not name.isalpha()
            or _BEFORE_TARGET.search(prose, 0, found.start())
            or _AFTER_TARGET.match(prose, found.end())
        ):
            yield command, runner, name


def errors(text: str) -> list[str]:
    """Find the messages that a text quotes, and the names and codes of errors."""
    names = filter(_is_error_name, _ERROR_NAME.findall(text))
    return _few([*_quoted_messages(text), *names])


def _quoted_messages(text: str) -> Iterator[str]:
    is_about_failure = _FAILURE.search(text) is not None
    for quote in map("".join, _QUOTED.findall(text)):
        if len(quote.split()) >= (2 if is_about_failure else 3) or _FAILURE.search(quote):
            yield quote.strip(" .,")
    for span in _CODE.findall(text):
        is_prose = " " in span and is_about_failure and span[0].isupper() and "=" not in span
        if is_prose or (" " in span and _FAILURE.search(span)):
            yield span.strip()


def _is_error_name(name: str) -> bool:
    return (
        not name.replace("_", "").isalpha()
        or not name.isupper()
        or name.startswith("ERR_")
        or hasattr(errno, name)
    )


def _without_files(text: str) -> str:
    """Blank out a text's URLs and file names.

    `self.run` is a name and `main.rs` a file; a short lower-case ending is all that tells.
    """
    return _FILE.sub(" ", _URL.sub(" ", text))


def _few(found: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(found))[:_MOST_OF_A_KIND]
