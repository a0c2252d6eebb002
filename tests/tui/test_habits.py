import inspect
import pkgutil
import sqlite3
import threading
import webbrowser
from importlib import import_module
from pathlib import Path

from hypothesis import given
from hypothesis import strategies as st
from textual.content import Content

from mnemo_tui import tui
from mnemo_tui.services import settings
from mnemo_tui.services.health import dream
from mnemo_tui.services.memories import queries
from mnemo_tui.store.database import Database
from mnemo_tui.tui.actions import ACTIONS, GROUPS
from mnemo_tui.tui.text import MATCH, highlight, literal, wrap
from mnemo_tui.tui.widgets.diffs import marked_pair
from tests.tui.driver import running


def test_every_action_has_one_entry_a_handler_and_a_line_in_the_docs():
    names = (each.name for each in pkgutil.walk_packages(tui.__path__, "mnemo_tui.tui."))
    classes = {
        kind
        for name in names
        for _, kind in inspect.getmembers(import_module(name), inspect.isclass)
    }
    handled = {name[3:] for kind in classes for name in vars(kind) if name.startswith("do_")}
    assert handled == set(ACTIONS)
    assert len(ACTIONS) == sum(map(len, GROUPS.values()))
    manual = (Path(tui.__file__).parents[2] / "docs" / "app.md").read_text(encoding="utf-8")
    assert [name for name in ACTIONS if f"`{name}`" not in manual] == []


@given(st.text("ab 缓存，\n[", max_size=60), st.integers(4, 20))
def test_wrapping_fits_the_cells_and_loses_nothing(text, width):
    lines = wrap(literal(text), width)
    assert all(each.rstrip().cell_length <= width for each in lines)
    assert "".join(each.plain for each in lines) == text.replace("\n", "")


def test_highlights_and_differences_mark_the_right_words():
    def marked(content):
        return [content.plain[span.start : span.end] for span in content.spans]

    found = highlight(Content("Déployer undeployed 清理缓存"), "depl 缓存")
    assert marked(found) == ["Dépl", "缓存"]
    assert {span.style for span in found.spans} == {MATCH}
    assert list(map(marked, marked_pair("port 8410 用中文", "port 8420 用英文"))) == [
        ["8410", "中"],
        ["8420", "英"],
    ]


async def test_theme_and_keys_are_saved_and_used_by_the_next_start(mnemo, add):
    add("A note")
    async with running(mnemo) as app:
        await app.choose("ctrl+t", "mnemo-light")
        await app.choose("ctrl+p", "change a key")
        await app.type("pin or", "enter")
        await app.press("d")
    assert (mnemo.config.app.theme, mnemo.config.keys) == ("mnemo-light", {"pin": "d"})
    async with running(mnemo) as app:
        await app.press("?")
        assert app.shows("d +Pin or unpin")
        await app.press("escape", "d")
        assert app.app.theme == "mnemo-light"
    assert queries.get(mnemo, 1).pinned


async def test_an_unknown_theme_or_action_is_a_message(mnemo):
    settings.change(mnemo, "app.theme", "[plaid]")
    settings.change(mnemo, "keys.fly", "x")
    async with running(mnemo) as app:
        assert app.app.theme == "mnemo"
        assert ["[plaid]" in app.messages[0], "fly" in app.messages[1]] == [True, True]


async def test_a_busy_store_is_a_message_and_the_app_goes_on(mnemo, add):
    add("A note")
    mnemo.db.timeout = 0.05
    other = sqlite3.connect(mnemo.paths.database, isolation_level=None)
    async with running(mnemo) as app:
        other.execute("BEGIN IMMEDIATE")
        await app.press("d")
        assert "is busy" in app.messages[0]
        other.close()
        await app.press("d")
        assert app.listed == []


async def test_no_view_touches_the_database_on_the_ui_thread(mnemo, add, monkeypatch):
    add("A note")
    threads, connection = set(), Database._connection
    async with running(mnemo) as app:
        monkeypatch.setattr(
            Database,
            "_connection",
            lambda db: threads.add(threading.current_thread()) or connection(db),
        )
        await app.press(*"2345678901p", "e", "x", "ctrl+s")
    assert threads
    assert threading.current_thread() not in threads


async def test_long_work_shows_progress_and_can_be_stopped(mnemo, monkeypatch):
    ended = threading.Event()

    def endless(store, *, progress, **options):
        try:
            while not ended.wait(0.01):
                progress("dream", 3, 10)
        finally:
            ended.set()

    monkeypatch.setattr(dream, "run", endless)
    async with running(mnemo) as app:
        await app.press("3")
        app.send("Z")
        await app.until(lambda: "3/10" in app.screen)
        await app.press("ctrl+x")
        await app.until(ended.is_set)
        assert "Stopped" in app.screen


async def test_the_graph_opens_in_a_browser(mnemo, add, monkeypatch):
    add("A note")
    opened = []
    browser = webbrowser.BackgroundBrowser("browser")
    browser.open = opened.append
    monkeypatch.setattr(webbrowser, "get", lambda: browser)
    async with running(mnemo) as app:
        await app.press("O")
    (page,) = mnemo.paths.home.glob("*.html")
    assert opened == [page.as_uri()]
    assert "A note" in page.read_text(encoding="utf-8")


def test_without_a_terminal_the_command_says_so(cli):
    assert "needs a terminal" in cli(code=1).stderr


def test_a_path_that_is_too_long_for_its_line_breaks_at_a_slash():
    lines = wrap(literal("~/.claude/skills/memory-partner/SKILL.md"), 35)
    assert [each.plain for each in lines] == ["~/.claude/skills/memory-partner/", "SKILL.md"]


async def test_a_click_beside_a_dialog_backs_out_but_loses_no_draft(mnemo, add):
    add("A note")
    async with running(mnemo) as app:
        await app.press("o")
        await app.click("Categories")
        assert "type to narrow" not in app.screen
        await app.type("aA draft")
        await app.click("mnemo")
        assert "Discard your draft?" in app.screen
