"""Editing an instruction file at a line."""

from textual.app import ComposeResult
from textual.widgets import TextArea

from mnemo_tui.core.display import printable
from mnemo_tui.files.paths import path_from
from mnemo_tui.services.instructions import editing
from mnemo_tui.services.instructions.editing import Snapshot
from mnemo_tui.tui.dialogs.forms import EDITOR_HINT, Form
from mnemo_tui.tui.external_editor import edit_copy


class FileForm(Form):
    DEFAULT_CLASSES = "-long"

    def __init__(
        self, opened: Snapshot, name: str, line: int, outside_text: str | None = None
    ) -> None:
        """Open the form at a line.

        `outside_text` comes from the user's editor, and is saved at once.
        """
        super().__init__(f"Edit {name}", EDITOR_HINT)
        self._opened = opened
        self._line = line
        self._shown = printable(opened.decoded.unix_text)
        self._is_from_outside = outside_text is not None
        text = self._shown if outside_text is None else printable(outside_text)
        self._field = TextArea(text, compact=True, show_line_numbers=True)

    def compose_body(self) -> ComposeResult:
        yield self._field
        yield self.remarks

    def on_mount(self) -> None:
        self._field.move_cursor((self._line - 1, 0))
        self.call_after_refresh(self._field.scroll_cursor_visible, center=True)
        if self._is_from_outside:
            self.do_save()

    @property
    def is_changed(self) -> bool:
        return self._field.text != self._shown

    async def save(self) -> bool:
        await self.services.write(editing.save_file, self._opened, self._field.text)
        self.app.say(f"Saved {path_from(self.app.mnemo.cwd, self._opened.path)}")
        return True

    def do_editor(self) -> None:
        line = self._field.cursor_location[0] + 1
        text = edit_copy(self.app, self._field.text, self._opened.path.name, line)
        self._field.replace(printable(text), (0, 0), self._field.document.end)
