"""The frame that all dialogs share, and the two simplest ones."""

from collections.abc import Iterable, Mapping
from typing import TypeVar

from textual import events
from textual.app import ComposeResult
from textual.containers import Vertical
from textual.screen import ModalScreen

from mnemo_tui.tui.shell import Part
from mnemo_tui.tui.text import line
from mnemo_tui.tui.widgets.bars import KeyBar
from mnemo_tui.tui.widgets.page import Block, Page

R = TypeVar("R")


class Dialog(ModalScreen[R], Part, inherit_bindings=False):
    AUTO_FOCUS = "*"

    def __init__(self, title: str, hints: Mapping[str, str] | None = None) -> None:
        super().__init__()
        self.title = title
        self._hints = hints

    def compose(self) -> ComposeResult:
        with Vertical(id="frame") as frame:
            frame.border_title = line(self.title or "")
            yield from self.compose_body()
            yield KeyBar(self._hints)

    def compose_body(self) -> ComposeResult:
        raise NotImplementedError

    def on_click(self, event: events.Click) -> None:
        """Back out on a click beside the frame, unless it is half of the one that opened it."""
        if event.widget is self and event.chain == 1:
            self.app.post_message(events.Key("escape", None))

    def do_next_pane(self) -> None:
        self.focus_next()

    def do_previous_pane(self) -> None:
        self.focus_previous()


class Reading(Dialog[R]):
    """A dialog whose body is a page of text."""

    def __init__(
        self, title: str, blocks: Iterable[Block], hints: Mapping[str, str] | None = None
    ) -> None:
        super().__init__(title, hints)
        self._blocks = blocks

    def compose_body(self) -> ComposeResult:
        yield Page(self._blocks, classes="body")


class Notice(Reading[None]):
    def do_close(self) -> None:
        self.dismiss()


class Confirm(Reading[bool]):
    def __init__(
        self, title: str, blocks: Iterable[Block], verb: str, refusal: str = "cancel"
    ) -> None:
        super().__init__(title, blocks, {"yes": verb, "no": refusal})

    def do_yes(self) -> None:
        self.dismiss(True)

    def do_no(self) -> None:
        self.dismiss(False)
