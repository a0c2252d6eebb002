"""A column chart of growth, with a cursor."""

from collections.abc import Sequence

from textual import events
from textual.content import Content
from textual.geometry import clamp
from textual.strip import Strip

from mnemo_tui.core.display import counted
from mnemo_tui.services.overview.dashboard import Growth
from mnemo_tui.tui.shell import MemoriesWanted
from mnemo_tui.tui.text import dotted, fit, muted
from mnemo_tui.tui.widgets.lines import Lines

_EIGHTHS = " ▁▂▃▄▅▆▇█"
_NARROWEST = 2
_ROOMY_COUNT = 26
"""Columns widen only while at least this many fit."""


class GrowthChart(Lines):
    def __init__(self, title: str, name_format: str, axis_format: str) -> None:
        super().__init__(classes="pane")
        self._title, self._name_format, self._axis_format = title, name_format, axis_format
        self._series: Sequence[Growth] = ()
        self._back = 0
        """How many columns the cursor is from the present."""

    def show(self, series: Sequence[Growth]) -> None:
        self._series = series
        self._move(0)

    @property
    def _columns(self) -> Sequence[Growth]:
        """The latest columns that fit."""
        return self._series[-max(1, self.line_width // self._step) :]

    @property
    def _step(self) -> int:
        return max(_NARROWEST, self.line_width // min(len(self._series), _ROOMY_COUNT))

    @property
    def _chosen(self) -> Growth:
        return self._series[-1 - self._back]

    @property
    def _peak(self) -> int:
        return max(each.count for each in self._columns)

    def on_resize(self) -> None:
        self._move(0)

    def _move(self, by: int) -> None:
        if self._series:
            self._back = clamp(self._back - by, 0, len(self._columns) - 1)
            self.set_titles(
                dotted(self._title, f"peak {self._peak:,}"),
                f"{self._chosen.start:{self._name_format}}: {counted(self._chosen.count)}",
            )
            self.refresh()

    def render_line(self, y: int) -> Strip:
        if not self._series:
            return self.paint(Content())
        height = self.line_count - 1
        if y == height:
            return self.paint(self._axis())
        tallest = self._peak or 1
        return self.paint(
            Content().join(
                self._cell(each, tallest, height, height - 1 - y) for each in self._columns
            )
        )

    def _cell(self, growth: Growth, tallest: int, height: int, level: int) -> Content:
        eighths = max(1, round(growth.count / tallest * height * 8)) - 8 * level
        style = "$primary" if growth.count else "$faint"
        if growth is self._chosen and self.has_focus:
            style = "$accent"
        return Content.styled(_EIGHTHS[clamp(eighths, 0, 8)] * (self._step - 1) + " ", style)

    def _axis(self) -> Content:
        names = [f"{each.start:{self._axis_format}}" for each in self._columns]
        every = -(-(len(names[0]) + 1) // self._step)
        spaced = (
            fit(muted(name), every * self._step) for name in names[: len(names) - every + 1 : every]
        )
        return Content().join(spaced)

    def on_click(self, event: events.Click) -> None:
        if self._series and (offset := event.get_content_offset(self)) is not None:
            self._back = len(self._columns) - 1
            self._move(offset.x // self._step)
            if event.chain > 1:
                self.do_show()

    def do_left(self) -> None:
        self._move(-1)

    def do_right(self) -> None:
        self._move(1)

    def do_show(self) -> None:
        if self._series:
            self.post_message(
                MemoriesWanted(f"{self._chosen.start:{self._name_format}}", self._chosen.selection)
            )
