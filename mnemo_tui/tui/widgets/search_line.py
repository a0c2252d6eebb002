"""The line above a list in which to type what it should show."""

from typing import Any

from textual.app import ComposeResult
from textual.containers import Horizontal
from textual.widgets import Input, Label

from mnemo_tui.tui.shell import Part
from mnemo_tui.tui.text import line
from mnemo_tui.tui.widgets.rows import Rows


class SearchLine(Horizontal, Part):
    """A field that filters a list. Arrows move through the list while this has the focus."""

    def __init__(self, placeholder: str, rows: Rows[Any]) -> None:
        super().__init__(classes="query")
        self._rows = rows
        self._input = Input(placeholder=placeholder, compact=True, select_on_focus=False)

    @property
    def typed(self) -> str:
        return self._input.value.strip()

    def compose(self) -> ComposeResult:
        yield Label(line(self.app.keymap.label("filter"), "bold $accent"))
        yield self._input

    def begin(self) -> None:
        self.screen.minimize()
        self.screen.set_focus(self._input)

    def on_input_changed(self) -> None:
        self._rows.do_top()

    def do_submit(self) -> None:
        self.screen.set_focus(self._rows)

    def do_clear(self) -> None:
        self._input.value = ""
        self.do_submit()

    def do_down(self) -> None:
        self._rows.do_down()

    def do_up(self) -> None:
        self._rows.do_up()
