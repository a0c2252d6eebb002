"""Parses Markdown into blocks, and reads each the way that its writer meant it."""

import re
from collections.abc import Sequence
from itertools import pairwise
from unicodedata import east_asian_width

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

from mnemo_tui.core.errors import InvalidError
from mnemo_tui.core.text import tokens
from mnemo_tui.formats import headings

MAX_NESTING = 40
_SHORTEST_WRAP = 25
_BELOW_ALL_HEADINGS = 7
PUNCTUATION = tuple(".,;:!?。，、；：！？")
BOLD = re.compile(r"(\*\*|__)([^*]{1,80}?)\1[:：]?")
_FIELD = re.compile(r"\*\*[^*]{1,60}(?:\*\*[:：]|[:：]\*\*)")


def parse(markdown: str) -> list[SyntaxTreeNode]:
    # Only blocks matter: what is inside them stays as it was typed.
    parser = MarkdownIt("commonmark", {"html": False, "maxNesting": MAX_NESTING + 2})
    found = parser.enable("table").disable(["inline", "text_join", "reference"]).parse(markdown)
    for token in found:
        if token.level > MAX_NESTING:
            line = token.map[0] + 1 if token.map else 1
            raise InvalidError(f"line {line} is nested too deeply; flatten the list")
    return SyntaxTreeNode(found).children


def title_of(blocks: Sequence[SyntaxTreeNode]) -> SyntaxTreeNode | None:
    """Find the first heading, if it is the only one of the first level."""
    titles = [each for each in blocks if each.tag == "h1" and prose(each)]
    return titles[0] if len(titles) == 1 else None


def line_of(block: SyntaxTreeNode) -> int:
    return block.map[0] if block.map else 0


def prose(block: SyntaxTreeNode) -> str:
    """Give a block's text with its wrapped lines joined."""
    typed = block.children[0].content if block.children else ""
    lines = [stripped for line in typed.split("\n") if (stripped := line.strip())]
    joins = (_join(*each) for each in pairwise(lines))
    return "".join(join + line for join, line in zip(["", *joins], lines, strict=False))


def _join(line: str, following: str) -> str:
    """Give what goes between two wrapped lines.

    Chinese and Japanese take no space at a join, and `**Status:**` starts a new line.
    """
    if _FIELD.match(following):
        return "\n"
    return "" if _is_wide(line[-1]) and _is_wide(following[0]) else " "


def _is_wide(character: str) -> bool:
    return east_asian_width(character) in "WF" and not "가" <= character <= "힣"


def as_heading(block: SyntaxTreeNode) -> tuple[int, str] | None:
    if block.type == "heading":
        return int(block.tag[1]), headings.tidy(prose(block))
    bold = BOLD.fullmatch(prose(block)) if block.type == "paragraph" else None
    # A bold line with no full stop is how many people write a heading.
    if bold and len(bold[2].split()) <= 3 and not bold[0].rstrip("*_").endswith(PUNCTUATION):
        return _BELOW_ALL_HEADINGS, headings.tidy(bold[2])
    return None


def as_bare_list(block: SyntaxTreeNode) -> list[str]:
    """Give the lines of a paragraph that has one rule a line, with no bullets.

    Wrapped prose goes on in lower case, or has punctuation.
    """
    typed = block.children[0].content if block.type == "paragraph" else ""
    lines = [line.strip() for line in typed.split("\n")]
    is_prose = any(
        not each or each[0].islower() or each.rstrip('*_`)"”').endswith(PUNCTUATION)
        for each in lines
    )
    # Chinese has no capitals to go by, but nobody wraps it this early.
    is_terse = all(
        tokens.count_cjk(each) and len(each) < _SHORTEST_WRAP and not each.endswith(PUNCTUATION)
        for each in lines[:-1]
    )
    return [] if (is_prose and not is_terse) or len(lines) == 1 or _FIELD.match(typed) else lines
