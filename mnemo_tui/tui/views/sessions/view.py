"""The Sessions view: the sessions, the story of one, and the detail of a memory in it."""

from typing import ClassVar

from textual import on
from textual.app import ComposeResult
from textual.containers import Container, Vertical

from mnemo_tui.core.display import counted
from mnemo_tui.core.model.memory import Memory
from mnemo_tui.services.sessions import log
from mnemo_tui.services.sessions.log import SessionSummary
from mnemo_tui.tui.dialogs.base import Notice
from mnemo_tui.tui.jobs import coalesced, job, latest
from mnemo_tui.tui.shell import MemoriesWanted
from mnemo_tui.tui.text import dotted, formatted, muted
from mnemo_tui.tui.views.memory_actions import MemoryActions
from mnemo_tui.tui.views.sessions import rows, story
from mnemo_tui.tui.views.sessions.story import Entry, Item, Remark
from mnemo_tui.tui.widgets.detail import Detail
from mnemo_tui.tui.widgets.rows import Rows
from mnemo_tui.tui.widgets.search_line import SearchLine

_NONE_YET = (
    "No session in the last 30 days.\n\nOnce an agent is connected, each of its sessions "
    "appears here with all that it was told, and why."
)


class Sessions(MemoryActions):
    HINTS: ClassVar = {
        "open": "open",
        "submit": "to the list",
        "approve": "",
        "merge": "",
        "pin": "",
        "revisions": "",
        "scope": "",
    }

    def __init__(self) -> None:
        super().__init__()
        self._rows: Rows[SessionSummary] = Rows(
            lambda each, width: rows.row(each, width, self.app.mnemo.now()),
            key=lambda each: each.id,
            id="sessions",
            classes="pane main",
        )
        self._search = SearchLine("filter by agent, project, branch or task", self._rows)
        self._story: Rows[Item] = Rows(story.row, story.key, id="story")
        self._detail = Detail()
        self._shown_session: str | None = None

    def compose(self) -> ComposeResult:
        self._story.always_points = False
        yield self._search
        with Container(classes="split"):
            yield self._rows
            yield Vertical(self._story, self._detail, classes="side")

    def take_focus(self) -> None:
        self.screen.set_focus(self._rows)

    def show_ages(self) -> None:
        self._rows.refresh()

    @coalesced
    async def reload(self) -> None:
        typed = self._search.typed
        found = await self.services.call(rows.listed, self.app.scope, typed)
        total = sum(isinstance(each, SessionSummary) for each in found)
        self._rows.when_empty = muted("No session matches." if typed else _NONE_YET)
        self._rows.set_titles("Sessions", counted(total, "session") if total else "")
        self._rows.show(found)
        self._show_story()

    def on_input_changed(self) -> None:
        self.reload()

    @on(Rows.Moved, "#sessions")
    def _session_chosen(self) -> None:
        self._show_story()

    @latest
    async def _show_story(self) -> None:
        session = self._rows.current
        items = await self.services.call(story.items, session.id) if session else []
        if session:
            title = dotted(session.agent, session.scope, session.branch, muted(session.id[:8]))
            self._story.set_titles(title, f"told {counted(session.chars, 'character')}")
        else:
            self._story.set_titles("")
        self._story.when_empty = muted("It was told nothing, and left nothing." * bool(session))
        self._story.show(items)
        if (session and session.id) != self._shown_session:
            self._shown_session = session.id if session else None
            self._story.do_top()
        self._entry_chosen()

    @on(Rows.Moved, "#story")
    def _entry_chosen(self) -> None:
        match self._story.current:
            case Entry(memory=memory):
                self._detail.present(memory)
            case item:
                self._detail.present_text(item.title if item else "", item.text if item else "")
        self.screen.refresh_bindings()

    @property
    def _entry(self) -> Entry | None:
        """The entry under the cursor, if the user can see the cursor on it."""
        item = self._story.current
        is_in_sight = self.screen.focused in (self._story, self._detail)
        return item if is_in_sight and isinstance(item, Entry) else None

    @property
    def current(self) -> Memory | None:
        return self._entry.memory if self._entry else None

    def can(self, action: str) -> bool:
        told = self._entry.told if self._entry else None
        item = self._story.current
        is_on_text = self._story.has_focus and isinstance(item, Remark) and bool(item.text)
        suitable = {
            "irrelevant": told is not None and not told.is_irrelevant,
            "relevant": told is not None and told.is_irrelevant,
            "show": self._entry is not None,
            "open": is_on_text or (self._rows.has_focus and self._story.total > 0),
            "filter": self._rows.has_focus,
            "clear": self._rows.has_focus and bool(self._search.typed),
        }
        return suitable.get(action, super().can(action))

    def do_filter(self) -> None:
        self._search.begin()

    def do_clear(self) -> None:
        self._search.do_clear()

    def do_open(self) -> None:
        if self._rows.has_focus:
            self.open_pane(self._story)
        elif isinstance(item := self._story.current, Remark):
            self.app.push_screen(Notice(item.title, [formatted(item.text)]))

    def do_show(self) -> None:
        if memory := self.current:
            self.post_message(MemoriesWanted.by_id(f"#{memory.id}", memory.id))

    @job
    async def do_irrelevant(self, irrelevant: bool = True) -> None:
        if (entry := self._entry) and entry.delivery:
            await self.services.write(
                log.set_irrelevant, entry.delivery.id, entry.memory.id, irrelevant
            )
            way_back = f" · {self.app.keymap.label('relevant')} lets it come again"
            outcome = (
                f"no longer comes on this trigger{way_back}" if irrelevant else "may come again"
            )
            self.app.say(f"#{entry.memory.id} {outcome}")

    def do_relevant(self) -> None:
        self.do_irrelevant(False)
