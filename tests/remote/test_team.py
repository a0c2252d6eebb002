"""Machines and teammates that share a committed block, and backups beside a remote."""

import pytest

from mnemo_tui.core.model.choices import Privacy, Status
from mnemo_tui.core.model.draft import Draft
from mnemo_tui.services import backup, forget, settings
from mnemo_tui.services.memories import admission, editing, queries
from tests.filesync.support import RULES, active
from tests.remote.machines import sync
from tests.remote.team import Team
from tests.support import files_holding

CORRECTED = "Ship only after the smoke test"
SIMILAR = "The door code is kept by reception"


@pytest.fixture
def team(hub):
    team = Team(hub)
    for text in RULES:
        team.laptop.share(text)
    team.laptop.push()
    sync(team.laptop.machine, team.desktop.machine)
    for member in (team.desktop, team.teammate):
        member.pull()
    return team


def erase(member, memory_id, how):
    if how == "forget":
        forget.forget(member.mnemo, [memory_id], confirm=True)
    else:
        editing.edit(member.mnemo, memory_id, privacy=how)


def spread(team, writer):
    writer.push()
    for member in team.members:
        member.pull()
        assert member.is_clean
    sync(team.desktop.machine, team.laptop.machine, team.desktop.machine)


def test_a_bullet_without_room_is_no_removal_but_one_deleted_by_hand_is(team):
    settings.change(team.laptop.mnemo, "sync.block_chars", "260")
    team.laptop.sync()
    assert 1 < len(team.laptop.bullets) < len(RULES)
    removed = team.laptop.bullets[0]
    team.laptop.remove(removed)
    spread(team, team.laptop)
    for member in team.members:
        assert active(member.mnemo) == sorted(set(RULES) - {removed})


@pytest.mark.parametrize("replacing", [True, False])
def test_an_agents_correction_reaches_a_teammate_only_once_approved(team, replacing):
    laptop = team.laptop
    if replacing:
        new = admission.store(laptop.agent, Draft(text=CORRECTED), replaces=3).memory
    else:
        new = admission.revise(laptop.agent, 3, text=CORRECTED)
    spread(team, laptop)
    corrected = sorted({CORRECTED, *RULES} - {RULES[2]})
    assert active(laptop.mnemo) == active(team.desktop.mnemo) == corrected
    assert active(team.teammate.mnemo) == sorted(RULES)
    editing.approve(laptop.mnemo, [new.id])
    sync(laptop.machine, team.desktop.machine)
    laptop.push()
    team.teammate.pull()
    assert active(team.teammate.mnemo) == corrected


def test_a_reset_does_not_follow_the_removal_of_a_bullet_that_was_left_out(team):
    editing.edit(team.laptop.mnemo, 1, reviewed=False)
    spread(team, team.laptop)
    editing.archive(team.laptop.mnemo, [1])
    team.laptop.push()
    team.teammate.git("fetch")
    team.teammate.git("reset", "--hard", "origin/main")
    team.teammate.sync()
    team.desktop.pull()
    assert active(team.teammate.mnemo) == sorted(RULES)
    assert active(team.desktop.mnemo) == sorted(RULES[1:])


def test_a_reader_who_missed_part_of_the_note_archives_nothing(team, monkeypatch):
    monkeypatch.setattr("mnemo_tui.core.filesync.left_out._MOST_MARKS", 1)
    for memory_id in (1, 2):
        editing.edit(team.laptop.mnemo, memory_id, reviewed=False)
        team.laptop.sync()
    assert len(team.laptop.document.note.standing) == 1
    team.laptop.push()
    team.teammate.pull()
    assert active(team.teammate.mnemo) == sorted(RULES)


@pytest.mark.parametrize("who", ["laptop", "desktop"])
@pytest.mark.parametrize("how", ["forget", Privacy.PRIVATE, Privacy.EPHEMERAL])
def test_a_copy_made_from_a_pulled_bullet_shares_the_fate_of_its_original(hub, team, who, how):
    team.laptop.share("The door code is kept by Quillon")
    team.laptop.push()
    team.desktop.machine.clock.advance(hours=1)
    team.desktop.pull()
    eraser = getattr(team, who)
    erase(eraser, 5, how)
    sync(*[team.laptop.machine, team.desktop.machine] * 2, team.laptop.machine)
    eraser.sync()
    assert "Quillon" not in hub.current_text() + team.laptop.text + team.desktop.text
    assert any("Quillon" in each for each in active(eraser.mnemo)) == (how != "forget")


@pytest.mark.parametrize("first", ["laptop", "desktop"])
@pytest.mark.parametrize("how", ["forget", Privacy.PRIVATE])
def test_an_erased_text_does_not_return_in_the_history_of_a_twin(hub, team, first, how):
    laptop, desktop = team.laptop, team.desktop
    laptop.share("The door code is kept by Quillon")
    laptop.push()
    desktop.machine.clock.advance(hours=1)
    desktop.pull()
    desktop.share(SIMILAR)
    erase(desktop, 5, how)
    desktop.push()
    laptop.pull()
    assert queries.get(laptop.mnemo, 5).text == SIMILAR
    sync(getattr(team, first).machine, *[laptop.machine, desktop.machine] * 2, laptop.machine)
    assert_only_the_similar_one_is_shared(hub, team, how)


@pytest.mark.parametrize("how", ["forget", Privacy.PRIVATE])
def test_an_erased_text_does_not_return_as_a_rewording_of_another_memory(hub, team, how):
    laptop, desktop = team.laptop, team.desktop
    desktop.share(SIMILAR)
    sync(desktop.machine, laptop.machine)
    erase(desktop, desktop.share("The door code is kept by Quillon").id, how)
    laptop.sync()
    laptop.change(SIMILAR, "The door code is kept by Quillon")
    laptop.sync()
    assert "Quillon" in queries.get(laptop.mnemo, 5).text
    sync(laptop.machine, desktop.machine, laptop.machine)
    assert_only_the_similar_one_is_shared(hub, team, how)


def assert_only_the_similar_one_is_shared(hub, team, how):
    for member in (team.laptop, team.desktop):
        member.sync()
        assert sorted(member.bullets) == sorted([*RULES, SIMILAR])
        assert member.machine.conflicts() == []
    assert team.laptop.machine.shared() == team.desktop.machine.shared()
    assert "Quillon" not in hub.current_text()
    assert files_holding(team.laptop.machine.home, "Quillon") == []
    assert bool(files_holding(team.desktop.machine.home, "Quillon")) == (how != "forget")


@pytest.mark.parametrize("store_is_lost", [False, True])
def test_a_memory_made_private_survives_a_restore(hub, laptop, store_is_lost):
    laptop.add("The door code is kept by Quillon")
    sync(laptop)
    copy = backup.create(laptop.mnemo).path
    laptop.edit(privacy=Privacy.PRIVATE)
    sync(laptop)
    if store_is_lost:
        laptop.mnemo.close()
        laptop.mnemo.paths.database.unlink()
    backup.restore(laptop.mnemo, copy)
    sync(laptop, laptop)
    assert (laptop.only().privacy, laptop.only().status) == (Privacy.PRIVATE, Status.ACTIVE)
    assert files_holding(copy.parent, "Quillon").count(str(copy)) == 1
    assert "Quillon" not in hub.current_text()


def test_only_forgetting_reaches_another_machines_backups(laptop, desktop):
    laptop.add("The door code is kept by Quillon")
    sync(laptop, desktop)
    copy = backup.create(desktop.mnemo).path
    laptop.edit(privacy=Privacy.PRIVATE)
    sync(laptop, desktop)
    assert files_holding(desktop.home, "Quillon") == [str(copy)]
    laptop.forget(laptop.only())
    sync(laptop, desktop)
    assert files_holding(desktop.home, "Quillon") == []
