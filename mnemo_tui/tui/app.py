"""The app: its tabs, and the actions that apply everywhere."""

from collections.abc import Awaitable, Callable
from functools import partialmethod
from importlib import import_module
from typing import ClassVar

from textual import events, on
from textual.app import ComposeResult
from textual.containers import Container

from mnemo_tui.services.context import Mnemo
from mnemo_tui.tui import status, theme
from mnemo_tui.tui.dialogs.keys import Help
from mnemo_tui.tui.flows import memories, preferences, store
from mnemo_tui.tui.jobs import coalesced, job
from mnemo_tui.tui.shell import MemoriesWanted, Shell, ViewWanted
from mnemo_tui.tui.views.base import View
from mnemo_tui.tui.views.browse.view import Browse
from mnemo_tui.tui.widgets.bars import KeyBar, StatusBar, TabBar
from mnemo_tui.tui.widgets.memory_list import MemoryList

# A linked file is held, and a memory grows older, without any write to tell of it.
_STATUS_SECONDS = 5.0
_AGES_SECONDS = 60.0

VIEWS = (
    "browse",
    "inbox",
    "lint",
    "history",
    "dashboard",
    "files",
    "agents",
    "reminders",
    "sessions",
    "instructions",
)
"""Each is the class of that name in the module of that name under `views`."""
_FOLDED_UNDER = {"sessions": "history", "instructions": "agents"}


class MnemoApp(Shell):
    TITLE = "mnemo"
    CSS_PATH: ClassVar = ["styles/layout.tcss", "styles/dialogs.tcss"]
    AUTO_FOCUS = None
    HORIZONTAL_BREAKPOINTS = [(0, "-narrow"), (120, "-wide")]  # noqa: RUF012
    VERTICAL_BREAKPOINTS = [(0, "-short"), (30, "-tall")]  # noqa: RUF012
    ALLOW_IN_MAXIMIZED_VIEW = "TabBar, #foot"

    def __init__(self, mnemo: Mnemo) -> None:
        super().__init__(mnemo)
        self.register_theme(theme.DARK)
        self.register_theme(theme.LIGHT)
        self._wanted_theme = mnemo.config.app.theme
        self.theme = self._wanted_theme if self.get_theme(self._wanted_theme) else theme.DARK.name
        self._browse = Browse()
        self._views: dict[str, View] = {"browse": self._browse}
        self._stage = Container(self._browse, id="stage")
        self._tabs = TabBar(VIEWS, _FOLDED_UNDER)
        self._status_bar = StatusBar()
        self._key_bar = KeyBar()
        self._status: status.StoreStatus | None = None

    def get_theme_variable_defaults(self) -> dict[str, str]:
        return theme.extra_colours(self.current_theme)

    def compose(self) -> ComposeResult:
        yield self._tabs
        yield self._stage
        yield Container(self._status_bar, self._key_bar, id="foot")

    @on(events.Mount)
    async def _open(self) -> None:
        self.store_changed.subscribe(self, lambda _: self._reload(), immediate=True)
        await self.show_view("browse")
        self.set_interval(_STATUS_SECONDS, self._read_status)
        self.set_interval(_AGES_SECONDS, lambda: self.view.show_ages())
        if self._wanted_theme != self.theme:
            self.warn(f"config.toml: there is no theme {self._wanted_theme!r}")
        for name in self.keymap.unknown_names:
            self.warn(f"config.toml: [keys] has no action {name!r}; docs/app.md lists them")

    @property
    def view(self) -> View:
        return self._views[self._tabs.active]

    async def show_view(self, name: str) -> None:
        """Bring a view on screen.

        A view is loaded and built when it is first shown, so that the app starts quickly.
        """
        self.screen.minimize()
        for other in self._views.values():
            other.display = False
            other.leave()
        if name not in self._views:
            module = import_module(f"mnemo_tui.tui.views.{name}")
            self._views[name] = getattr(module, name.capitalize())()
            await self._stage.mount(self._views[name])
        self._tabs.active = name
        self._key_bar.hints = self.view.HINTS
        self.view.display = True
        self.view.enter()
        self.view.take_focus()
        self.say("")

    async def on_view_wanted(self, wanted: ViewWanted) -> None:
        await self.show_view(wanted.name)

    async def on_memories_wanted(self, wanted: MemoriesWanted) -> None:
        await self.show_view("browse")
        self._browse.show_selection(wanted.title, wanted.selection)

    def watch_scope(self) -> None:
        self.view.enter()
        self._read_status()

    def _reload(self) -> None:
        self.view.reload()
        self._read_status()

    @on(MemoryList.Changed)
    def _first_rows_shown(self) -> None:
        """Start the counts, which wait until now so that they cannot hold up the rows."""
        if self._status is None:
            self._read_status()

    @coalesced
    async def _read_status(self) -> None:
        self._status = await self.services.call(status.read, self.scope)
        self._tabs.badges, self._status_bar.facts = self._status.badges, self._status.facts
        self.screen.refresh_bindings()

    def can(self, action: str) -> bool:
        suitable = {
            "stop": bool(self.shown_work and self.shown_work.total),
            "sync": self._status is not None and self._status.has_remote,
            # Undo covers memories, so there it would take back something unrelated.
            "undo": self._tabs.active not in ("files", "agents", "reminders"),
        }
        return suitable.get(action, True)

    async def _turn(self, by: int) -> None:
        await self.show_view(VIEWS[(VIEWS.index(self._tabs.active) + by) % len(VIEWS)])

    @job
    async def _start(self, flow: Callable[[Shell], Awaitable[None]]) -> None:
        await flow(self)

    do_browse = partialmethod(show_view, "browse")
    do_inbox = partialmethod(show_view, "inbox")
    do_lint = partialmethod(show_view, "lint")
    do_history = partialmethod(show_view, "history")
    do_dashboard = partialmethod(show_view, "dashboard")
    do_files = partialmethod(show_view, "files")
    do_agents = partialmethod(show_view, "agents")
    do_reminders = partialmethod(show_view, "reminders")
    do_sessions = partialmethod(show_view, "sessions")
    do_instructions = partialmethod(show_view, "instructions")
    do_next_view = partialmethod(_turn, 1)
    do_previous_view = partialmethod(_turn, -1)
    do_undo = partialmethod(_start, memories.undo)
    do_sync = partialmethod(_start, store.sync_remote)
    do_graph = partialmethod(_start, store.open_graph)
    do_download_model = partialmethod(_start, store.download_model)
    do_download_judge = partialmethod(_start, store.download_judge)
    do_scope = partialmethod(_start, preferences.switch_scope)
    do_theme = partialmethod(_start, preferences.change_theme)
    do_remap = partialmethod(_start, preferences.change_key)
    do_palette = partialmethod(_start, preferences.run_command)

    def do_import(self) -> None:
        from mnemo_tui.tui.flows import importing

        self._start(importing.import_any)

    def do_help(self) -> None:
        self.push_screen(Help(self.keymap.offers(self.screen)))

    def do_suspend(self) -> None:
        self.action_suspend_process()

    def do_quit(self) -> None:
        self.exit()
