"""Lines of Markdown, with their endings kept."""

import re
from collections.abc import Sequence

BULLET_PREFIX = re.compile(r"(?!\* \* \*\s*$) {0,3}(?:[-*+]|\d{1,9}[.)])[ \t\u00a0\u3000](?=\s*\S)")
_LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+")
_FENCE = re.compile(r"( {0,3})(`{3,}|~{3,})")


def split_lines(text: str) -> list[str]:
    """Split a text into lines, each with its ending.

    Unlike `str.splitlines`, this leaves form feeds and Unicode separators inside their line.
    """
    return _LINE.findall(text)


def ending(line: str) -> str:
    return line[len(line.rstrip("\r\n")) :]


def tidy_prose(text: str) -> str:
    """Protocol or skill text as it is compared: Unix endings, and no blank lines around it."""
    body = "\n".join(line.rstrip("\r\n") for line in split_lines(text)).rstrip().lstrip("\n")
    return body + "\n" if body else ""


def fenced(lines: Sequence[str], max_indent: int = 3) -> set[int]:
    """The places of the lines in code fences. A fence that is never closed hides nothing."""
    inside: set[int] = set()
    opener, start = "", 0
    for place, line in enumerate(lines):
        found = _FENCE.match(line)
        if not found or len(found[1]) > max_indent:
            continue
        fence, rest = found[2], line[found.end() :]
        if not opener and not (fence[0] == "`" and "`" in rest):
            opener, start = fence, place
        elif opener and fence.startswith(opener) and not rest.strip():
            inside.update(range(start, place + 1))
            opener = ""
    return inside
