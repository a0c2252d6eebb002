"""A form field that holds one of several values."""

from collections.abc import Sequence
from typing import Generic, TypeVar

from textual.content import Content
from textual.message import Message
from textual.widget import Widget

from mnemo_tui.tui.dialogs.picker import Option, Picker
from mnemo_tui.tui.jobs import job
from mnemo_tui.tui.shell import Part
from mnemo_tui.tui.text import muted, spread

T = TypeVar("T")


class ChoiceField(Widget, Part, Generic[T], can_focus=True):
    class Changed(Message):
        pass

    def __init__(self, title: str, options: Sequence[Option[T]], value: T) -> None:
        super().__init__()
        self.options = options
        self.value = value
        self._title = title

    @property
    def _place(self) -> int:
        return [each.value for each in self.options].index(self.value)

    def render(self) -> Content:
        option = self.options[self._place]
        if not self.has_focus:
            return option.label
        return spread(option.label + "  " + option.note, muted("← →"), self.size.width)

    def choose(self, option: Option[T]) -> None:
        self.value = option.value
        self.refresh()
        self.post_message(self.Changed())

    def do_left(self) -> None:
        self.choose(self.options[self._place - 1])

    def do_right(self) -> None:
        self.choose(self.options[(self._place + 1) % len(self.options)])

    @job
    async def do_open(self) -> None:
        if option := await self.app.push_screen_wait(Picker(self._title, self.options, self.value)):
            self.choose(option)

    def on_click(self) -> None:
        self.do_open()
