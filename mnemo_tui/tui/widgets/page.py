"""A scrolling page of text, laid out again whenever its width changes."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import zip_longest
from typing import Protocol

from textual.content import Content
from textual.geometry import Size
from textual.strip import Strip

from mnemo_tui.tui.text import fit, literal, muted, wrap
from mnemo_tui.tui.widgets.lines import Lines

_NARROWEST_COLUMN = 22


class Figure(Protocol):
    def lines(self, width: int) -> list[Content]: ...


Block = Content | Figure
BLANK = Content()


def lay_out(blocks: Iterable[Block], width: int) -> list[Content]:
    return [
        each
        for block in blocks
        for each in (wrap(block, width) if isinstance(block, Content) else block.lines(width))
    ]


@dataclass(frozen=True)
class Hanging:
    """Text that wraps beside its lead-in."""

    lead: Content
    text: Content

    def lines(self, width: int) -> list[Content]:
        first, *rest = wrap(self.text, width - self.lead.cell_length) or [BLANK]
        return [self.lead + first, *(each.pad_left(self.lead.cell_length) for each in rest)]


@dataclass(frozen=True)
class SideBySide:
    """Columns; or one below the other where they would be too narrow to read."""

    columns: Sequence[Sequence[Block]]

    def lines(self, width: int) -> list[Content]:
        divider = Content.styled(" │ ", "$faint")
        each_width = (width + divider.cell_length) // len(self.columns) - divider.cell_length
        if each_width < _NARROWEST_COLUMN:
            return lay_out((block for each in self.columns for block in (*each, BLANK)), width)[:-1]
        rows = zip_longest(*(lay_out(each, each_width) for each in self.columns), fillvalue=BLANK)
        return [divider.join(fit(cell.rstrip(), each_width) for cell in row) for row in rows]


@dataclass(frozen=True)
class Section:
    title: str

    def lines(self, width: int) -> list[Content]:
        rule = literal(f"{self.title} ", "bold $primary") + Content.styled("─" * width, "$faint")
        return [BLANK, rule.truncate(width)]


def fact(label: str, value: Content | str) -> Hanging:
    return Hanging(muted(f"{label:<10} "), literal(value) if isinstance(value, str) else value)


def bullet(text: Content | str, mark: str = "•", style: str = "$muted") -> Hanging:
    return Hanging(literal(f"{mark} ", style), literal(text) if isinstance(text, str) else text)


def problem(text: str) -> Hanging:
    return bullet(literal(text, "$error"), "✗", "$error")


class Page(Lines):
    def __init__(
        self, blocks: Iterable[Block] = (), *, id: str | None = None, classes: str = "pane"
    ) -> None:
        super().__init__(id=id, classes=classes)
        self._blocks = list(blocks)
        self._lines: list[Content] = []

    def show(self, blocks: Iterable[Block], *, keep_place: bool = False) -> None:
        self._blocks = list(blocks)
        if not self.is_mounted:
            return
        self._lay_out(self.line_width)
        if not keep_place:
            self.do_top()

    def on_resize(self) -> None:
        self._lay_out(self.line_width)

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        return len(lay_out(self._blocks, width - self.styles.scrollbar_size_vertical))

    def _lay_out(self, width: int) -> None:
        before, self._lines = self._lines, lay_out(self._blocks, width) if width else []
        # A new virtual size lays out the whole screen again, so a page that fits leaves it alone.
        self.virtual_size = Size(0, len(self._lines) if len(self._lines) > self.line_count else 0)
        pairs = list(zip_longest(before, self._lines, fillvalue=BLANK))
        for index in range(self.scroll_offset.y, len(pairs))[: self.line_count]:
            if not Content.is_same(*pairs[index]):
                self.refresh_line(index)

    def render_line(self, y: int) -> Strip:
        index = y + self.scroll_offset.y
        return self.paint(self._lines[index].rstrip() if index < len(self._lines) else BLANK)

    def do_down(self) -> None:
        self.scroll_to(y=self.scroll_y + 1, animate=False)

    def do_up(self) -> None:
        self.scroll_to(y=self.scroll_y - 1, animate=False)

    def do_page_down(self) -> None:
        self.scroll_to(y=self.scroll_y + self.line_count, animate=False)

    def do_page_up(self) -> None:
        self.scroll_to(y=self.scroll_y - self.line_count, animate=False)

    def do_top(self) -> None:
        self.scroll_to(y=0, animate=False)

    def do_bottom(self) -> None:
        self.scroll_to(y=self.max_scroll_y, animate=False)
