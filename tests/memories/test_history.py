import pytest

from mnemo_tui.core.errors import NotFoundError, RefusedError
from mnemo_tui.core.model.choices import Status
from mnemo_tui.services.memories import editing, history, queries


def test_an_update_does_not_destroy_history(mnemo, agent, add):
    memory = add("queue: Redis")
    editing.edit(agent, memory.id, text="queue: NATS")
    first, second = history.of_memory(mnemo, memory.id)
    assert (first.state.text, first.author) == ("queue: Redis", "user")
    assert (second.parent, second.author) == (first.uuid, "agent:claude")
    assert history.revert(mnemo, memory.id, 1).text == "queue: Redis"
    assert len(history.of_memory(mnemo, memory.id)) == 3


def test_undo_walks_back_and_erases_nothing(mnemo, add):
    memory = add("one")
    editing.edit(mnemo, memory.id, text="two")
    editing.archive(mnemo, [memory.id])
    seen = []
    for _ in range(3):
        history.undo(mnemo)
        now = queries.get(mnemo, memory.id)
        seen.append((now.text, now.status))
    assert seen == [("two", Status.ACTIVE), ("one", Status.ACTIVE), ("one", Status.ARCHIVED)]
    with pytest.raises(NotFoundError, match="nothing to undo"):
        history.undo(mnemo)


def test_undoing_an_agents_edit_brings_back_the_review(mnemo, agent, add):
    memory = add("queue: Redis")
    editing.edit(agent, memory.id, text="queue: NATS")
    history.undo(mnemo)
    assert queries.get(mnemo, memory.id).state == memory.state


def test_undo_leaves_later_changes_alone(mnemo, agent, add):
    first, second = add("first"), add("second")
    editing.pin(mnemo, [first.id, second.id])
    editing.edit(agent, first.id, text="first, reworded")
    editing.pin(agent, [second.id], False)
    undone = history.undo(mnemo, author="user")
    assert undone.memory_ids == (first.id,)
    after = queries.get(mnemo, first.id)
    assert (after.text, after.pinned) == ("first, reworded", False)
    with pytest.raises(RefusedError, match="already"):
        history.undo(mnemo, undone.change.id)


def test_a_bulk_action_with_one_bad_id_changes_nothing(mnemo, add):
    memory = add("stays")
    with pytest.raises(NotFoundError, match="99"):
        editing.archive(mnemo, [memory.id, 99])
    assert queries.get(mnemo, memory.id) == memory
