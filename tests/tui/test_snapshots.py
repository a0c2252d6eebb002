"""One picture of each screen. After a wanted change: `pytest tests/tui --snapshot-update`."""

import time

import pytest
from textual.widgets import Input, TextArea

from mnemo_tui.services import filesync
from mnemo_tui.services.memories import editing
from mnemo_tui.tui.app import MnemoApp
from tests.tui import demo
from tests.tui.driver import Driver

SMALL, LARGE = (80, 24), (200, 50)

SCREENS = {
    "browse": (SMALL, []),
    "browse_large": (LARGE, ["j", "j", "j"]),
    "filter": (SMALL, ["/", "n", "a"]),
    "timeline": (SMALL, ["t", "j"]),
    "form": (SMALL, ["j", "j", "j", "e"]),
    "revisions": (SMALL, ["H", "j"]),
    "lint": (SMALL, ["3"]),
    "history": (SMALL, ["4", "j", "j"]),
    "categories": (SMALL, ["h", "j", "j"]),
    "agents": (SMALL, ["7"]),
    "reminders": (SMALL, ["8"]),
    "palette": (SMALL, ["ctrl+p"]),
    "help": (SMALL, ["?"]),
}
IN_A_PROJECT = {
    "inbox": (SMALL, ["2"]),
    "dashboard": ((120, 40), ["5"]),
    "sessions": (SMALL, ["9", "enter", "j", "j", "j", "j"]),
    "sessions_large": (LARGE, ["9", "enter", "j", "j", "j", "j", "j"]),
    "instructions": (SMALL, ["0", "j"]),
    "instructions_search": ((120, 30), ["0", "/", "m", "a", "k", "e", "enter"]),
    "file_form": (SMALL, ["3", "j", "j", "e"]),
}


@pytest.fixture
def looks_right(snap_compare, mnemo, no_agents_on_the_path, monkeypatch):
    if hasattr(time, "tzset"):
        time.tzset()
    # From the start: a cursor that stops blinking later may stop while it is dark.
    for field in (Input, TextArea):
        monkeypatch.setattr(field.cursor_blink, "_default", False)

    def compare(size, keys, store=mnemo):
        async def drive(pilot):
            app = Driver(pilot)
            await app.settle()
            await app.press(*keys)

        return snap_compare(MnemoApp(store), terminal_size=size, run_before=drive)

    return compare


@pytest.mark.parametrize("name", SCREENS)
def test_screen(looks_right, mnemo, clock, name):
    demo.fill(mnemo, clock)
    assert looks_right(*SCREENS[name])


@pytest.mark.parametrize("name", IN_A_PROJECT)
def test_in_a_project(looks_right, mnemo, clock, name):
    demo.fill(mnemo, clock)
    assert looks_right(*IN_A_PROJECT[name], demo.open_project(mnemo, clock))


def test_first_run(looks_right):
    assert looks_right(SMALL, [])


@pytest.mark.parametrize("keys", [["6", "j"], ["6", "enter"]], ids=["files", "conflict"])
def test_files(looks_right, mnemo, add, home, keys):
    add("Answer in English")
    file = home / "CLAUDE.md"
    filesync.link_file(mnemo, file)
    file.write_text(file.read_text("utf-8").replace("Answer in English", "Answer in 中文"), "utf-8")
    editing.edit(mnemo, 1, text="Answer in plain English")
    assert looks_right(SMALL, keys)


def test_no_color(looks_right, mnemo, clock, monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")
    demo.fill(mnemo, clock)
    assert looks_right(SMALL, ["space"])
