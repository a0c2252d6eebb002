"""What every part of the app relies on: the services, the keys, messages and progress."""

import asyncio
import inspect
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import Self, TypeVar

from textual import events, getters
from textual.app import App
from textual.content import Content
from textual.dom import DOMNode
from textual.message import Message
from textual.reactive import var
from textual.screen import Screen
from textual.signal import Signal
from textual.widgets import Input, TextArea

from mnemo_tui.core.display import printable
from mnemo_tui.core.errors import MnemoError, describe
from mnemo_tui.core.model.project import ALL_SCOPES
from mnemo_tui.core.model.selection import Selection
from mnemo_tui.services.context import Mnemo
from mnemo_tui.services.memories import queries
from mnemo_tui.tui.actions import GROUPS, MOVING
from mnemo_tui.tui.jobs import Failed, LongWork, Services, coalesced, job
from mnemo_tui.tui.keymap import Keymap, Offer
from mnemo_tui.tui.text import line

R = TypeVar("R")

_POLL_SECONDS = 0.25
_FAILURE_SECONDS = 8.0
_LANDING_SECONDS = 0.5
_CATCH_UP_SECONDS = 1.0
_TURN_POLL_SECONDS = 0.1


@dataclass
class MemoriesWanted(Message):
    """Asks the app to show these memories in Browse."""

    title: str
    selection: Selection

    @classmethod
    def by_id(cls, title: str, *ids: int) -> Self:
        """Ask for these memories, whatever their status."""
        return cls(title, Selection(ids=ids, statuses=None))


@dataclass
class ViewWanted(Message):
    name: str


class Shell(App[None], inherit_bindings=False):
    ENABLE_COMMAND_PALETTE = False
    ESCAPE_TO_MINIMIZE = False

    scope: var[str | None] = var(ALL_SCOPES, init=False)
    """As the services spell it: None is this project and global."""
    remark: var[Content] = var(Content(), always_update=True)
    long_work: var[tuple[LongWork, ...]] = var(())

    def __init__(self, mnemo: Mnemo) -> None:
        super().__init__()
        self.mnemo = mnemo
        self.keymap = Keymap(mnemo.config.keys)
        self.services = Services(mnemo, after_write=self.look_for_changes)
        self.store_changed: Signal[None] = Signal(self, "store-changed")
        self._landing_until = 0.0
        self._last_key_was_text = False
        self._last_failure = ("", 0.0)
        self._commit_mark = queries.commit_mark(mnemo)

    def on_mount(self) -> None:
        self.set_interval(_POLL_SECONDS, self.look_for_changes)
        # Textual repaints only what changed, but after `fg` the terminal is blank.
        self.app_resume_signal.subscribe(self, lambda _: self.screen.refresh(layout=True))

    def on_unmount(self) -> None:
        for work in self.long_work:
            work.stop()
        self.services.close()

    @coalesced
    async def look_for_changes(self) -> None:
        mark = await self.services.call(queries.commit_mark)
        if mark != self._commit_mark:
            self._commit_mark = mark
            self.store_changed.publish(None)

    def say(self, remark: str, *, undoable: bool = False) -> None:
        hint = f" · {self.keymap.label('undo')} undoes it" if undoable else ""
        self.remark = line(remark) + line(hint, "$muted")

    def warn(self, message: str) -> None:
        self.notify(printable(message), severity="warning", markup=False)

    def on_failed(self, failed: Failed) -> None:
        message = printable(describe(failed.error))
        last_message, shown_until = self._last_failure
        if message == last_message and time.monotonic() < shown_until:
            return
        self._last_failure = (message, time.monotonic() + _FAILURE_SECONDS)
        self.notify(message, severity="error", timeout=_FAILURE_SECONDS, markup=False)
        if not isinstance(failed.error, MnemoError | OSError):
            self._log_bug(failed.error)

    @job
    async def _log_bug(self, error: Exception) -> None:
        await self.services.call(Mnemo.log_failure, "app", error)

    @contextmanager
    def working(self, title: str) -> Iterator[LongWork]:
        """Show progress while a job awaits a slow service."""
        work = LongWork(title)
        self.long_work += (work,)
        try:
            yield work
            self.look_for_changes()
        finally:
            work.is_over = True
            self.long_work = tuple(each for each in self.long_work if each is not work)

    @property
    def shown_work(self) -> LongWork | None:
        """The latest work that has lasted a moment, so that quick work never flashes by."""
        return next((each for each in reversed(self.long_work) if each.is_slow), None)

    def do_stop(self) -> None:
        if work := self.shown_work:
            self.stop_work(work)

    def stop_work(self, work: LongWork) -> None:
        work.stop()
        reached = f" after about {work.done:,} of {work.total:,}" if work.done else ""
        self.say(f"Stopped: {work.title.lower()}{reached}")

    async def ask(self, dialog: Screen[R]) -> R:
        """Open a dialog from a view's job, and wait for its answer.

        The job may have been slow, so the dialog waits its turn: it must not cover a form, nor
        take a letter of what is being typed for its answer.
        """
        if self._is_user_occupied:
            with self.working(f"“{dialog.title}” opens when you are done"):
                while self._is_user_occupied:
                    await asyncio.sleep(_TURN_POLL_SECONDS)
        return await self.push_screen_wait(dialog)

    @property
    def _is_user_occupied(self) -> bool:
        is_typing = self._last_key_was_text and isinstance(self.focused, Input | TextArea)
        return is_typing or len(self.screen_stack) > 1

    async def on_event(self, event: events.Event) -> None:
        # Textual's bindings run only after a key has bubbled up from the focus. By then the keys
        # behind it have gone to the same widget, so "/pin" typed quickly would pin a memory.
        if isinstance(event, events.Key) and not event.is_forwarded:
            await self._let_last_action_land()
            await _caught_up(self.screen)
            offers = self.keymap.offers(self.screen)
            if offer := next((each for each in offers if event.key in each.keys), None):
                await self.perform(offer)
                return
            self._last_key_was_text = isinstance(self.focused, Input | TextArea)
            if self._last_key_was_text and await self._edit_in_order(event.key):
                return
        elif isinstance(event, events.Paste):
            event.text = printable(event.text.replace("\r\n", "\n").replace("\r", "\n"))
        await super().on_event(event)

    async def _edit_in_order(self, key: str) -> bool:
        """Run a text field's own binding now, or a backspace would erase the letter after it."""
        bound = self.screen.active_bindings.get(key)
        if bound is None or bound.node is not self.focused:
            return False
        await _caught_up(bound.node)
        return await self.run_action(bound.binding.action, bound.node)

    async def _let_last_action_land(self) -> None:
        """Wait a moment for the last action to finish.

        A key typed ahead is meant for what the last one brings up: a picker, or the next row.
        """
        deadline, self._landing_until = self._landing_until, 0.0
        if deadline and not isinstance(self.focused, Input | TextArea):
            await self.services.wait_until_idle(deadline - time.monotonic())

    async def perform(self, offer: Offer) -> None:
        await _caught_up(self.focused or self.screen)
        self._last_key_was_text = False
        try:
            if inspect.isawaitable(result := offer.run()):
                await result
        except Exception as error:
            self.post_message(Failed(error))
        if offer.action not in GROUPS[MOVING]:
            self._landing_until = time.monotonic() + _LANDING_SECONDS
        await asyncio.sleep(0)  # lets a job open its dialog before the next key arrives
        self.screen.refresh_bindings()


class Part(DOMNode):
    """Gives a widget or screen typed access to the shell."""

    app = getters.app(Shell)

    @property
    def services(self) -> Services:
        return self.app.services


async def _caught_up(node: DOMNode) -> None:
    """Wait until a widget has handled all that was sent to it, such as typed text."""
    reached = asyncio.Event()
    if node.call_later(reached.set):
        with suppress(TimeoutError):
            await asyncio.wait_for(reached.wait(), _CATCH_UP_SECONDS)
