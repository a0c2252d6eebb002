"""A file's text with a cursor on one line."""

from collections.abc import Iterator
from typing import NamedTuple

from rich.cells import cell_len
from textual.content import Content

from mnemo_tui.core.filesync.lines import fenced
from mnemo_tui.tui.text import CODE, formatted, highlight, line, literal, wrap
from mnemo_tui.tui.widgets.rows import Heading, Rows

_MOST_LINES = 5000
_GUTTER = 5
_MARGINS = 3


class Document(NamedTuple):
    text: str = ""
    typed: str = ""
    """The words to highlight."""
    loaded_bytes: int | None = None
    """Where the agent stops reading, if it does."""


class _Piece(NamedTuple):
    """As much of a line as fits one row."""

    number: int
    part: int
    content: Content


class Reader(Rows[_Piece]):
    def __init__(self) -> None:
        super().__init__(_draw, key=lambda piece: piece[:2], classes="pane side")
        self.always_points = False
        self._document = Document()
        self._width = 0
        self._wanted_line: int | None = None

    @property
    def line(self) -> int:
        return self._wanted_line or (self.current.number if self.current else 1)

    def present(self, document: Document, line: int | None) -> None:
        """Show a document at a line. With no line, the cursor stays where it is."""
        if line or document != self._document:
            self._document, self._wanted_line = document, line
            self._lay_out()

    def on_resize(self) -> None:
        if self.size.width != self._width:
            self._lay_out()

    def _lay_out(self) -> None:
        self._width = self.size.width
        if self._width:
            line, self._wanted_line = self._wanted_line, None
            room = self._width - _MARGINS - _GUTTER - 1
            self.show(list(_pieces(self._document, room)), select=line and (line, 0))
            if line:
                self.call_after_refresh(self._show_context)

    def _show_context(self) -> None:
        self.scroll_to(y=self.cursor - self.line_count // 3, animate=False, force=True)


def _pieces(document: Document, width: int) -> Iterator[_Piece | Heading]:
    lines = document.text.removesuffix("\n").split("\n") if document.text else []
    code, room = fenced(lines), document.loaded_bytes
    for place, text in enumerate(lines[:_MOST_LINES]):
        if room is not None and (room := room - len(text.encode()) - 1) < 0:
            room = None
            yield Heading(line("── the agent reads no further ──", "bold $error"))
        if place in code:
            content = literal(text, CODE)
        else:
            content = formatted(text, "bold $primary" if text.startswith("#") else "")
        content = highlight(content, document.typed)
        parts = [content] if cell_len(content.plain) <= width else wrap(content, width)
        yield from (_Piece(place + 1, part, each.rstrip()) for part, each in enumerate(parts))
    if len(lines) > _MOST_LINES:
        yield Heading(line(f"and {len(lines) - _MOST_LINES:,} more lines", "$muted"))


def _draw(piece: _Piece, width: int) -> Content:
    number = "" if piece.part else piece.number
    return Content.styled(f"{number:>{_GUTTER - 1}} ", "$faint") + piece.content
