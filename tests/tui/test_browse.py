import threading

from mnemo_tui.core.model.choices import Category, Status
from mnemo_tui.core.model.draft import Draft
from mnemo_tui.core.model.selection import Selection
from mnemo_tui.services.health import fixes
from mnemo_tui.services.memories import editing, queries
from mnemo_tui.services.memories.gate import ChangeWriter
from tests.support import add_memory
from tests.tui.driver import running


def add_many(mnemo, count):
    change = ChangeWriter(mnemo, "import")
    change.for_each(range(count), lambda number: change.create(Draft(text=f"note number {number}")))


async def test_opens_on_all_categories_with_counts(mnemo, add):
    add("Use pnpm, never npm", category=Category.TOOL_PREF)
    add("周五发布前先清理缓存", category=Category.WORKFLOW)
    async with running(mnemo) as app:
        assert "Use pnpm" in app.screen
        assert app.shows(r"All +2")
        assert app.shows(r"workflow +1")
        await app.press("h", "j", "j", "j", "j")
        assert app.current.text == "Use pnpm, never npm"
        assert "周五" not in app.screen


async def test_filter_matches_prefixes_and_chinese_and_is_cleared_by_escape(mnemo, add):
    for text in ("Deploy with pipelines", "周五发布前先清理缓存", "Undeployed things wait"):
        add(text)
    async with running(mnemo) as app:
        await app.type("/depl pip")
        assert app.listed == ["Deploy with pipelines"]
        await app.press("escape")
        await app.type("/缓存")
        assert app.listed == ["周五发布前先清理缓存"]
        await app.type(' 27"mon-x/[')
        assert "No memory matches" in app.screen
        await app.press("escape")
        assert len(app.listed) == 3
    assert not any(each.pinned for each in queries.find(mnemo, Selection()))


async def test_a_match_far_into_a_text_is_brought_into_its_row(mnemo, add):
    add("A long preamble. " * 30 + "The needle is here")
    async with running(mnemo) as app:
        await app.type("/needle")
        assert app.shows("● ….*The needle is here")


async def test_a_slow_old_reply_never_replaces_a_newer_one(mnemo, add, monkeypatch):
    add("alpha one")
    add("alpine two")
    asked, released, find = threading.Event(), threading.Event(), queries.find

    def slow_find(store, selection, *arguments, **options):
        if selection.words == "alp":
            asked.set()
            released.wait(30)
        return find(store, selection, *arguments, **options)

    monkeypatch.setattr(queries, "find", slow_find)
    async with running(mnemo) as app:
        for key in "/alp":
            app.send(key)
        await app.until(asked.is_set)
        app.send("h")
        await app.until(lambda: app.listed == ["alpha one"])
        released.set()
        await app.settle()
        assert app.listed == ["alpha one"]


async def test_ranked_search_explains_its_hits_and_counts_no_use(mnemo, add):
    memory = add("Invoices are retried by the nightly worker")
    add("Use tabs in Makefiles")
    async with running(mnemo) as app:
        await app.type("/which worker retries invoices")
        assert app.listed == []
        await app.press("ctrl+r")
        assert app.listed == [memory.text]
        assert "Why it ranks here" in app.screen
    assert queries.get(mnemo, memory.id).access_count == 0


async def test_an_agents_write_appears_without_moving_the_cursor(mnemo, agent, add):
    first = add("The first note")
    add("The second note")
    async with running(mnemo) as app:
        await app.press("j")
        add_memory(agent, Draft(text="An agent learned this"))
        await app.until(lambda: "An agent learned this" in app.screen and "Inbox 1" in app.screen)
        assert app.current.id == first.id


async def test_a_long_list_is_loaded_in_stretches_and_keeps_its_cursor(mnemo):
    add_many(mnemo, 600)
    async with running(mnemo) as app:
        assert "1 of 600" in app.screen
        await app.press("G")
        assert app.current.text == "note number 0"
        assert len(app.listed) < 200
        await app.press("g", "pagedown", "pagedown")
        held = app.current
        add_many(mnemo, 300)
        await app.notice_changes()
        assert app.current.id == held.id
        assert app.shows(f"▌ ● {held.text} ")


async def test_filters_by_status_tag_and_author_and_sorts(mnemo, agent, add):
    add("Tagged note", tags=("ops",), trust=0.9)
    add("Old note", status=Status.ARCHIVED)
    add_memory(agent, Draft(text="Agent note"))
    async with running(mnemo) as app:
        await app.choose("o", "trusted")
        assert app.listed == ["Tagged note", "Agent note"]
        for key, typed, text in (
            ("f", "arch", "Old"),
            ("#", "ops", "Tagged"),
            ("@", "cla", "Agent"),
        ):
            await app.choose(key, typed)
            assert app.listed == [f"{text} note"]
            await app.press("escape")


async def test_scope_switcher_narrows_the_list(mnemo, add):
    add("Global note", scope="global")
    add("Harbor note", scope="harbor")
    async with running(mnemo) as app:
        assert len(app.listed) == 2
        await app.choose("s", "harb")
        assert app.listed == ["Harbor note"]


async def test_timeline_groups_by_period_and_event(mnemo, add, clock):
    add("A spring note")
    clock.advance(days=120)
    add_memory(mnemo.acting_as(mnemo.actor, "launch"), Draft(text="An autumn note"))
    async with running(mnemo) as app:
        await app.press("t", "j", "j")
        assert app.shows("2026 Q3")
        assert app.shows("Sep 29 launch")
        assert app.listed == ["An autumn note"]
        await app.press("j")
        assert app.listed == ["A spring note"]


async def test_user_text_is_never_markup_or_an_escape(mnemo, add):
    text = "list[str] [/etc/hosts] [@click=app.quit]x[/] [TODO] \x1b[2J"
    add(text, tags=("[b]\x1b]0;t",), scope="[red]p")
    async with running(mnemo, (170, 30)) as app:
        for keys in ([], ["e"], ["escape", "H"], ["escape", "4"], ["1", "D"]):
            await app.press(*keys)
            assert r"list[str] [/etc/hosts] [@click=app.quit]x[/] [TODO] \x1b[2J" in app.screen
            assert "\x1b" not in app.screen
        await app.press("n", "e", "ctrl+s")
    assert queries.get(mnemo, 1).text == text


async def test_mouse_selects_rows_and_switches_tabs(mnemo, add):
    first = add("The first note")
    add("The second note")
    async with running(mnemo) as app:
        await app.click("The first note")
        assert app.current.id == first.id
        await app.click("History")
        assert "Activity" in app.screen


async def test_escape_from_the_detail_keeps_the_filter_and_the_marks(mnemo, add):
    add("Use pnpm")
    add("Likes tea")
    async with running(mnemo, (160, 30)) as app:
        await app.type("/pnpm", "enter")
        await app.press("space", "enter", "escape")
        assert app.listed == ["Use pnpm"]
        assert "1 marked" in app.screen
        assert app.app.focused is app.app.view.list


async def test_the_title_names_only_the_filters_in_force(mnemo, add):
    add("Use pnpm")
    async with running(mnemo) as app:
        await app.press("5", "enter")
        assert "All · total" in app.screen
        await app.press("escape")
        assert "total" not in app.screen
        await app.press("5", "j", "j", "j", "j", "enter")
        await app.choose("f", "active")
        assert app.listed == ["Use pnpm"]
        assert "archived" not in app.screen


async def test_a_row_shows_the_age_that_the_list_is_sorted_by(mnemo, add, clock):
    add("Use npm")
    clock.advance(days=9)
    editing.edit(mnemo, 1, text="Use pnpm")
    async with running(mnemo) as app:
        assert app.shows("● Use pnpm .* 9d")
        await app.choose("o", "reworded")
        assert app.shows("● Use pnpm .* now")


async def test_the_detail_names_the_memory_that_took_its_place(mnemo, add):
    add("Use pnpm", pinned=True)
    add("Never use npm")
    fixes.merge(mnemo, [1, 2])
    async with running(mnemo, (160, 30)) as app:
        await app.choose("f", "consol")
        assert app.shows("Replaced by .*\n.*#1 Use pnpm")


async def test_a_zoomed_sidebar_fills_the_screen(mnemo, add):
    add("Use pnpm")
    async with running(mnemo) as app:
        await app.press("h", "z")
        assert app.app.focused.outer_size.width == app.app.size.width
