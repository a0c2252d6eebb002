"""A list of one-line rows with a cursor. It needs to hold only the rows that are on screen."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any, ClassVar, Generic, TypeVar

from textual import events
from textual.content import Content
from textual.geometry import Size, clamp
from textual.message import Message
from textual.strip import Strip

from mnemo_tui.tui.text import line, muted, wrap
from mnemo_tui.tui.widgets.lines import Lines

T = TypeVar("T")
K = TypeVar("K", bound=Hashable)

_MARGINS = 2


@dataclass(frozen=True)
class Heading:
    """A row that the cursor skips."""

    content: Content


GAP = Heading(Content())


def heading(title: str) -> Heading:
    return Heading(line(title, "bold $primary"))


class Rows(Lines, Generic[T]):
    COMPONENT_CLASSES: ClassVar[set[str]] = {"rows--cursor"}

    @dataclass
    class Moved(Message):
        """The cursor is on another item, or its item has changed."""

        rows: "Rows[Any]"

        @property
        def control(self) -> "Rows[Any]":
            return self.rows

    def __init__(
        self,
        draw: Callable[[T, int], Content],
        key: Callable[[T], Hashable],
        *,
        id: str | None = None,
        classes: str = "pane",
    ) -> None:
        super().__init__(id=id, classes=classes)
        self.draw = draw
        self.key = key
        self.cursor = 0
        self.current: T | None = None
        self.total = 0
        self.start = 0
        self.window: Sequence[T | Heading] = ()
        """The rows from `start` on that are known."""
        self.when_empty = Content()
        self.always_points = True
        """False shows the cursor only with the focus."""

    def show(self, items: Sequence[T | Heading], *, select: Hashable = None) -> None:
        """Replace the rows. The cursor stays on its item, or goes to the one with key `select`."""
        if select is None and self.current is not None:
            select = self.key(self.current)
        keys = [each if isinstance(each, Heading) else self.key(each) for each in items]
        self.show_window(
            0, items, len(items), keys.index(select) if select in keys else self.cursor
        )

    def show_window(
        self, start: int, items: Sequence[T | Heading], total: int, cursor: int
    ) -> None:
        shift = cursor - self.cursor if self.scroll_offset.y else 0
        was_in_sight = 0 <= self.cursor - self.scroll_offset.y < self.line_count
        self.start, self.window = start, items
        self.set_total(total)
        self._scroll_to_row(self.scroll_offset.y + shift)
        self.move_to(cursor, reveal=was_in_sight or not self.line_count)

    def set_total(self, total: int) -> None:
        self.total = total
        self.virtual_size = Size(0, total)
        self._refresh_scrollbars()

    def row(self, index: int) -> T | Heading | None:
        return (
            self.window[index - self.start] if 0 <= index - self.start < len(self.window) else None
        )

    def move_to(self, index: int, *, backwards: bool = False, reveal: bool = True) -> None:
        index = clamp(index, 0, max(self.total - 1, 0))
        ways = [range(index, self.total), range(index, -1, -1)]
        places = chain(*(reversed(ways) if backwards else ways))
        self.cursor = next((each for each in places if not isinstance(self.row(each), Heading)), 0)
        if reveal:
            self._reveal_cursor()
        row = self.row(self.cursor)
        item = None if isinstance(row, Heading) else row
        if item != self.current or item is None:
            self.current = item
            self.post_message(self.Moved(self))
        self.refresh()

    def on_resize(self) -> None:
        self._reveal_cursor()

    def _reveal_cursor(self) -> None:
        if self.line_count:
            first = self.cursor - isinstance(self.row(self.cursor - 1), Heading)
            self._scroll_to_row(
                max(min(self.scroll_offset.y, first), self.cursor - self.line_count + 1)
            )

    def _scroll_to_row(self, index: int) -> None:
        self.scroll_to(y=index, animate=False, force=True)

    def gutter_of(self, item: T) -> Content:
        return Content(" ")

    def render_line(self, y: int) -> Strip:
        index, width = y + self.scroll_offset.y, self.line_width - _MARGINS - 1
        if not self.total:
            lines = [Content(), *wrap(self.when_empty, width)]
            return self.paint("  " + lines[y] if y < len(lines) else Content())
        row = self.row(index)
        if row is None:
            return self.paint(muted("  …" if index < self.total else ""))
        if isinstance(row, Heading):
            return self.paint(" " + row.content)
        content = self.gutter_of(row) + self.draw(row, width)
        if index != self.cursor or not (self.has_focus or self.always_points):
            return self.paint(" " + content)
        pointer = Content.styled("▌", "$primary" if self.has_focus else "$muted")
        return self.paint(pointer + content, self.get_visual_style("rows--cursor"))

    def on_click(self, event: events.Click) -> None:
        offset = event.get_content_offset(self)
        if offset is not None and offset.y + self.scroll_offset.y < self.total:
            self.move_to(offset.y + self.scroll_offset.y)
            if event.chain > 1 or not self.can_focus:
                self.app.post_message(events.Key("enter", None))

    def do_down(self) -> None:
        self.move_to(self.cursor + 1)

    def do_up(self) -> None:
        self.move_to(self.cursor - 1, backwards=True)

    def do_page_down(self) -> None:
        self.move_to(self.cursor + self.line_count)

    def do_page_up(self) -> None:
        self.move_to(self.cursor - self.line_count, backwards=True)

    def do_top(self) -> None:
        self.move_to(0)

    def do_bottom(self) -> None:
        self.move_to(self.total - 1)


class MarkableRows(Rows[T], Generic[T, K]):
    """Rows of which several can be marked, by their keys, for one action."""

    def __init__(self, draw: Callable[[T, int], Content], key: Callable[[T], K]) -> None:
        super().__init__(draw, key, classes="pane main")
        self.marked: set[K] = set()
        self._mark_of = key

    def gutter_of(self, item: T) -> Content:
        return Content.styled("✓" if self._mark_of(item) in self.marked else " ", "bold $accent")

    def set_marks(self, keys: set[K]) -> None:
        self.marked = keys
        self.refresh()
        self.screen.refresh_bindings()

    def can(self, action: str) -> bool:
        return action not in ("mark", "mark_all") or self.total > 0

    def do_mark(self) -> None:
        if self.current:
            self.set_marks(self.marked ^ {self._mark_of(self.current)})
            self.do_down()
