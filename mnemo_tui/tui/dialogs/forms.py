"""Dialogs that are typed into. One stays open until its save succeeds, so no draft is lost."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping, Sequence

from textual import on
from textual.app import ComposeResult
from textual.containers import Horizontal
from textual.widget import Widget
from textual.widgets import Input, Label, TextArea

from mnemo_tui.core.display import printable
from mnemo_tui.core.errors import MnemoError, describe
from mnemo_tui.tui.dialogs.base import Confirm, Dialog
from mnemo_tui.tui.external_editor import edit_outside
from mnemo_tui.tui.jobs import job
from mnemo_tui.tui.text import literal, muted
from mnemo_tui.tui.widgets.page import Block, Page, problem

EDITOR_HINT = {"editor": "$EDITOR"}


def labelled(label: str, field: Widget) -> Horizontal:
    return Horizontal(Label(muted(label)), field, classes="field")


class TextField(TextArea):
    """Shows control characters spelled out, and gives back an untouched text exactly as it came."""

    def __init__(self, text: str, placeholder: str = "") -> None:
        super().__init__(
            printable(text), compact=True, highlight_cursor_line=False, placeholder=placeholder
        )
        self._original, self._shown = text, self.text

    def on_mount(self) -> None:
        if self.document.line_count == 1:
            self.move_cursor(self.document.end)

    @property
    def value(self) -> str:
        return self._original if self.text == self._shown else self.text.strip()

    def replace_all(self, text: str) -> None:
        self.replace(printable(text), (0, 0), self.document.end)


class Form(Dialog[bool]):
    """A dialog with fields to fill in, which answers whether it was saved."""

    def __init__(self, title: str, hints: Mapping[str, str] | None = None) -> None:
        super().__init__(title, hints)
        self.remarks = Page(classes="remarks")
        self.remarks.can_focus = False
        self._advice: Sequence[Block] = ()
        self._refusal: Sequence[Block] = ()
        self._saving: asyncio.Task[object] | None = None

    @property
    def is_changed(self) -> bool:
        raise NotImplementedError

    async def save(self) -> bool:
        """Save what was typed, or return False to keep the form open."""
        raise NotImplementedError

    def advise(self, blocks: Sequence[Block]) -> None:
        """Show advice under the fields, below the reason for a refused save."""
        self._advice = blocks
        self.remarks.show([*self._refusal, *blocks])
        self.remarks.refresh(layout=True)

    @on(TextArea.Changed)
    @on(Input.Changed)
    def _drop_refusal(self) -> None:
        if self._refusal:
            self._refusal = ()
            self.advise(self._advice)

    @job
    async def do_save(self) -> None:
        if self._saving:
            return
        self._saving = asyncio.current_task()
        try:
            if await self.save():
                self.dismiss(True)
        except (MnemoError, OSError) as error:
            self._refusal = [problem(f"Not saved: {describe(error)}")]
            self.advise(self._advice)
        finally:
            self._saving = None

    @job
    async def do_leave(self) -> None:
        if self._saving:
            for work in self.app.long_work:
                if work.task is self._saving:
                    self.app.stop_work(work)
            return
        question = Confirm(
            "Discard your draft?",
            [literal("What you typed has not been saved.")],
            "discard",
            "keep editing",
        )
        if not self.is_changed or await self.app.push_screen_wait(question):
            self.dismiss(False)


class TextForm(Form):
    """One long text."""

    def __init__(
        self,
        title: str,
        text: str,
        save: Callable[[str], Awaitable[object]],
        above: Sequence[Block] = (),
    ) -> None:
        super().__init__(title, EDITOR_HINT)
        self._opened = text
        self._field = TextField(text)
        self._save = save
        self._above = above
        self.set_class(text.count("\n") > 5, "-long")

    def compose_body(self) -> ComposeResult:
        if self._above:
            yield Page(self._above, classes="remarks above")
        yield self._field
        yield self.remarks

    def on_mount(self) -> None:
        self.set_focus(self._field)

    @property
    def is_changed(self) -> bool:
        return self._field.value != self._opened

    async def save(self) -> bool:
        await self._save(self._field.value)
        return True

    def do_editor(self) -> None:
        self._field.replace_all(edit_outside(self.app, self._field.value))


class Prompt(Form):
    """A few short answers. `fields` gives each one's label and an example."""

    def __init__(
        self,
        title: str,
        fields: Mapping[str, str],
        save: Callable[..., Awaitable[object]],
        note: str = "",
    ) -> None:
        super().__init__(title, {"save": ""})
        self._inputs = {
            label: Input(placeholder=example, compact=True) for label, example in fields.items()
        }
        self._save = save
        self.advise([muted(note)] if note else [])

    def compose_body(self) -> ComposeResult:
        yield from (labelled(label, field) for label, field in self._inputs.items())
        yield self.remarks

    @property
    def is_changed(self) -> bool:
        return len(self._inputs) > 1 and any(each.value for each in self._inputs.values())

    async def save(self) -> bool:
        await self._save(*(each.value.strip() for each in self._inputs.values()))
        return True

    def do_submit(self) -> None:
        if self.focused is list(self._inputs.values())[-1]:
            self.do_save()
        else:
            self.focus_next()
