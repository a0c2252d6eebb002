"""The Instructions view: one agent's files beside the text of one."""

from typing import ClassVar

from textual import on
from textual.app import ComposeResult
from textual.containers import Container
from textual.content import Content

from mnemo_tui.core.display import counted, in_bytes
from mnemo_tui.services.instructions import editing, listing
from mnemo_tui.services.instructions.listing import Instruction, Loads, Match
from mnemo_tui.tui.dialogs.picker import Option, Picker
from mnemo_tui.tui.flows.instructions import edit_line, share
from mnemo_tui.tui.flows.memories import pick_memory
from mnemo_tui.tui.jobs import coalesced, job, latest
from mnemo_tui.tui.text import line, muted
from mnemo_tui.tui.views.base import View
from mnemo_tui.tui.views.instructions import rows
from mnemo_tui.tui.views.instructions.reader import Document, Reader
from mnemo_tui.tui.views.instructions.rows import Item
from mnemo_tui.tui.widgets.rows import Rows
from mnemo_tui.tui.widgets.search_line import SearchLine


class Instructions(View):
    SHOWS_FILES = True
    HINTS: ClassVar = {
        "scope": "",
        "undo": "",
        "filter": "search",
        "submit": "to the list",
        "open": "read",
        "editor": "$EDITOR",
        "as_agent": "agent",
    }

    def __init__(self) -> None:
        super().__init__()
        self._rows: Rows[Item] = Rows(self._draw, rows.key, id="loaded", classes="pane main")
        self._reader = Reader()
        self._search = SearchLine("search these files", self._rows)
        self._agent = listing.agents()[0].name
        self._shown: object = None

    def compose(self) -> ComposeResult:
        yield self._search
        yield Container(self._rows, self._reader, classes="split")

    def take_focus(self) -> None:
        self.screen.set_focus(self._rows)

    def _draw(self, item: Item, width: int) -> Content:
        return rows.row(item, width, self.app.mnemo.cwd, self._search.typed)

    @coalesced
    async def reload(self) -> None:
        agent, typed = self._agent, self._search.typed
        [loadout] = await self.services.call(listing.loadouts, agent)
        matches = await self.services.call(listing.search, loadout, typed) if typed else []
        if agent != self._agent:
            return
        total = f"{in_bytes(loadout.size_at_start)} at the start"
        self._rows.set_titles(
            f"What {loadout.title} loads here", counted(len(matches), "line") if typed else total
        )
        self._rows.when_empty = muted("No line holds these words." if typed else "Nothing.")
        self._rows.show(
            list(rows.found(matches, self.app.mnemo.cwd) if typed else rows.listed(loadout))
        )
        self._read()

    def on_input_changed(self) -> None:
        self.reload()

    @on(Rows.Moved, "#loaded")
    def _moved(self) -> None:
        self._read()

    @latest
    async def _read(self) -> None:
        self.screen.refresh_bindings()
        item, cwd = self._rows.current, self.app.mnemo.cwd
        if item is None:
            self._reader.set_titles("")
            self._reader.present(Document(), 1)
            return
        file = rows.instruction_of(item)
        text = await self.services.call(listing.text, self._agent, file)
        loaded = file.size_at_start if file.loads is Loads.CUT else None
        first_line = item.line if isinstance(item, Match) else 1
        is_new, self._shown = rows.key(item) != self._shown, rows.key(item)
        self._reader.always_points = isinstance(item, Match)
        self._reader.set_titles(listing.name_of(file, cwd), rows.caption(file, cwd))
        self._reader.present(
            Document(text, self._search.typed, loaded), first_line if is_new else None
        )

    @property
    def _file(self) -> Instruction | None:
        return rows.instruction_of(self._rows.current) if self._rows.current else None

    def can(self, action: str) -> bool:
        is_file = bool(self._file and self._file.path)
        suitable = {
            "edit": is_file,
            "editor": is_file,
            "remember": is_file and (self._reader.has_focus or self._reader.always_points),
            "open": self._rows.has_focus and self._file is not None,
            "clear": self._rows.has_focus and bool(self._search.typed),
        }
        return suitable.get(action, True)

    def do_filter(self) -> None:
        self._search.begin()

    def do_clear(self) -> None:
        self._search.do_clear()

    def do_open(self) -> None:
        self.open_pane(self._reader)

    @job
    async def do_as_agent(self) -> None:
        options = [
            Option(
                each.agent,
                line(each.title, "" if each.present else "$muted"),
                muted(f"{in_bytes(each.size_at_start)} at the start"),
            )
            for each in await self.services.call(listing.loadouts)
        ]
        if chosen := await self.app.ask(Picker("Show what this agent loads", options, self._agent)):
            self._agent = chosen.value
            self._rows.do_top()
            self.reload()

    @job
    async def do_edit(self, *, outside: bool = False) -> None:
        if self._file and self._file.path:
            await edit_line(self.app, self._file.path, self._reader.line, outside=outside)
            self.reload()

    def do_editor(self) -> None:
        self.do_edit(outside=True)

    @job
    async def do_remember(self) -> None:
        if self._file and self._file.path:
            stored = await self.services.write(editing.remember, self._file, self._reader.line)
            verb = "Stored" if stored.is_new else "Already stored"
            self.app.say(
                f"{verb} as #{stored.memory.id} in {stored.memory.scope}", undoable=stored.is_new
            )

    @job
    async def do_share(self) -> None:
        unshared = await self.services.call(editing.unshared)
        if not unshared:
            self.app.say("This project has no memory that is not shared yet")
        elif memory := await pick_memory(
            self.app, "Share into the project's block", {"": unshared}
        ):
            await share(self.app, [memory.id])
