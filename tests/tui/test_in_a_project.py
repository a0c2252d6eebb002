"""The app inside a repository: its sessions, its instruction files and its findings."""

import shlex
import sys
from contextlib import nullcontext

import pytest

from mnemo_tui.core.model.choices import Privacy, Status
from mnemo_tui.core.model.draft import Draft
from mnemo_tui.core.sessions.delivery import Occasion, Offer
from mnemo_tui.services.memories import admission, queries
from mnemo_tui.services.sessions import deliveries
from mnemo_tui.services.transfer import run_import
from tests.support import git
from tests.tui import demo
from tests.tui.driver import running

GUARD = 24
TO_THE_GUARD = ("9", "enter", *"jjjjj")


@pytest.fixture
def here(mnemo, clock, no_agents_on_the_path):
    demo.fill(mnemo, clock)
    return demo.open_project(mnemo, clock)


@pytest.fixture
def editor(write, monkeypatch):
    """Makes a script the user's editor. It sees the file as `text`, and saves the expression."""

    def use(app, expression):
        code = "import sys, pathlib\nfile = pathlib.Path(sys.argv[1])\n"
        code += f"text = file.read_text('utf-8')\nfile.write_text({expression}, 'utf-8')"
        monkeypatch.setenv("EDITOR", shlex.join([sys.executable, str(write("editor.py", code))]))
        monkeypatch.setattr(app.app, "suspend", nullcontext)

    return use


async def test_this_project_comes_first_and_each_row_names_its_scope(here):
    async with running(here, (80, 24)) as app:
        scopes = [each.scope for each in app.app.view.list.window]
        assert scopes[:9] == ["harbor"] * 9
        assert "harbor" not in scopes[9:]
        assert app.shows(r"Never edit a file under db/migrations; add a new .* harbor")
        await app.press("2")
        assert "“pls never replay webhooks on prod”" in app.screen
        assert app.shows(r"claude · harbor · main · session 3f9c77ad")


async def test_a_delivery_is_mended_where_it_is_seen(here):
    offer = Offer(GUARD, "", "path db/migrations")
    async with running(here, (160, 40)) as app:
        await app.press(*TO_THE_GUARD)
        assert app.shows(r"Delivered[\s\S]*claude 3f9c77ad · file db/migrations/001.sql")
        await app.press("x")
        assert "not relevant here" in app.screen
        assert deliveries.welcome(here, [offer]) == []
        await app.press("x")
        assert deliveries.welcome(here, [offer]) == [offer]
        await app.choose("m", "atlas")
        await app.press("d")
    guard = queries.get(here, GUARD)
    assert (guard.scope, guard.status) == ("atlas", Status.ARCHIVED)


async def test_sessions_appear_live_and_can_be_filtered(here):
    async with running(here) as app:
        await app.press("9")
        gemini = here.acting_as(demo.Actor("agent", "gemini"), "g-1")
        deliveries.record(gemini, Occasion.START, "text", [Offer(1, "about you")])
        await app.notice_changes()
        assert app.shows(r"gemini .* live")
        await app.type("/codex", "enter")
        assert app.shows(r"codex +Move the invoice retries")
        assert "gemini" not in app.screen


async def test_a_found_line_is_edited_in_place(here):
    file = here.cwd / "CLAUDE.md"
    before = file.read_bytes().replace(b"\n", b"\r\n", 3) + b"\x0c  "
    file.write_bytes(before)
    async with running(here) as app:
        await app.press("0")
        await app.type("/sample data", "enter")
        await app.press("e", "end")
        await app.type(" 慢", "ctrl+s")
        assert "Saved CLAUDE.md" in app.screen
    assert file.read_bytes() == before.replace(b"seed`.", "seed`. 慢".encode())


async def test_a_file_that_changed_meanwhile_is_not_overwritten(here):
    async with running(here) as app:
        await app.press("0", "j", "e")
        await app.type("Mine")
        (here.cwd / "CLAUDE.md").write_text("Theirs")
        await app.press("ctrl+s")
        assert "changed while you were editing" in app.screen
        assert "Mine# Harbor" in app.screen
    assert (here.cwd / "CLAUDE.md").read_text(encoding="utf-8") == "Theirs"


async def test_a_rule_becomes_a_memory_and_a_memory_joins_the_block(here):
    file = here.cwd / "CLAUDE.md"
    before = file.read_text("utf-8")
    async with running(here) as app:
        await app.press("0", "j", "enter", "a")
        assert app.messages == ["there is no hand-written rule on this line"]
        await app.press(*"jjjjjj", "a")
        rule = queries.get(here, 26)
        assert "Run `make test` before **every** commit." in rule.text
        assert (rule.scope, rule.source.line, file.read_text("utf-8")) == ("harbor", 7, before)
        await app.choose("b", "make test")
        assert "says this already" in app.messages[-1]
        await app.choose("b", "Priya")
        await app.press("y")
    assert queries.get(here, 15).privacy is Privacy.SHARED
    assert "- Priya Nair owns the billing service" in file.read_text("utf-8").removeprefix(before)


async def test_a_finding_in_a_file_opens_its_line(here, editor):
    async with running(here) as app:
        await app.press("3", "j", "j", "e")
        await app.type("Gone: ", "ctrl+s")
        assert "\nGone: - Retries" in (here.cwd / "CLAUDE.md").read_text("utf-8")
        editor(app, "text.replace('retry.py', 'retries.py')")
        await app.press("g", "j", "j", "E")
        assert "Dead path" not in app.screen
        assert "Dead command" in app.screen


async def test_a_followed_file_is_listed_and_let_go(here, write):
    run_import.run(here, write(here.cwd / "GEMINI.md", "- Amounts are whole cents\n"))
    async with running(here) as app:
        await app.press("6", "j")
        assert app.shows(r"Followed files[\s\S]*GEMINI.md +1 memory")
        await app.press("d", "y")
        assert "Followed files" not in app.screen
    assert queries.get(here, 26).status is Status.ACTIVE


async def test_marked_findings_are_dismissed_in_one_step(here):
    async with running(here) as app:
        await app.press("3", "space", "space", "space", "x")
        assert "Dismissed 3 findings" in app.screen
        assert "Contradiction" not in app.screen
        await app.press("u")
        assert "Contradiction" in app.screen


async def test_a_category_is_edited_as_one_document(here, editor):
    async with running(here) as app:
        await app.press("h", "j", "enter")
        mending = (
            "text.replace('Oslo\"', 'Oslo') if '#!' in text else text.replace('Berlin', 'Oslo\"')"
        )
        editor(app, mending)
        await app.press("B")
        assert "1 memory changed, in one step" in app.screen
        await app.press("n")
        assert "Discard your draft?" in app.screen
        editor(app, "text")
        await app.press("n", "y")
        assert "engineer in Oslo who" in app.listed[0]
        await app.press("u")
        assert "Berlin" in app.listed[0]


async def test_the_dashboard_says_what_memory_costs(here):
    async with running(here, (120, 40)) as app:
        await app.press("5")
        assert app.shows(r"1,852 +Characters in the largest")
        await app.click("Never delivered")
        await app.press("enter")
        assert len(app.listed) == 24 - 5


async def test_the_form_takes_paths(here):
    async with running(here) as app:
        await app.press("e", "shift+tab")
        await app.type("db/*.{sql,py}, docs", "enter")
    assert set(queries.get(here, GUARD).paths) == {"db/*.sql", "db/*.py", "docs"}


async def test_folded_tabs_can_be_clicked(here):
    async with running(here, (80, 24)) as app:
        await app.click("Agents")
        await app.click("Instructions")
        assert "What Claude Code loads here" in app.screen
        await app.choose("@", "codex")
        assert "AGENTS.md" in app.screen
        assert "CLAUDE.md" not in app.screen


async def test_one_key_follows_a_rename_and_one_moves_a_memory(mnemo, make_repo, write):
    here = mnemo.at(make_repo("harbor"))
    write(here.cwd / "billing/retry.py", "pass")
    git(here.cwd, "add", ".")
    git(here.cwd, "commit", "-m", "Add")
    admission.store(here, Draft(text="Retries are in billing/retry.py", scope="project"))
    admission.store(here, Draft(text="In the harbor repo, amounts are cents", scope="global"))
    git(here.cwd, "mv", "billing/retry.py", "billing/retries.py")
    git(here.cwd, "commit", "-m", "Rename")
    async with running(here) as app:
        await app.press("3", "f", "m")
    assert queries.get(here, 1).text == "Retries are in billing/retries.py"
    assert queries.get(here, 2).scope == "harbor"
