"""Choosing from a list that narrows as you type."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Generic, TypeVar

from textual.app import ComposeResult
from textual.content import Content
from textual.widgets import Input

from mnemo_tui.core.text.tokens import fold
from mnemo_tui.tui.dialogs.base import Dialog
from mnemo_tui.tui.text import highlight, line, muted, spread
from mnemo_tui.tui.widgets.rows import Rows

T = TypeVar("T", covariant=True)

_MOST_ROWS = 14


@dataclass(frozen=True, eq=False)
class Option(Generic[T]):
    value: T
    label: Content
    note: Content = field(default_factory=Content)


class Picker(Dialog[Option[T] | None]):
    def __init__(self, title: str, options: Sequence[Option[T]], current: T | None = None) -> None:
        super().__init__(title, {"submit": "choose"})
        self._options = options
        self._first = next((each for each in options if each.value == current), None)
        self._typed = ""
        self._input = Input(placeholder="type to narrow", compact=True)
        self._rows: Rows[Option[T]] = Rows(self._draw, key=id, classes="body")

    def compose_body(self) -> ComposeResult:
        self._rows.can_focus = False
        self._rows.when_empty = muted("Nothing matches.")
        self._rows.styles.height = max(3, min(len(self._options), _MOST_ROWS))
        yield self._input
        yield self._rows

    def on_mount(self) -> None:
        self._rows.show(self._options, select=id(self._first))

    def matching(self, typed: str) -> list[Option[T]]:
        """List the options that hold every typed word.

        Those that start with what was typed come first.
        """
        wanted = fold(typed)
        found = [
            each
            for each in self._options
            if all(word in fold(each.label.plain) for word in wanted.split())
        ]
        return sorted(
            found, key=lambda each: not fold(each.label.plain).lstrip("● ").startswith(wanted)
        )

    def on_input_changed(self) -> None:
        if self._input.value != self._typed:
            self._typed = self._input.value
            self._rows.show(self.matching(self._typed))
            self._rows.do_top()

    def _draw(self, option: Option[T], width: int) -> Content:
        return spread(highlight(option.label, self._typed), option.note, width)

    @property
    def rows(self) -> Rows[Option[T]]:
        self.on_input_changed()  # a key may overtake the message about the text before it
        return self._rows

    def do_down(self) -> None:
        self.rows.do_down()

    def do_up(self) -> None:
        self.rows.do_up()

    def do_page_down(self) -> None:
        self.rows.do_page_down()

    def do_page_up(self) -> None:
        self.rows.do_page_up()

    def do_submit(self) -> None:
        if self.rows.current:
            self.dismiss(self.rows.current)

    def do_leave(self) -> None:
        self.dismiss(None)


class NamePicker(Picker[str]):
    """A picker that also takes a name that is not in the list."""

    def matching(self, typed: str) -> list[Option[str]]:
        found, name = super().matching(typed), typed.strip()
        if name and all(each.value != name for each in found):
            found.append(Option(name, line(name), muted("new")))
        return found
