"""Slow work goes on beside the user and the agents, and gets in the way of neither."""

import threading

import pytest

from mnemo_tui.core.memory import Draft, Privacy, Status
from mnemo_tui.core.selection import Selection
from mnemo_tui.services import browse, dream, forget, gate, history, memories
from tests.tui.driver import running


async def test_an_action_on_many_lets_agents_write_and_stays_one_step(
    mnemo, agent, add, monkeypatch
):
    for number in range(4):
        add(f"note {number}")

    def others_write():
        monkeypatch.setattr(mnemo.db, "let_others_write", lambda: None)
        memories.add(agent, Draft(text="Squeezed in"))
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
