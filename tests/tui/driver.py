"""Driving the app as a user does: by keys and clicks, reading the screen."""

import asyncio
import re
from contextlib import asynccontextmanager

from rich.cells import cell_len
from textual import events
from textual.keys import _character_to_key

from mnemo_tui.tui.app import MnemoApp

_QUIET_TURNS = 3
# The detail pane and the list's count wait for a pause in typing before they call any service.
_PAUSING = ("_look_up", "_list_anew")


class Driver:
    def __init__(self, pilot):
        self.pilot = pilot
        self.app = pilot.app

    async def settle(self):
        """Wait until no service is running and the screen has caught up."""
        async with asyncio.timeout(60):
            while True:
                await self._wait_for_quiet()
                await self.pilot.pause(0)
                if not self._is_busy():
                    return

    async def _wait_for_quiet(self):
        quiet = 0
        while quiet < _QUIET_TURNS:
            await self.app.services.wait_until_idle(60)
            await asyncio.sleep(0.002)
            quiet = 0 if self._is_busy() else quiet + 1

    def _is_busy(self):
        screens = self.app.screen_stack
        nodes = [node for each in screens for node in each.walk_children(with_self=True)]
        has_messages = any(each.message_queue_size for each in (self.app, *nodes))
        # Scrolling to a row or a line waits for the next frame.
        awaits_frame = bool(screens[-1]._callbacks)
        is_pausing = any(
            each.group in _PAUSING and not each.is_finished for each in self.app.workers
        )
        return self.app.services.is_busy or has_messages or awaits_frame or is_pausing

    async def until(self, condition):
        async with asyncio.timeout(30):
            while not condition():
                await self.pilot.pause(0.02)

    def send(self, key):
        if len(key) == 1:
            self.app.post_message(events.Key(_character_to_key(key), key))
        else:
            self.app.post_message(events.Key(key, " " if key == "space" else None))

    async def press(self, *keys):
        for key in keys:
            self.send(key)
            await self.settle()

    async def type(self, text, *keys):
        """All at once, as a terminal delivers the keys of a fast typist."""
        for key in (*text, *keys):
            self.send(key)
        await self.settle()

    async def choose(self, key, typed):
        """Open a picker, narrow it, and take the first match."""
        await self.press(key)
        await self.type(typed, "enter")

    async def click(self, text):
        y, line = next(each for each in enumerate(self.screen.splitlines()) if text in each[1])
        await self.pilot.click(offset=(cell_len(line.partition(text)[0]), y))
        await self.settle()

    async def notice_changes(self):
        """What the poll does a moment later."""
        self.app.look_for_changes()
        await self.settle()

    @property
    def screen(self):
        return "\n".join(strip.text for strip in self.app.screen._compositor.render_strips())

    def shows(self, pattern):
        return re.search(pattern, self.screen) is not None

    @property
    def messages(self):
        return [each.message for each in self.app._notifications]

    @property
    def listed(self):
        return [each.text for each in self.app.view.list.window]

    @property
    def current(self):
        return self.app.view.list.current


@asynccontextmanager
async def running(mnemo, size=(100, 30), **options):
    async with MnemoApp(mnemo).run_test(size=size, **options) as pilot:
        driver = Driver(pilot)
        await driver.settle()
        yield driver
    assert not mnemo.paths.log.exists(), mnemo.paths.log.read_text(encoding="utf-8")
