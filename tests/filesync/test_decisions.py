"""Conflicts and holds: what waits for the user, and what their decision does."""

import pytest

from mnemo_tui.core.errors import RefusedError, StaleError
from mnemo_tui.core.filesync.document import BEGIN, END
from mnemo_tui.core.filesync.link import Conflict, FileState, Resolution
from mnemo_tui.core.model.choices import Category, Privacy
from mnemo_tui.services import filesync
from mnemo_tui.services.memories import editing, queries
from tests.filesync.support import RULES, active, every_text

BASE, FILE, STORE, EDITED = (f"The queue runs on {name}" for name in ("Redis", "NATS", "SQS", "Go"))


@pytest.fixture
def agreed(linked, remember):
    memory = remember(BASE, category=Category.GENERAL)
    linked.sync()
    return memory


@pytest.fixture
def conflict(mnemo, linked, agreed):
    linked.change(BASE, FILE)
    editing.edit(mnemo, agreed.id, text=STORE)
    [found] = linked.sync().conflicts
    return found


def test_a_conflict_touches_neither_side_and_the_rest_goes_on(mnemo, linked, conflict, remember):
    linked.type(RULES[0])
    remember(RULES[1])
    report = linked.sync()
    assert report.state is FileState.CONFLICT
    assert report.conflicts == (Conflict(1, BASE, FILE, STORE),)
    assert sorted(linked.bullets) == sorted([FILE, *RULES[:2]])
    assert active(mnemo) == sorted([STORE, *RULES[:2]])


@pytest.mark.parametrize(
    ("resolution", "texts"),
    [("file", [FILE]), ("store", [STORE]), ("both", [FILE, STORE]), ("edit", [EDITED])],
)
def test_resolving_settles_both_sides_and_loses_no_text(mnemo, linked, conflict, resolution, texts):
    report = filesync.resolve(mnemo, linked.path, conflict, Resolution(resolution), EDITED)
    assert report.state is FileState.SYNCED
    assert sorted(linked.bullets) == active(mnemo) == texts
    assert every_text(mnemo) >= {BASE, FILE, STORE}


@pytest.mark.parametrize(
    ("resolution", "texts"),
    [("file", []), ("store", [STORE]), ("both", [STORE]), ("edit", [EDITED])],
)
def test_a_removal_against_an_edit(mnemo, linked, agreed, resolution, texts):
    linked.remove(BASE)
    editing.edit(mnemo, agreed.id, text=STORE)
    [conflict] = linked.sync().conflicts
    filesync.resolve(mnemo, linked.path, conflict, Resolution(resolution), EDITED)
    assert linked.bullets == active(mnemo) == texts


@pytest.mark.parametrize(("resolution", "texts"), [("file", [FILE]), ("store", [])])
def test_an_edit_against_archiving(mnemo, linked, agreed, resolution, texts):
    linked.change(BASE, FILE)
    editing.archive(mnemo, [agreed.id])
    [conflict] = linked.sync().conflicts
    filesync.resolve(mnemo, linked.path, conflict, Resolution(resolution))
    assert linked.bullets == active(mnemo) == texts
    assert FILE in every_text(mnemo)


@pytest.mark.parametrize("edits", [{"scope": "elsewhere"}, {"privacy": Privacy.PRIVATE}])
def test_a_file_cannot_change_a_memory_that_has_left_it(mnemo, linked, agreed, edits):
    linked.change(BASE, FILE)
    moved = editing.edit(mnemo, agreed.id, **edits)
    [conflict] = linked.sync().conflicts
    filesync.resolve(mnemo, linked.path, conflict, Resolution.FILE)
    assert queries.get(mnemo, agreed.id) == moved
    assert linked.bullets == [FILE]


def test_a_conflict_that_changed_since_it_was_shown_is_not_settled(mnemo, linked, conflict):
    linked.change(FILE, EDITED)
    with pytest.raises(StaleError):
        filesync.resolve(mnemo, linked.path, conflict, Resolution.STORE)


def test_unlinking_keeps_the_files_side_of_a_conflict_in_the_history(mnemo, linked, conflict):
    filesync.unlink_file(mnemo, linked.path)
    assert linked.text == "# My rules\n\n- Answer briefly\n"
    assert (active(mnemo), every_text(mnemo)) == ([STORE], {BASE, FILE, STORE})


@pytest.fixture
def filled(linked, remember):
    for text in RULES:
        remember(text)
    linked.sync()
    return linked


DAMAGE = {
    "missing": lambda file: file.path.unlink(),
    "empty": lambda file: file.write(" \n"),
    "no mnemo block": lambda file: file.write("# Rewritten\n"),
    "not valid UTF-8": lambda file: file.path.write_bytes(file.text.encode("gbk")),
    "git conflict marker": lambda file: file.change("- Deploys", "<<<<<<< HEAD\n- Deploys"),
    f"no {END}": lambda file: file.change(END, ""),
    f"no {BEGIN}": lambda file: file.change(BEGIN, ""),
    "lost 3 of its 4": lambda file: file.remove(*RULES[:3]),
}


@pytest.mark.parametrize("cause", DAMAGE)
def test_a_damaged_file_is_held_until_it_recovers(mnemo, filled, remember, cause):
    whole = filled.text
    DAMAGE[cause](filled)
    damaged = filled.path.exists() and filled.path.read_bytes()
    remember(BASE)
    report = filled.sync()
    assert report.state is FileState.HELD
    assert cause in report.reason
    assert (filled.path.exists() and filled.path.read_bytes()) == damaged
    filled.write(whole)
    assert filled.sync().state is FileState.SYNCED
    assert sorted(filled.bullets) == active(mnemo) == sorted([BASE, *RULES])


def test_losing_half_is_an_ordinary_edit(mnemo, filled):
    filled.remove(*RULES[:2])
    filled.sync()
    assert active(mnemo) == sorted(RULES[2:])


@pytest.mark.parametrize(("side", "left"), [("file", RULES[3:]), ("store", RULES)])
def test_releasing_accepts_the_removals_or_puts_the_bullets_back(mnemo, filled, side, left):
    filled.remove(*RULES[:3])
    assert filesync.release(mnemo, filled.path, Resolution(side)).state is FileState.SYNCED
    assert sorted(filled.bullets) == active(mnemo) == sorted(left)


@pytest.mark.parametrize("cause", ["missing", "empty", "no mnemo block"])
def test_releasing_a_file_without_a_block_writes_it_afresh(mnemo, filled, cause):
    DAMAGE[cause](filled)
    damaged = filled.path.exists() and filled.text
    filesync.release(mnemo, filled.path)
    assert sorted(filled.bullets) == active(mnemo) == sorted(RULES)
    filesync.unlink_file(mnemo, filled.path)
    assert (filled.path.exists() and filled.text) == damaged


def test_broken_markers_cannot_be_released(mnemo, filled):
    filled.change(END, "")
    with pytest.raises(RefusedError, match="put that marker back"):
        filesync.release(mnemo, filled.path)


def test_a_conflict_with_an_agents_edit_shows_all_three_texts(agent, linked, agreed):
    linked.change(BASE, FILE)
    editing.edit(agent, agreed.id, text=STORE)
    assert linked.sync().conflicts == (Conflict(agreed.id, BASE, FILE, STORE),)


def test_moving_a_bullet_does_not_approve_an_agents_edit(mnemo, agent, linked, agreed):
    linked.change("### General", "### Cases")
    editing.edit(agent, agreed.id, text=STORE)
    linked.sync()
    memory = queries.get(mnemo, agreed.id)
    assert (memory.text, memory.category, memory.reviewed) == (STORE, "case", False)
    assert linked.bullets == []
