"""Makes plain Markdown of what people mix into it: comments, tags, dividers and pasted bullets.

Every line keeps its number, so that a report can name it.
"""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

from mnemo_tui.core.filesync.lines import fenced

_CODE_SPAN_OR_COMMENT = re.compile(r"`[^`\n]*`|<!--(?:(?!<!--).)*?-->", re.DOTALL)
_UNCLOSED_COMMENT = re.compile(r"^([ \t]*)<!--[ \t]*")
_CODE_TAG = re.compile(
    r"([ \t]*)<((?:[\w-]{0,40}[-_])?(?:code|snippet|pre|script|style|example)(?:[-_][\w-]{1,40})?)"
    r"(?:\s[^<>]*)?>",
    re.IGNORECASE,
)
_LONE_TAG = re.compile(r" {0,3}<(/?)([A-Za-z][\w-]*)((?:\s+[\w-]+=[^<>]*)?)\s*/?>\s*")
_ATTRIBUTE = re.compile(r"=\s*[\"']([^\"']*)")
_LAYOUT_TAG = re.compile(
    "a|br|center|details|div|h[12r]|img|li|[ou]l|p|picture|section|source|span|sub|summary"
    "|table|tbody|thead|t[dhr]",
    re.IGNORECASE,
)
_SUMMARY = re.compile(r"\s*(?:<details>\s*)?<summary>(.*)</summary>\s*")
_DIVIDER = re.compile(r" {0,3}(?:([=*_#-])\1{2,} [^|]{1,80} \1{3,}|[─━═—]{3,})\s*")
_PASTED_BULLET = re.compile(r"^([ \t]*)(?:[•◦▪·–][ \t\u00a0]|[-*][\u00a0\u3000])")
_PASTED_NUMBER = re.compile(
    r"^([ \t]*)(?:(\d{1,3})(?:[、．）](?!\d)|\.(?:\u00a0|(?=[\u4e00-\u9fff])))|（(\d{1,3})）)"
)


class LeftOut(NamedTuple):
    """A part of the file that is no memory."""

    line: int
    cause: str


@dataclass
class Markup:
    typed: list[str]
    """The lines as they were written, without comments."""
    plain: list[str] = field(default_factory=list)
    """The lines for a Markdown parser. Code inside tags has become an empty fence."""
    tagged_code: set[int] = field(default_factory=set)
    """The places of the lines that open such code."""
    left_out: list[LeftOut] = field(default_factory=list)


def simplify(markdown: str) -> Markup:
    markup = Markup(markdown.split("\n"))
    code = fenced([each.lstrip() for each in markup.typed])
    hidden = _hide_tagged_code(markup, code)
    code = code.union(hidden)
    _drop_comments(markup, code)
    for place, line in enumerate(markup.typed):
        if place in code:
            markup.plain.append(hidden.get(place, line))
        else:
            markup.plain.append(_plain_line(line))
            if _DIVIDER.fullmatch(line):
                markup.left_out.append(LeftOut(place + 1, "a divider"))
    return markup


def _hide_tagged_code(markup: Markup, code: set[int]) -> dict[int, str]:
    """Give the lines that stand in for code inside tags, such as `<code-snippet>`."""
    hidden: dict[int, str] = {}
    never_closed: set[str] = set()
    for start, line in enumerate(markup.typed):
        opening = _CODE_TAG.match(line)
        if not opening or start in code or start in hidden or opening[2] in never_closed:
            continue
        ahead = range(start, len(markup.typed))
        end = next((each for each in ahead if f"</{opening[2]}>" in markup.typed[each]), None)
        if end is None:
            never_closed.add(opening[2])
        elif end > start:
            fence = opening[1] + "```"
            hidden |= dict.fromkeys(range(start, end), "") | {start: fence, end: fence}
            markup.tagged_code.add(start)
    return hidden


def _drop_comments(markup: Markup, code: set[int]) -> None:
    """Take the HTML comments out of the text.

    A comment that is never closed is text. Otherwise it would swallow the rest of the file.
    """
    lines = markup.typed
    prose = "\n".join(" " * len(each) if n in code else each for n, each in enumerate(lines))
    text, kept, start, line = "\n".join(lines), [], 0, 1
    for found in _CODE_SPAN_OR_COMMENT.finditer(prose):
        if found[0].startswith("<"):
            line += prose.count("\n", start, found.start())
            markup.left_out.append(LeftOut(line, "an HTML comment"))
            kept += [text[start : found.start()], "\n" * found[0].count("\n")]
            line, start = line + len(kept[-1]), found.end()
    markup.typed = "".join([*kept, text[start:]]).split("\n")


def _plain_line(line: str) -> str:
    """Rewrite a line's markup as plain Markdown.

    A tag around some rules says what they are about, as a heading does.
    """
    if _DIVIDER.fullmatch(line):
        return "#"
    if summary := _SUMMARY.fullmatch(line):
        return f"###### {summary[1]}"
    if tag := _LONE_TAG.fullmatch(line):
        if _LAYOUT_TAG.fullmatch(tag[2]):
            return "######" if tag[1] and tag[2] == "details" else ""
        words = [tag[2].replace("_", " ").replace("-", " "), *_ATTRIBUTE.findall(tag[3])]
        return "######" if tag[1] else f"###### {' '.join(words)}"
    line = _PASTED_BULLET.sub(r"\1- ", _UNCLOSED_COMMENT.sub(r"\1", line))
    return _PASTED_NUMBER.sub(r"\1\2\3. ", line)
