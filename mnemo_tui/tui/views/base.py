"""What all views have in common."""

from collections.abc import Mapping
from typing import ClassVar

from textual import on
from textual.containers import Container
from textual.events import Mount
from textual.widget import Widget

from mnemo_tui.tui.shell import Part

_RESCAN_SECONDS = 2.0


class View(Container, Part):
    """One tab of the app. Only the view on screen is kept up to date."""

    HINTS: ClassVar[Mapping[str, str]] = {}
    """Footer words that differ from the table's; an empty one leaves the action out."""
    SHOWS_FILES: ClassVar[bool] = False
    """A file can change with nothing written to the store, so such a view also reloads unasked."""

    @on(Mount)
    def _watch_files(self) -> None:
        if self.SHOWS_FILES:
            self.set_interval(_RESCAN_SECONDS, lambda: self.reload() if self.display else None)

    def enter(self) -> None:
        """Refresh the view on coming into sight, and when the scope changes."""
        self.reload()

    def reload(self) -> None:
        """Read the view's data again, after anyone has written to the store."""
        raise NotImplementedError

    def show_ages(self) -> None:
        """Redraw the ages on screen, as time passes."""

    def leave(self) -> None:
        """Step aside when another view takes its place."""

    def take_focus(self) -> None:
        self.screen.set_focus(self.screen.focus_chain[0] if self.screen.focus_chain else None)

    def open_pane(self, pane: Widget) -> None:
        """Focus a pane, and in a narrow terminal fill the screen with it."""
        self.screen.set_focus(pane)
        if self.screen.has_class("-narrow") or self.screen.maximized:
            self.screen.maximize(pane, container=False)

    def do_next_pane(self) -> None:
        self.screen.focus_next(".pane")

    def do_previous_pane(self) -> None:
        self.screen.focus_previous(".pane")

    def do_right(self) -> None:
        self.do_next_pane()

    def do_left(self) -> None:
        self.do_previous_pane()

    def do_zoom(self) -> None:
        if self.screen.maximized:
            self.screen.minimize()
        elif self.screen.focused:
            self.screen.maximize(self.screen.focused, container=False)

    def do_back(self) -> None:
        self.screen.minimize()
        self.take_focus()
