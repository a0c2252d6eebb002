"""Markdown cut into statements that can stand alone."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from unicodedata import east_asian_width

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

from mnemo_tui.core.errors import InvalidError
from mnemo_tui.core.filesync.lines import fenced, split_lines

MAX_NESTING = 40

_LONGEST_LEAD = 300
_BELOW_ALL_HEADINGS = 7
_BOLD = re.compile(r"(\*\*|__)([^*_]{1,80})\1[:：]?")
_LABEL = re.compile(r"[A-Za-z][A-Za-z0-9.+#/-]{0,30}(?<!\.)|\w{1,4}")
_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.DOTALL)
_LONE_TAG = re.compile(r"^ {0,3}<[^<>\n]*>[ \t]*$", re.MULTILINE)
_PASTED_BULLET = re.compile(
    r"^([ \t]*)(?:[•◦▪·–][ \t\u00a0]|[-*][\u00a0\u3000]"
    r"|\d{1,3}[、．）](?!\d)|（\d{1,3}）|\d{1,3}\.(?=[\u4e00-\u9fff]))"
)
_PUNCTUATION = tuple(".,;:!?。，、；：！？")


@dataclass(frozen=True)
class MarkdownStatement:
    line: int
    text: str
    headings: tuple[str, ...]
    """Those it stands under, outermost first."""


def cut(markdown: str) -> Iterator[MarkdownStatement]:
    """Each list item, paragraph and table row, with any code that follows it."""
    lines = split_lines(markdown)
    code = fenced(lines)
    plain = (
        each if n in code else _PASTED_BULLET.sub(r"\1- ", each) for n, each in enumerate(lines)
    )
    blocks = _parse("".join(plain), html=True)
    return _Walk().container(blocks, lead="", in_item=False)


class _Walk:
    def __init__(self) -> None:
        self._headings: dict[int, str] = {}

    def container(
        self, blocks: Sequence[SyntaxTreeNode], lead: str, in_item: bool
    ) -> Iterator[MarkdownStatement]:
        """`lead` is what introduced the enclosing list, without which its items could mislead."""
        gathered: list[SyntaxTreeNode] = []
        for block in blocks:
            if block.type in ("fence", "code_block") or (in_item and block.type == "paragraph"):
                gathered.append(block)
                continue
            introduces = block.type in ("bullet_list", "ordered_list", "table", "blockquote")
            own_lead = _as_lead(gathered) if introduces else ""
            if not own_lead:
                yield from self._gathered(gathered, lead)
            gathered = []
            if heading := _as_heading(block):
                self._enter(*heading)
            elif rules := _as_bare_list(block):
                yield from (self._statement(block, lead + each, n) for n, each in enumerate(rules))
            elif block.type == "paragraph":
                gathered = [block]
            else:
                yield from self._compound(block, lead + own_lead)
        yield from self._gathered(gathered, lead)

    def _compound(self, block: SyntaxTreeNode, lead: str) -> Iterator[MarkdownStatement]:
        match block.type:
            case "bullet_list" | "ordered_list":
                for item in block.children:
                    yield from self.container(item.children, lead, in_item=True)
            case "blockquote":
                yield from self.container(block.children, lead, in_item=False)
            case "table":
                yield from (self._statement(row, lead + text) for row, text in _rows(block))
            case "html_block":
                yield from self.container(_inside_html(block), lead, in_item=False)

    def _gathered(self, blocks: Sequence[SyntaxTreeNode], lead: str) -> Iterator[MarkdownStatement]:
        if text := "\n".join(map(_text, blocks)).strip():
            opening = lead if blocks[0].type == "paragraph" or not lead else lead.rstrip() + "\n"
            yield self._statement(blocks[0], opening + text)

    def _statement(self, block: SyntaxTreeNode, text: str, offset: int = 0) -> MarkdownStatement:
        return MarkdownStatement(_line(block) + offset + 1, text, tuple(self._headings.values()))

    def _enter(self, level: int, title: str) -> None:
        outer = {depth: each for depth, each in self._headings.items() if depth < level}
        self._headings = outer | {level: title}


def _parse(markdown: str, *, html: bool, first_line: int = 0) -> list[SyntaxTreeNode]:
    # Only blocks matter: what is inside them stays as it was typed.
    parser = MarkdownIt("commonmark", {"html": html, "maxNesting": MAX_NESTING + 2})
    tokens = parser.enable("table").disable(["inline", "text_join", "reference"]).parse(markdown)
    for token in tokens:
        token.map = token.map and [line + first_line for line in token.map]
        if token.level > MAX_NESTING:
            line = token.map[0] + 1 if token.map else 1
            raise InvalidError(f"line {line} is nested too deeply; flatten the list")
    return SyntaxTreeNode(tokens).children


def _inside_html(block: SyntaxTreeNode) -> list[SyntaxTreeNode]:
    """Comments are dropped, and so are the tags that prompt writers put around their rules."""
    uncommented = _COMMENT.sub(lambda found: "\n" * found[0].count("\n"), block.content)
    return _parse(_LONE_TAG.sub("", uncommented), html=False, first_line=_line(block))


def _line(block: SyntaxTreeNode) -> int:
    return block.map[0] if block.map else 0


def _text(block: SyntaxTreeNode) -> str:
    if block.type in ("fence", "code_block"):
        fence, code = block.markup or "```", block.content.removesuffix("\n")
        return f"{fence}{block.info.strip()}\n{code}\n{fence}"
    typed = block.children[0].content
    # Beside a backtick, what looks like a comment may be quoted code.
    return _unwrapped(typed if "`" in typed else _COMMENT.sub(_unless_closed, typed))


def _unless_closed(comment: re.Match[str]) -> str:
    return "" if comment[0].endswith("-->") else comment[0]


def _unwrapped(text: str) -> str:
    """Wrapped lines become one. Chinese and Japanese take no space at the join."""
    lines = [stripped for line in text.split("\n") if (stripped := line.strip())]
    joins = ("" if _is_wide(a[-1]) and _is_wide(b[0]) else " " for a, b in pairwise(lines))
    return "".join(join + line for join, line in zip(["", *joins], lines, strict=False))


def _is_wide(character: str) -> bool:
    return east_asian_width(character) in "WF" and not "가" <= character <= "힣"


def _as_heading(block: SyntaxTreeNode) -> tuple[int, str] | None:
    if block.type == "heading":
        return int(block.tag[1]), _text(block).strip("*_`:： ")
    bold = _BOLD.fullmatch(_text(block)) if block.type == "paragraph" else None
    # A bold line with no full stop is how many people write a heading.
    if bold and len(bold[2].split()) <= 3 and not bold[2].endswith(tuple(".!。！:：")):
        return _BELOW_ALL_HEADINGS, bold[2]
    return None


def _as_bare_list(block: SyntaxTreeNode) -> list[str]:
    """One rule a line, with no bullets. Wrapped prose goes on in lower case, or has punctuation."""
    typed = block.children[0].content if block.type == "paragraph" else ""
    lines = [line.strip() for line in typed.split("\n")]
    is_prose = any(
        not each or each[0].islower() or each.rstrip('*_`)"”').endswith(_PUNCTUATION)
        for each in lines
    )
    return [] if is_prose or len(lines) == 1 or "<!--" in typed else lines


def _as_lead(gathered: Sequence[SyntaxTreeNode]) -> str:
    """`Never do these:` or a bare label, as the start of each item below it; else nothing."""
    text = _text(gathered[0]) if len(gathered) == 1 and gathered[0].type == "paragraph" else ""
    if bold := _BOLD.fullmatch(text):
        return bold[2].rstrip(":：") + ": "
    if text.endswith((":", "：")) and len(text) <= _LONGEST_LEAD:
        return text + " " * text.endswith(":")
    return f"{text}: " if _LABEL.fullmatch(text) else ""


def _rows(table: SyntaxTreeNode) -> Iterator[tuple[SyntaxTreeNode, str]]:
    header, *body = (row for part in table.children for row in part.children)
    titles = [_text(cell) for cell in header.children]
    for row in body:
        cells = zip(titles, map(_text, row.children), strict=False)
        if named := [f"{title}: {text}" if title else text for title, text in cells if text]:
            yield row, "; ".join(named)
