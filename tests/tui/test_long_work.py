"""Slow work goes on beside the user and the agents, and gets in the way of neither."""

import asyncio
import threading
from concurrent.futures import Future

import pytest

from mnemo_tui.core.model.choices import Privacy, Status
from mnemo_tui.core.model.draft import Draft
from mnemo_tui.core.model.selection import Selection
from mnemo_tui.services import forget
from mnemo_tui.services.health import dream
from mnemo_tui.services.memories import gate, history, queries
from mnemo_tui.services.transfer import run_import
from mnemo_tui.tui.jobs import Services
from tests.support import add_memory
from tests.tui.driver import running


async def test_an_action_on_many_lets_agents_write_and_stays_one_step(
    mnemo, agent, add, monkeypatch
):
    for number in range(4):
        add(f"note {number}")

    def others_write():
        monkeypatch.setattr(mnemo.db, "let_others_write", lambda: None)
        add_memory(agent, Draft(text="Squeezed in"))
        forget.forget(agent, [4], confirm=True)

    async with running(mnemo) as app:
        await app.press("ctrl+a")
        monkeypatch.setattr(gate, "time", OneWriteATurn())
        monkeypatch.setattr(mnemo.db, "let_others_write", others_write)
        await app.press("d")
        assert app.listed == ["Squeezed in"]
        assert "Archived 3 memories" in app.screen
        assert history.activity(mnemo, 1, "user")[0].memory_ids == (1, 2, 3)
        await app.press("u")
        assert len(app.listed) == 4


class OneWriteATurn:
    """A clock on which each write uses up a transaction's time."""

    now = 0.0

    def monotonic(self):
        self.now += 0.6 * gate._TURN_SECONDS
        return self.now


@pytest.fixture
def slow_dream(mnemo, add, clock, monkeypatch):
    """A dream with one thing to do, whose preview is ready once the event is set."""
    add("A passing thought", privacy=Privacy.EPHEMERAL, scope="harbor")
    clock.advance(days=8)
    ready, run = threading.Event(), dream.run

    def held_back(store, *, progress, **options):
        while not ready.wait(0.01):
            progress("dream", 3, 10)
        return run(store, progress=progress, **options)

    monkeypatch.setattr(dream, "run", held_back)
    yield ready
    ready.set()


async def start_dream(app, *keys):
    """Then press keys. The app cannot settle while the dream is held back."""
    await app.press("3")
    app.send("Z")
    await app.until(lambda: "3/10" in app.screen)
    for key in keys:
        app.send(key)


@pytest.mark.parametrize(("opens", "ends"), [("a", "ctrl+s"), ("/", "enter")])
async def test_a_slow_preview_waits_for_the_form_or_the_typing(mnemo, slow_dream, opens, ends):
    async with running(mnemo) as app:
        await start_dream(app, "1", opens, *"Sa")
        await app.until(lambda: app.shows(r"Sa\b"))
        slow_dream.set()
        await app.until(lambda: "“Dream” opens when" in app.screen)
        await app.type("y yes")
        assert "Say yes" in app.screen
        await app.press(ends)
        await app.until(lambda: "y apply" in app.screen)
        assert queries.get(mnemo, 1).status is Status.ACTIVE


async def test_a_dream_is_applied_to_the_scope_that_was_previewed(mnemo, slow_dream):
    async with running(mnemo) as app:
        await start_dream(app, "s", *"global", "enter")
        await app.until(lambda: app.app.scope == "global")
        slow_dream.set()
        await app.until(lambda: "y apply" in app.screen)
        await app.press("y")
    assert queries.count(mnemo, Selection()) == 0


async def test_leaving_a_form_stops_its_own_work_and_no_other(mnemo, slow_dream, monkeypatch):
    def endless(store, path, *, progress, **options):
        while not slow_dream.wait(0.01):
            progress("import", 1, 7)

    monkeypatch.setattr(run_import, "run", endless)
    async with running(mnemo) as app:
        await start_dream(app, "I")
        await app.until(lambda: "Path" in app.screen)
        for key in ("x", "enter"):
            app.send(key)
        await app.until(lambda: len(app.app.long_work) == 2)
        app.send("escape")
        await app.until(lambda: len(app.app.long_work) < 2)
        assert [each.title for each in app.app.long_work] == ["Planning the dream"]


async def test_a_key_typed_ahead_waits_for_a_whole_chain_of_quick_calls(mnemo, monkeypatch):
    services, replies = Services(mnemo, after_write=lambda: None), []
    answered = Future()
    answered.set_result(0)
    monkeypatch.setattr(services._readers, "submit", lambda work: answered)

    async def chain():
        for _ in range(10):
            replies.append(await services.call(queries.commit_mark))
            for _ in range(10):  # as a reply passes from one job to the next
                await asyncio.sleep(0)

    task = asyncio.create_task(chain())
    await services.wait_until_idle(60)
    assert len(replies) == 10
    await task


async def test_an_action_on_many_has_a_gauge_and_can_be_stopped(mnemo, add, monkeypatch):
    for number in range(4):
        add(f"note {number}")
    go_on = threading.Event()
    async with running(mnemo) as app:
        await app.press("ctrl+a")
        monkeypatch.setattr(gate, "time", OneWriteATurn())
        monkeypatch.setattr(mnemo.db, "let_others_write", lambda: go_on.wait(60))
        app.send("d")
        await app.until(lambda: app.shows("Saving… [━─]+ 1/4"))
        app.send("ctrl+x")
        await app.until(lambda: app.shows("Stopped"))
        go_on.set()
        await app.press("u")
    assert len(history.activity(mnemo, 2, "user")[1].memory_ids) == 2
    assert queries.count(mnemo, Selection()) == 4
