"""Acting on agents, the protocol and the skills."""

from typing import ClassVar

from textual import on
from textual.app import ComposeResult
from textual.containers import Container, Horizontal, Vertical
from textual.widgets import Input, Label

from mnemo_tui.core.display import counted
from mnemo_tui.services.filesync import skills
from mnemo_tui.services.install import AgentState
from mnemo_tui.tui.dialogs.base import Confirm
from mnemo_tui.tui.dialogs.forms import TextForm
from mnemo_tui.tui.dialogs.picker import Option, Picker
from mnemo_tui.tui.flows import agents
from mnemo_tui.tui.jobs import coalesced, job, latest
from mnemo_tui.tui.text import line, literal, muted
from mnemo_tui.tui.views.agents import rows
from mnemo_tui.tui.views.agents.rows import Item, OwnText, Preview
from mnemo_tui.tui.views.base import View
from mnemo_tui.tui.widgets.page import Page
from mnemo_tui.tui.widgets.rows import Rows


class Agents(View):
    HINTS: ClassVar = {"submit": "done", "scope": ""}

    def __init__(self) -> None:
        super().__init__()
        self._rows: Rows[Item] = Rows(rows.row, lambda item: item.name, classes="pane main")
        self._page = Page()
        self._prompt = Input(placeholder="type what you would ask an agent", compact=True)
        self._prompt_line = Horizontal(
            Label(line("prompt", "bold $accent")), self._prompt, classes="query"
        )
        self._reader: AgentState | None = None

    def compose(self) -> ComposeResult:
        with Container(classes="split"):
            yield self._rows
            yield Vertical(self._prompt_line, self._page, classes="side")

    @coalesced
    async def reload(self) -> None:
        self._rows.show(await self.services.call(rows.items))
        self._show_page(keep_place=True)

    @on(Rows.Moved)
    @on(Input.Changed)
    def _changed(self) -> None:
        self._show_page(keep_place=False)

    @latest
    async def _show_page(self, *, keep_place: bool) -> None:
        item, reader = self._rows.current, self._reader
        self._prompt_line.display = item is Preview.PROMPT
        self.screen.refresh_bindings()
        if item:
            blocks = await self.services.call(
                rows.page, item, self._prompt.value, reader.name if reader else None
            )
            self._page.set_titles(
                f"What {reader.title if reader else 'an agent'} gets"
                if isinstance(item, Preview)
                else ""
            )
            self._page.show(blocks, keep_place=keep_place)

    def can(self, action: str) -> bool:
        item = self._rows.current
        state = item if isinstance(item, AgentState) else None
        suitable = {
            "install": state is not None
            and (not state.installed or bool(state.problems or state.upgrade)),
            "install_here": state is not None,
            "uninstall": state is not None and (state.installed or bool(state.problems)),
            "try_prompt": item is Preview.PROMPT,
            "submit": self.screen.focused is self._prompt,
            "as_agent": isinstance(item, Preview),
            "edit": isinstance(item, OwnText),
            "reset_text": isinstance(item, OwnText) and item.is_edited,
        }
        return suitable.get(action, True)

    @job
    async def do_install(self, *, project: bool = False) -> None:
        if isinstance(state := self._rows.current, AgentState):
            await agents.connect(self.app, [state.name], project=project)
            self.reload()

    def do_install_here(self) -> None:
        self.do_install(project=True)

    @job
    async def do_uninstall(self) -> None:
        if isinstance(state := self._rows.current, AgentState):
            await agents.disconnect(self.app, state.name)
            self.reload()

    def do_submit(self) -> None:
        self.take_focus()

    def do_try_prompt(self) -> None:
        self._prompt_line.display = True
        self.screen.set_focus(self._prompt)

    @job
    async def do_as_agent(self) -> None:
        states = (
            Option(each, line(each.title))
            for each in self._rows.window
            if isinstance(each, AgentState)
        )
        options: list[Option[AgentState | None]] = [Option(None, muted("any agent")), *states]
        if chosen := await self.app.ask(Picker("Preview for", options, self._reader)):
            self._reader = chosen.value
            self._changed()

    @job
    async def do_edit(self) -> None:
        if not isinstance(item := self._rows.current, OwnText):
            return
        opened = await self.services.call(skills.text, item.name)

        async def save(text: str) -> None:
            copies = await self.services.write(skills.save_text, item.name, text, opened)
            self.app.say(f"Saved {item.name}, and carried it to {counted(len(copies), 'file')}")

        await self.app.ask(TextForm(f"Edit {item.name}", opened, save))

    @job
    async def do_reset_text(self) -> None:
        if isinstance(item := self._rows.current, OwnText):
            note = literal(
                "The packaged text takes the place of yours, which stays in the history."
            )
            if await self.app.ask(Confirm(f"Reset {item.name}?", [note], "reset")):
                await self.services.write(skills.reset, item.name)
                self.app.say(f"Reset {item.name}")
