"""Cuts Markdown into statements, keeping together what only makes sense together."""

import re
import textwrap
from collections.abc import Generator, Iterator, Sequence
from dataclasses import dataclass

from markdown_it.tree import SyntaxTreeNode

from mnemo_tui.core.display import one_line
from mnemo_tui.core.text import sentences, tokens
from mnemo_tui.formats import headings, markup
from mnemo_tui.formats.blocks import (
    BOLD,
    PUNCTUATION,
    as_bare_list,
    as_heading,
    line_of,
    parse,
    prose,
    title_of,
)
from mnemo_tui.formats.markup import LeftOut

_LONGEST_LEAD = 300
_LONGEST_LABEL = 60
_LONGEST_WHOLE_ITEM = 700
_FEWEST_WORDS_IN_A_RULE = 4
_LISTS = ("bullet_list", "ordered_list")
_CODE = ("fence", "code_block")
_COLONS = (":", "：")
_LABEL = re.compile(r"[A-Za-z][A-Za-z0-9.+#/-]{0,30}(?<!\.)|\w{1,4}")
_MARKER = re.compile(r"^(?:[-*+•]|\d{1,9}[.)])\s+")
_CELL_BORDER = re.compile(r"(?<!\\)\|")
_GOES_ON = re.compile(
    r"(?:(?:This|These|That)\b(?! (?:project|repo|file|doc|codebase|app|package|guide|section))"
    r"|(?:It|They|Or|Otherwise|Instead)\b|这会|这样|或者|否则)"
)
_IN_ORDER = tokens.cues(
    "steps?|order|process|procedure|sequence|(?:work)?flow|priority|precedence|how to|then",
    "步骤|流程|顺序|优先级|然后",
)
_A_COLLECTION = tokens.cues(
    "rules|principles|guidelines|conventions|practices|standards|constraints|requirements|notes"
    "|tips|gotchas|pitfalls|problems|issues|decisions|features|ideas|goals|patterns|preferences"
    "|components|lessons|learnings|reminders|contents",
    "规则|原则|规范|约定|注意|问题|功能|偏好",
)
_A_RULE = tokens.cues(
    "always|never|must|prefer|(?<![a-z,] )use|avoid|do not|don['’]t", "必须|禁止|不要|总是"
)


@dataclass(frozen=True)
class MarkdownStatement:
    line: int
    text: str
    headings: tuple[str, ...]
    """Those it stands under, outermost first."""
    context: str = ""
    """What the headings add to the text."""


Part = MarkdownStatement | LeftOut


def parts(markdown: str) -> list[Part]:
    """Give the statements and whatever else the text holds, in its order.

    A statement is a list item, procedure, paragraph or table row, with any code that follows it.
    """
    simple = markup.simplify(markdown)
    blocks = parse("\n".join(simple.plain))
    walk = _Walk(simple, title_of(blocks))
    found = [*walk.container(blocks, lead=""), *walk.enter(0, "", 0), *simple.left_out]
    return sorted(found, key=lambda each: each.line)


class _Walk:
    def __init__(self, simple: markup.Markup, title: SyntaxTreeNode | None) -> None:
        self._markup = simple
        self._title_line = line_of(title) + 1 if title else None
        self._headings: dict[int, tuple[str, int]] = {}
        """The title and line of each open heading, by level."""
        self._is_section_empty = False

    def container(
        self, blocks: Sequence[SyntaxTreeNode], lead: str, in_item: bool = False
    ) -> Iterator[Part]:
        """Give the parts in a run of blocks.

        `lead` is what introduced the enclosing list, without which its items could mislead.
        """
        gathered: list[SyntaxTreeNode] = []
        for block in blocks:
            if self._continues(gathered, block, in_item):
                gathered.append(block)
            elif block.type in (*_LISTS, "table", "blockquote"):
                own_lead = yield from self._introduction(gathered, lead, in_item)
                gathered = []
                yield from self._compound(
                    block, headings.under(lead, own_lead) if own_lead else lead
                )
            else:
                yield from self._gathered(gathered, lead, in_item)
                gathered = []
                if heading := as_heading(block):
                    yield from self.enter(*heading, line_of(block) + 1)
                elif rules := as_bare_list(block):
                    yield from (self._say(block, lead, each, n) for n, each in enumerate(rules))
                elif block.type == "paragraph":
                    gathered = [block]
        yield from self._gathered(gathered, lead, in_item)

    def enter(self, level: int, title: str, line: int) -> Iterator[Part]:
        """Open a section. A heading with nothing under it may be a rule written large."""
        if self._is_section_empty and (innermost := max(self._headings)) >= level:
            empty, at = self._headings.pop(innermost)
            is_rule = len(tokens.surface_terms(empty)) >= _FEWEST_WORDS_IN_A_RULE
            if is_rule and at != self._title_line:
                yield self._statement(at, empty)
            else:
                yield LeftOut(at, "a heading with nothing under it")
        self._headings = {depth: each for depth, each in self._headings.items() if depth < level}
        self._is_section_empty = bool(title)
        if title:
            self._headings[level] = (title, line)

    def _continues(
        self, gathered: Sequence[SyntaxTreeNode], block: SyntaxTreeNode, in_item: bool
    ) -> bool:
        if block.type != "paragraph":
            return block.type in _CODE
        if in_item or not gathered or as_heading(block):
            return in_item
        announced = gathered[-1].type == "paragraph" and _ends_in_colon(prose(gathered[-1]))
        return (announced and not as_bare_list(block)) or bool(_GOES_ON.match(prose(block)))

    def _introduction(
        self, gathered: Sequence[SyntaxTreeNode], lead: str, in_item: bool
    ) -> Generator[Part, None, str]:
        """Give what stands before a list, and return the words that each item is to start with."""
        last = prose(gathered[-1]) if gathered and gathered[-1].type == "paragraph" else ""
        *earlier, closing = sentences.split_wrapped(last)
        if _is_label(last) and not earlier:
            own_lead = _unbolded(last)
        elif _ends_in_colon(closing) and len(closing) <= _LONGEST_LEAD:
            own_lead = _unbolded(closing.strip())
        else:
            yield from self._gathered(gathered, lead, in_item)
            return _label_of(prose(gathered[0])) if in_item and last else ""
        rest = [*map(self._text, gathered[:-1]), "".join(earlier)]
        if text := "\n".join(rest).strip():
            yield self._say(gathered[0], lead, text)
            if in_item and gathered[0].type == "paragraph":
                return headings.under(_label_of(text), own_lead)
        return own_lead

    def _compound(self, block: SyntaxTreeNode, lead: str) -> Iterator[Part]:
        if block.type == "blockquote":
            yield from self.container(block.children, lead)
        elif block.type == "table":
            yield from self._rows(block, lead)
        elif self._is_procedure(block, lead):
            yield self._say(block, lead, self._typed(block))
        else:
            for item in block.children:
                if self._is_one_thought(item):
                    yield self._say(item, lead, _without_marker(self._typed(item)))
                else:
                    yield from self.container(item.children, lead, in_item=True)

    def _is_procedure(self, block: SyntaxTreeNode, lead: str) -> bool:
        """Tell whether a list is a series of steps.

        A numbered list is taken for steps unless it is clearly a collection of rules.
        """
        items = block.children
        if block.type != "ordered_list" or len(items) < 2:
            return False
        heading = self._headings[max(self._headings)][0] if self._headings else ""
        for label in (lead, heading):
            if _IN_ORDER.search(label) or _A_COLLECTION.search(label):
                return bool(_IN_ORDER.search(label))
        return 2 * sum(bool(_A_RULE.search(self._typed(each))) for each in items) < len(items)

    def _is_one_thought(self, item: SyntaxTreeNode) -> bool:
        """Whether an item has a few subitems that belong to what it says."""
        blocks = item.children
        if not any(each.type in _LISTS for each in blocks) or blocks[0].type != "paragraph":
            return False
        opening = prose(blocks[0])
        is_topic = _LABEL.fullmatch(_unbolded(opening).rstrip(":："))
        return not is_topic and len(self._typed(item)) <= _LONGEST_WHOLE_ITEM

    def _rows(self, table: SyntaxTreeNode, lead: str) -> Iterator[Part]:
        header, *body = (row for part in table.children for row in part.children)
        titles = list(map(prose, header.children))
        if not body:
            yield self._say(header, lead, "; ".join(filter(None, titles)))
        for row in body:
            # The parser drops the cells beyond the header's, which a bar inside code makes.
            typed = self._typed(row).strip().removeprefix("|").removesuffix("|")
            cells = (each.strip() for each in _CELL_BORDER.split(typed, max(len(titles) - 1, 1)))
            pairs = zip([*titles, ""], (each.replace("\\|", "|") for each in cells), strict=False)
            if named := [headings.under(title, text) for title, text in pairs if text]:
                yield self._say(row, lead, "; ".join(named))

    def _gathered(
        self, blocks: Sequence[SyntaxTreeNode], lead: str, in_item: bool
    ) -> Iterator[Part]:
        if not (text := "\n".join(map(self._text, blocks)).strip()):
            return
        says_more = lead or sentences.split(text)[1:] or _A_RULE.search(text)
        is_bare = _ends_in_colon(text) and not says_more
        if not tokens.words(text):
            yield LeftOut(line_of(blocks[0]) + 1, "a divider")
        elif is_bare or (
            not (in_item or lead or self._is_section_empty) and _LABEL.fullmatch(text)
        ):
            yield LeftOut(line_of(blocks[0]) + 1, "a label with nothing under it")
        else:
            yield self._say(blocks[0], lead, text)

    def _say(self, block: SyntaxTreeNode, lead: str, text: str, offset: int = 0) -> Part:
        return self._statement(line_of(block) + offset + 1, headings.under(lead, text))

    def _statement(self, line: int, text: str) -> MarkdownStatement:
        self._is_section_empty = False
        above = list(self._headings.values())
        # A document's title names the project or the file, and a section's heading says more.
        sections = [title for title, at in above if at != self._title_line or len(above) == 1]
        titles = tuple(title for title, _ in above)
        return MarkdownStatement(line, text, titles, headings.context(text, sections))

    def _text(self, block: SyntaxTreeNode) -> str:
        if block.type not in _CODE:
            return prose(block)
        if line_of(block) in self._markup.tagged_code:
            return self._typed(block)
        fence, code = block.markup or "```", block.content.removesuffix("\n")
        return f"{fence}{block.info.strip()}\n{code}\n{fence}"

    def _typed(self, block: SyntaxTreeNode) -> str:
        """Give a block as it stands in the file, without the indent or quote marks around it."""
        lines = [each.rstrip() for each in self._markup.typed[slice(*block.map or (0, 0))]]
        while lines and lines[0].lstrip().startswith(">"):
            lines = [each.lstrip().removeprefix(">") for each in lines]
        return textwrap.dedent("\n".join(lines)).strip()


def _is_label(text: str) -> bool:
    is_short = len(text.split()) < _FEWEST_WORDS_IN_A_RULE and len(text) <= _LONGEST_LABEL
    is_phrase = bool(text) and is_short and not text.endswith(PUNCTUATION)
    return is_phrase or bool(BOLD.fullmatch(text))


def _ends_in_colon(text: str) -> bool:
    return text.rstrip("*_ ").endswith(_COLONS)


def _unbolded(text: str) -> str:
    return bold[2] if (bold := BOLD.fullmatch(text)) else text


def _label_of(text: str) -> str:
    """Name an item for the subitems that are cut off from it."""
    bold = BOLD.match(text)
    opening = bold[2] if bold else sentences.split(text)[0]
    return one_line(opening, 2 * _LONGEST_LABEL).rstrip(".。")


def _without_marker(item: str) -> str:
    first, _, rest = item.partition("\n")
    return f"{_MARKER.sub('', first)}\n{textwrap.dedent(rest)}"
