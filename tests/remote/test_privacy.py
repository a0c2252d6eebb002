import pytest

from mnemo_tui.core.errors import RefusedError
from mnemo_tui.core.model.choices import Privacy
from mnemo_tui.services import forget, remote
from mnemo_tui.services.memories import checkpoints
from tests.remote.machines import Hub, sync
from tests.support import git


@pytest.fixture
def shared(laptop, desktop):
    laptop.add("The door code is kept by Quillon")
    sync(laptop, desktop)


def test_private_and_ephemeral_memories_never_leave(hub, laptop):
    kept = [
        laptop.add("Quillon earns a lot", privacy=Privacy.PRIVATE, scope="Quillon-hr"),
        laptop.add("Quillon is away today", privacy=Privacy.EPHEMERAL),
    ]
    assert laptop.sync().sent == 0
    assert not any(trace in hub.history_text() for trace in ("Quillon", *(m.uuid for m in kept)))


def test_text_from_a_private_time_stays_behind_when_the_memory_is_shared(hub, laptop, desktop):
    laptop.add("Quillon was hired")
    laptop.edit(text="Quillon earns a lot", privacy=Privacy.PRIVATE)
    laptop.edit(text="Salaries are confidential", privacy=Privacy.DURABLE)
    sync(laptop, desktop)
    assert desktop.past_texts() == {"Salaries are confidential"}
    assert "Quillon" not in hub.history_text()


@pytest.mark.parametrize("privacy", [Privacy.PRIVATE, Privacy.EPHEMERAL])
def test_making_a_memory_private_withdraws_it_until_it_is_shared_again(
    hub, laptop, desktop, shared, privacy
):
    laptop.edit(privacy=privacy)
    sync(laptop, desktop, laptop)
    assert desktop.all() == []
    assert laptop.only().privacy is privacy
    assert "Quillon" not in hub.current_text() + desktop.local_objects()

    laptop.edit(text="The door code is in the safe", privacy=Privacy.DURABLE)
    sync(laptop, desktop)
    assert desktop.past_texts() == {"The door code is in the safe"}
    assert "Quillon" not in hub.current_text()


def test_withdrawing_and_sharing_again_between_two_syncs(hub, laptop, desktop, shared):
    laptop.edit(privacy=Privacy.PRIVATE)
    laptop.edit(text="The door code is in the safe", privacy=Privacy.DURABLE)
    sync(laptop, desktop)
    assert desktop.past_texts() == {"The door code is in the safe"}
    assert "Quillon" not in hub.current_text()


def test_an_offline_edit_does_not_undo_a_withdrawal_and_is_not_lost(hub, laptop, desktop, shared):
    laptop.edit(privacy=Privacy.PRIVATE)
    desktop.edit(text="Quillon changed the door code")
    sync(laptop, desktop, laptop)
    assert "Quillon" not in hub.current_text()
    assert desktop.only().privacy is Privacy.PRIVATE
    assert desktop.past_texts() == {"Quillon changed the door code"}


def test_a_withdrawal_takes_in_the_edit_that_it_takes_down(hub, laptop, desktop, shared):
    laptop.edit(privacy=Privacy.PRIVATE)
    desktop.edit(text="Quillon changed the door code", privacy=Privacy.SHARED)
    sync(desktop, laptop, desktop)
    assert "Quillon" not in hub.current_text()
    assert laptop.only().privacy is Privacy.PRIVATE
    assert (laptop.texts(), desktop.all()) == (["Quillon changed the door code"], [])


@pytest.mark.parametrize("edit_arrives_first", [True, False])
def test_a_machine_that_was_offline_cannot_bring_back_what_was_forgotten(
    hub, laptop, desktop, shared, edit_arrives_first
):
    desktop.edit(text="Quillon changed the door code")
    notes = laptop.forget(laptop.only()).notes
    assert any("git history" in note and "clean-history" in note for note in notes)
    assert "Quillon" not in laptop.local_objects()

    sync(*[desktop] * edit_arrives_first, laptop, desktop, laptop)

    assert laptop.all() == desktop.all() == []
    assert "Quillon" not in hub.current_text() + laptop.local_objects() + desktop.local_objects()
    assert not any(b"Quillon" in file.read_bytes() for file in desktop.home.glob("mnemo.db*"))


def test_forgetting_reaches_a_checkpoint_that_quotes_the_text(hub, laptop, desktop, shared):
    checkpoints.save(desktop.mnemo, "Office move", decisions=[desktop.only().text])
    laptop.forget(laptop.only())
    sync(desktop, laptop, desktop, laptop)
    assert "Quillon" not in hub.current_text()
    assert checkpoints.latest(laptop.mnemo).decisions == ("[forgotten]",)


def test_a_checkpoint_travels_without_the_private_text_that_it_quotes(hub, laptop, desktop):
    laptop.add("Quillon earns a lot.", privacy=Privacy.PRIVATE)
    whole = checkpoints.save(laptop.mnemo, "Since quillon earns  a lot, no raise")
    sync(laptop, desktop, laptop)
    assert "earns" not in hub.history_text()
    assert checkpoints.latest(desktop.mnemo).summary == "Since [private], no raise"
    assert checkpoints.latest(laptop.mnemo) == whole


def test_a_withdrawal_reaches_a_checkpoint_that_was_sent_before(hub, laptop, desktop, shared):
    whole = checkpoints.save(laptop.mnemo, "Office move", decisions=[laptop.only().text])
    sync(laptop, desktop)
    laptop.edit(privacy=Privacy.PRIVATE)
    sync(laptop)
    assert "Quillon" not in hub.current_text()
    sync(desktop, laptop)
    assert "Quillon" not in hub.current_text() + str(checkpoints.latest(desktop.mnemo))
    assert checkpoints.latest(laptop.mnemo) == whole


def test_forgetting_a_whole_scope_takes_its_checkpoints_along(hub, laptop, desktop, shared):
    checkpoints.save(laptop.mnemo, "Talked to Quillon")
    sync(laptop, desktop)
    forget.forget_scope(laptop.mnemo, "global", confirm=True)
    sync(laptop, desktop)
    assert checkpoints.latest(desktop.mnemo) is None
    assert "Quillon" not in hub.current_text()


def test_a_clean_history_stays_clean_though_another_machine_has_the_old_one(
    hub, laptop, desktop, shared
):
    laptop.forget(laptop.only())
    laptop.add("Written before the clean-up")
    desktop.add("Written offline")
    remote.clean_history(laptop.mnemo)
    sync(desktop, laptop)

    assert laptop.texts() == desktop.texts() == ["Written before the clean-up", "Written offline"]
    assert "Quillon" not in git(hub.path, "log", "--all", "--patch") + desktop.local_objects()


def test_a_clean_history_is_refused_where_it_would_destroy_other_work(hub, laptop, shared):
    with hub.by_hand() as tree:
        (tree / "main.py").write_text("print()")
    head = hub.head()
    with pytest.raises(RefusedError, match=r"main\.py"):
        remote.clean_history(laptop.mnemo)
    assert hub.head() == head


def test_moving_to_a_new_repository_carries_what_was_forgotten(laptop, desktop, shared, tmp_path):
    laptop.forget(laptop.only())
    laptop.add("Still true")
    (tmp_path / "new").mkdir()
    new = Hub(tmp_path / "new")
    for machine in (laptop, desktop):
        remote.remove(machine.mnemo)
        remote.add(machine.mnemo, str(new.path))
    sync(laptop, desktop)
    assert desktop.texts() == ["Still true"]
    assert "Quillon" not in new.history_text()
