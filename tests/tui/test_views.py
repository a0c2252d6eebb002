import json

import pytest

from mnemo_tui.core.filesync.link import PROTOCOL
from mnemo_tui.core.model.choices import Privacy, Status
from mnemo_tui.core.model.selection import Selection
from mnemo_tui.core.reminders.reminder import ReminderStatus
from mnemo_tui.files.paths import Paths
from mnemo_tui.services import embeddings, filesync, forget, install, reminders, remote
from mnemo_tui.services.context import Mnemo
from mnemo_tui.services.filesync import skills
from mnemo_tui.services.memories import editing, queries
from tests.support import git
from tests.tui import demo
from tests.tui.driver import running


def active(mnemo):
    return [each.text for each in queries.find(mnemo, Selection())]


async def test_lint_fixes_move_the_score_and_undo_moves_it_back(mnemo, clock):
    demo.fill(mnemo, clock)
    async with running(mnemo) as app:
        await app.press("3")
        assert app.shows("Health 81")
        assert app.shows("port 8410 in development +│ The API listens on port 8420")
        await app.press(">")
        assert app.shows("Health 91")
        assert queries.get(mnemo, 7).status is Status.ARCHIVED
        await app.press("u")
        assert app.shows("Health 81")
        await app.press("g", "M", "ctrl+s", "F", "v", "x")
        assert app.shows("Health 100")
        assert "Nothing to mend" in app.screen
        await app.press("X", "R")
        assert app.shows("Health 98")


async def test_dream_and_calibrate_write_only_after_their_preview(mnemo, add, clock, make_repo):
    add("A passing thought", privacy=Privacy.EPHEMERAL)
    clock.advance(days=8)
    repo = make_repo("shop")
    (repo / "package.json").write_text('{"name": "shop", "scripts": {"test": "vitest"}}')
    async with running(mnemo.at(repo)) as app:
        await app.press("3", "Z")
        assert "A passing thought" in app.screen
        assert active(mnemo)
        await app.press("y", "C")
        assert "Calibrate shop" in app.screen
        assert not active(mnemo)
        await app.press("y")
    assert any("shop" in text or "test" in text for text in active(mnemo))


async def test_each_dashboard_figure_leads_to_its_memories(mnemo, clock):
    demo.fill(mnemo, clock)
    async with running(mnemo, (120, 40)) as app:
        await app.press("5", "j", "j", "j", "enter")
        assert [text[:9] for text in app.listed] == ["Map tiles", "The stagi"]
        await app.press("5", "tab", "enter")
        assert [text[:8] for text in app.listed] == ["Maya Lin"]
        await app.press("5", "tab", "tab", "tab", "tab", "h", "enter")
        assert len(app.listed) == 4
        await app.press("escape")
        assert len(app.listed) == 23


@pytest.mark.parametrize(
    ("keys", "expected"),
    [
        (["<"], ["Port is 2"]),
        ([">"], ["Port is 3"]),
        (["b"], ["Port is 3", "Port is 2"]),
        (["e", "0", "ctrl+s"], ["Port is 20"]),
    ],
)
async def test_a_file_conflict_is_resolved(mnemo, add, home, keys, expected):
    add("Port is 1")
    file = home / "CLAUDE.md"
    filesync.link_file(mnemo, file)
    file.write_text(
        file.read_text(encoding="utf-8").replace("Port is 1", "Port is 2"), encoding="utf-8"
    )
    editing.edit(mnemo, 1, text="Port is 3")
    async with running(mnemo) as app:
        await app.press("6", "enter")
        assert app.shows("Port is 2 +│ Port is 3")
        await app.press(*keys)
        assert "synced" in app.screen
    assert active(mnemo) == expected


async def test_a_file_is_linked_released_and_unlinked(mnemo, add, home):
    add("Use pnpm")
    file = home / "NOTES.md"
    async with running(mnemo) as app:
        await app.press("6")
        await app.type("a~/NOTES.md", "enter")
        assert "Use pnpm" in file.read_text(encoding="utf-8")
        file.write_text("")
        await app.press("r")
        assert "held" in app.screen
        await app.press("enter", "enter")
        assert "Use pnpm" in file.read_text(encoding="utf-8")
        await app.press("d", "y")
    assert filesync.links(mnemo) == []


async def test_the_remote_is_added_synced_and_its_conflict_resolved(mnemo, add, home, clock):
    add("Port is 1")
    git(home, "init", "--bare", "remote.git")
    laptop = Mnemo.open(Paths.locate(home / "laptop"), cwd=home, clock=clock)
    async with running(mnemo) as app:
        await app.press("6", "G", "enter")
        await app.type("remote.git", "enter")
        await app.press("S")
        remote.add(laptop, "remote.git")
        remote.sync(laptop)
        editing.edit(laptop, 1, text="Port is 2")
        remote.sync(laptop)
        editing.edit(mnemo, 1, text="Port is 3")
        await app.press("S")
        assert app.shows("1 conflict")
        await app.press("G", "enter", "e", "backspace", "4", "ctrl+s")
    laptop.close()
    assert active(mnemo) == ["Port is 4"]
    assert remote.open_conflicts(mnemo) == []


async def test_an_agent_is_connected_and_disconnected_after_a_preview(mnemo, add, home):
    add("Use pnpm")
    async with running(mnemo) as app:
        await app.press("7", "enter")
        assert "~/.claude/CLAUDE.md" in app.screen
        assert not (home / ".claude").exists()
        await app.press("y")
        assert install.states(mnemo)[0].installed
        await app.press("escape", "d", "y")
    assert not install.states(mnemo)[0].installed


async def test_previews_show_what_an_agent_gets_and_the_protocol_is_edited(mnemo, add):
    add("Invoices are retried by the nightly worker")
    async with running(mnemo, (140, 40)) as app:
        await app.press("7")
        await app.click("At the start of a session")
        assert app.shows("of 6,000 characters · 1 memory")
        await app.press("j")
        await app.type("/which nightly worker retries the invoices")
        assert app.shows("Invoices are retried by the nightly worker")
        await app.press("escape", "j", "e")
        await app.type("Be brief. ", "ctrl+s")
        assert skills.text(mnemo, PROTOCOL).startswith("Be brief. ")
        await app.press("R", "y")
    assert not skills.is_edited(mnemo, PROTOCOL)


async def test_reminders_are_set_dismissed_and_set_again(mnemo):
    def statuses():
        return [each.status for each in reminders.listing(mnemo, everything=True)]

    async with running(mnemo) as app:
        await app.press("8")
        await app.type("adeploy", "enter", *"Migrate first", "enter")
        assert "deploy → Migrate first" in app.screen
        await app.press("d")
        assert statuses() == [ReminderStatus.DISMISSED]
        await app.press("enter", "P")
        assert statuses() == [ReminderStatus.PENDING]
    assert not mnemo.config.reminders.predictions


async def test_first_run_offers_what_was_found_and_names_the_missing_model(
    mnemo, home, monkeypatch
):
    graph = home / "memory.jsonl"
    entity = {
        "type": "entity",
        "name": "Maya",
        "entityType": "person",
        "observations": ["Likes tea"],
    }
    graph.write_text(json.dumps(entity), encoding="utf-8")
    monkeypatch.setenv("MEMORY_FILE_PATH", str(graph))
    async with running(mnemo) as app:
        for text in ("Connect your agents", "Fetch the search model", "no model: keywords only"):
            assert text in app.screen
        await app.press("j", "enter", "y")
        await app.notice_changes()
        assert app.listed == ["Likes tea"]
        assert "Welcome" not in app.screen


async def test_fetching_a_model_that_is_here_embeds_the_memories(with_model, mnemo, add):
    add("Use pnpm")
    async with running(mnemo) as app:
        await app.choose("ctrl+p", "download")
        assert "The model is ready" in app.screen
    assert embeddings.status(mnemo).missing == 0


async def test_a_kind_of_finding_on_the_dashboard_leads_to_its_memories(mnemo, clock):
    demo.fill(mnemo, clock)
    async with running(mnemo, (120, 40)) as app:
        await app.press("5")
        await app.click("contradiction")
        await app.press("enter")
        assert [text[:27] for text in app.listed] == [
            "The API listens on port 842",
            "The API listens on port 841",
        ]


async def test_the_keys_of_a_fix_are_in_sight_beside_long_texts(mnemo, add):
    for _ in range(2):
        add("Deploy with a canary and watch the error rate. " * 8)
    async with running(mnemo, (80, 24)) as app:
        await app.press("3")
        assert "keep left" in app.screen


async def test_what_changes_without_a_write_is_noticed(mnemo, add, home, clock, monkeypatch):
    monkeypatch.setattr("mnemo_tui.tui.app._STATUS_SECONDS", 0.5)
    monkeypatch.setattr("mnemo_tui.tui.app._AGES_SECONDS", 0.5)
    add("Use pnpm")
    file = home / "CLAUDE.md"
    filesync.link_file(mnemo, file)
    async with running(mnemo) as app:
        file.write_text("")
        clock.advance(hours=3)
        await app.until(lambda: "Files 1" in app.screen and app.shows("● Use pnpm .* 3h"))
        assert "1 of 1" in app.screen


async def test_import_offers_what_was_found_to_a_store_that_is_not_empty(mnemo, add, home):
    add("Use pnpm")
    (home / ".claude").mkdir()
    (home / ".claude" / "CLAUDE.md").write_text("- Answer in plain English\n")
    async with running(mnemo) as app:
        await app.press("I", "enter", "y")
        await app.notice_changes()
        assert "Answer in plain English" in app.listed
        await app.choose("I", "another")
        await app.type("~no-such-user/notes.md", "enter")
        assert "notes.md" in app.screen.partition("✗")[2]


async def test_a_sync_says_where_a_forgotten_memory_may_remain(mnemo, add, home, clock):
    add("The old client is Larkspur", scope="global")
    file = home / "NOTES.md"
    filesync.link_file(mnemo, file, user_level=True)
    file.write_text(
        file.read_text(encoding="utf-8").replace("<!-- mnemo:end -->", ""), encoding="utf-8"
    )
    git(home, "init", "--bare", "remote.git")
    laptop = Mnemo.open(Paths.locate(home / "laptop"), cwd=home, clock=clock)
    for machine in (mnemo, laptop):
        remote.add(machine, "remote.git")
        remote.sync(machine)
    forget.forget(laptop, [1], confirm=True)
    remote.sync(laptop)
    laptop.close()
    async with running(mnemo) as app:
        await app.press("S")
        assert app.shows("Where a copy may remain")
