import sys
from contextlib import nullcontext

import pytest

from mnemo_tui.core.model.choices import Category, Privacy, Status
from mnemo_tui.core.model.draft import Draft
from mnemo_tui.core.model.selection import Selection
from mnemo_tui.services import forget
from mnemo_tui.services.memories import editing, history, queries
from mnemo_tui.tui import shell
from tests.support import add_memory
from tests.tui.driver import running


def texts(mnemo):
    return [each.text for each in queries.find(mnemo, Selection())]


async def test_add_edit_archive_and_undo(mnemo):
    async with running(mnemo) as app:
        await app.type("aUse pnpm - not npm/yarn?", "ctrl+s")
        assert texts(mnemo) == app.listed == ["Use pnpm - not npm/yarn?"]
        await app.type("e Yes", "tab", "right", "tab", "tab", "tab", *"node", "ctrl+s")
        edited = queries.get(mnemo, 1)
        assert (edited.text, edited.tags) == ("Use pnpm - not npm/yarn? Yes", ("node",))
        assert edited.category is Category.WORKFLOW
        await app.press("d")
        assert texts(mnemo) == app.listed == []
        await app.press("u", "u")
        assert texts(mnemo) == app.listed == ["Use pnpm - not npm/yarn?"]


async def test_undo_takes_back_the_users_step_and_not_an_agents(mnemo, agent, add):
    add("Mine")
    async with running(mnemo) as app:
        await app.press("p")
        add_memory(agent, Draft(text="The agent's"))
        await app.press("u")
    assert texts(mnemo) == ["Mine", "The agent's"]
    assert not queries.get(mnemo, 1).pinned


async def test_form_warns_as_you_type_and_keeps_a_refused_draft(mnemo, add):
    add("The API listens on port 8410")
    async with running(mnemo) as app:
        await app.type("a", "ctrl+s")
        assert "Not saved: the text is empty" in app.screen
        await app.type("The API listens on port 8410")
        assert "Duplicate of #1" in app.screen
        await app.type("", "backspace", "5")
        assert "Conflicts with #1" in app.screen
        await app.type(" ghp_" + "aB3dE6gH9" * 4)
        assert "looks like a secret" in app.screen
        await app.press("ctrl+s", "escape")
        assert "Discard your draft?" in app.screen
        await app.press("n")
        assert "port 8415" in app.screen
    assert len(texts(mnemo)) == 1


@pytest.mark.parametrize(
    ("key", "expected"),
    [
        ("<", ["Queue: Redis 7"]),
        (">", ["Queue: NATS"]),
        ("b", ["Queue: NATS", "Queue: Redis 7"]),
    ],
)
async def test_a_change_made_meanwhile_is_shown_beside_the_draft(mnemo, agent, add, key, expected):
    add("Queue: Redis")
    async with running(mnemo) as app:
        await app.type("e 7")
        editing.edit(agent, 1, text="Queue: NATS")
        await app.press("ctrl+s")
        assert app.shows("Queue: Redis 7 +│ Queue: NATS")
        await app.press(key)
    assert texts(mnemo) == expected


async def test_a_draft_outlives_the_forgetting_of_its_memory(mnemo, add):
    add("Queue: Redis")
    async with running(mnemo) as app:
        await app.type("e 7")
        forget.forget(mnemo, [1], confirm=True)
        await app.press("ctrl+s", "y")
    assert texts(mnemo) == ["Queue: Redis 7"]


@pytest.mark.parametrize(("status", "expected"), [(0, "From the editor"), (3, "Before")])
async def test_editor_saves_unless_it_fails(mnemo, add, home, monkeypatch, status, expected):
    add("Before")
    script = home / "editor.py"
    script.write_text(
        f"import sys; open(sys.argv[1], 'w').write('From the editor'); exit({status})",
        encoding="utf-8",
    )
    monkeypatch.setenv("EDITOR", f'"{sys.executable}" "{script}"')
    async with running(mnemo) as app:
        monkeypatch.setattr(app.app, "suspend", nullcontext)  # there is no terminal to hand over
        await app.press("E")
        assert bool(app.messages) == bool(status)
    assert texts(mnemo) == [expected]


async def test_actions_apply_to_all_marked_memories_as_one_step(mnemo, add):
    for text in ("one", "two", "three"):
        add(text)
    async with running(mnemo) as app:
        await app.press("space", "space")
        await app.choose("m", "harbor")
        await app.press("ctrl+a")
        await app.choose("c", "case")
        await app.choose("v", "private")
        await app.press("ctrl+a", "+", "ctrl+a", "y")
        assert app.app.clipboard == "one\ntwo\nthree"
    found = queries.find(mnemo, Selection())
    assert [each.scope for each in found] == ["global", "harbor", "harbor"]
    assert [each.privacy is Privacy.PRIVATE for each in found] == [True, False, False]
    assert {(each.category, each.trust) for each in found} == {(Category.CASE, 0.55)}
    assert history.activity(mnemo, 1)[0].memory_ids == (1, 2, 3)


async def test_merge_and_forget(mnemo, add):
    add("Use pnpm")
    add("Never use npm")
    async with running(mnemo) as app:
        await app.press("ctrl+a", "M")
        await app.type(", never npm", "ctrl+s")
        assert texts(mnemo) == ["Use pnpm, never npm"]
        await app.press("D", "n")
        assert texts(mnemo)
        await app.press("D", "y")
    assert texts(mnemo) == []


async def test_inbox_approves_edits_merges_and_discards(mnemo, agent, add):
    add("Run the tests before every commit")
    for text in ("Run the tests before every commit.", "Likes tea", "Guesses wrongly", "Uses zsh"):
        add_memory(agent, Draft(text=text))
    async with running(mnemo) as app:
        await app.press("2", "a", "d")
        await app.type("e and coffee", "ctrl+s")
        await app.press("M", "enter", "ctrl+s")
        assert "Nothing to review" in app.screen
    assert texts(mnemo) == ["Run the tests before every commit", "Likes tea and coffee", "Uses zsh"]
    assert queries.get(mnemo, 4).status is Status.ARCHIVED


async def test_keys_typed_ahead_reach_the_next_row_and_the_picker(mnemo, agent, monkeypatch):
    monkeypatch.setattr(shell, "_LANDING_SECONDS", 30)  # however busy the machine is
    for text in ("Likes tea", "Guesses wrongly", "Uses zsh"):
        add_memory(agent, Draft(text=text))
    async with running(mnemo) as app:
        await app.type("2admharbor", "enter")
    found = queries.find(mnemo, Selection())
    assert [(each.scope, each.reviewed) for each in found] == [("harbor", False), ("global", True)]


async def test_history_shows_diffs_restores_revisions_and_undoes_any_change(mnemo, agent, add):
    add("queue: Redis")
    editing.edit(agent, 1, text="queue: NATS")
    async with running(mnemo) as app:
        await app.press("4")
        assert app.shows("agent:claude +edit")
        assert "queue: Redis NATS" in app.screen
        await app.press("U")
        assert texts(mnemo) == ["queue: Redis"]
        await app.press("H", "j", "enter")
        assert texts(mnemo) == ["queue: NATS"]
        await app.press("enter")
        assert app.listed == ["queue: NATS"]


async def test_a_marked_memory_that_leaves_the_list_loses_its_mark(mnemo, agent, add):
    for text in ("one", "two", "three"):
        add(text)
    async with running(mnemo) as app:
        await app.press("ctrl+a")
        forget.forget(agent, [1], confirm=True)
        editing.archive(agent, [2])
        await app.notice_changes()
        assert "1 marked" in app.screen
        await app.press("p")
    assert [each.pinned for each in queries.load(mnemo, [2, 3])] == [False, True]


async def test_an_action_that_changes_nothing_offers_no_undo(mnemo, add):
    add("one")
    add("two")
    async with running(mnemo) as app:
        await app.press("ctrl+a", "R")
        assert "Restored 2 memories" in app.screen
        assert "undoes it" not in app.screen


async def test_a_clash_on_another_field_can_be_edited_and_saved(mnemo, agent, add):
    add("Queue: Redis")
    async with running(mnemo) as app:
        await app.type("e", "tab", "tab", "tab", "tab", *"mine")
        editing.edit(agent, 1, tags=("theirs",), importance=0.9)
        await app.press("ctrl+s")
        assert "keep both" not in app.screen
        await app.press("e", "ctrl+s")
    saved = queries.get(mnemo, 1)
    assert (saved.text, saved.tags, saved.importance) == ("Queue: Redis", ("mine",), 0.9)


async def test_two_wordings_can_be_edited_into_one(mnemo, agent, add):
    add("Queue: Redis")
    async with running(mnemo) as app:
        await app.type("e 7")
        editing.edit(agent, 1, text="Queue: NATS")
        await app.press("ctrl+s", "e", "ctrl+s")
    assert texts(mnemo) == ["Queue: Redis 7\nQueue: NATS"]


async def test_a_small_inbox_warns_of_a_contradiction_before_it_is_approved(mnemo, agent, add):
    add("The API listens on port 8410")
    add_memory(agent, Draft(text="The API listens on port 8420"))
    async with running(mnemo, (80, 24)) as app:
        await app.press("2")
        assert "! contradiction" in app.screen


async def test_editing_keys_typed_ahead_keep_their_order(mnemo):
    async with running(mnemo) as app:
        await app.press("a")
        await app.type("ort 8410", "backspace", "5", "home", "P", "end", "6", "left", "0", "ctrl+s")
    assert texts(mnemo) == ["Port 841506"]
