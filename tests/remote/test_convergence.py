import random
from dataclasses import replace
from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mnemo_tui.core.model.choices import Category, Privacy, Status
from mnemo_tui.core.model.memory import State
from mnemo_tui.core.model.revision import Revision
from mnemo_tui.core.remote.revision_merge import CONFLICT, converge, merge, overruled
from mnemo_tui.services import remote
from mnemo_tui.services.memories import editing
from tests.remote.machines import sync
from tests.support import seeds

STATE = State(text="Port 1", category=Category.GENERAL, scope="global", reviewed=True)
ROOT = Revision(
    uuid="root",
    parent=None,
    action="add",
    author="user",
    at=datetime(2026, 1, 1, tzinfo=UTC),
    state=STATE,
)

edits = st.fixed_dictionaries(
    {},
    optional={
        "text": st.sampled_from(["Port 2", "Port 3"]),
        "tags": st.sampled_from([("a",), ("b", "a")]),
        "status": st.sampled_from(Status),
        "privacy": st.sampled_from(Privacy),
        "reviewed": st.booleans(),
    },
)


def child(parent, uuid, author="user", **changes):
    state = replace(parent.state, **changes)
    return replace(parent, uuid=uuid, parent=parent.uuid, author=author, action="edit", state=state)


@given(edits, edits, edits)
def test_machines_that_merge_the_same_heads_make_the_same_revision(first, second, third):
    a, b, c = child(ROOT, "a", **first), child(ROOT, "b", **second), child(ROOT, "c", **third)
    here, there = converge([ROOT, a], [b, c]), converge([ROOT, c], [b, a])
    assert here[-1] == there[-1]
    if not all(each.state.privacy.may_leave for each in (a, b, c)):
        assert not here[-1].state.privacy.may_leave


def test_an_approval_does_not_vouch_for_what_an_agent_wrote_elsewhere():
    waiting = replace(ROOT, state=replace(STATE, status=Status.PENDING_REVIEW, reviewed=False))
    approved = child(waiting, "a", status=Status.ACTIVE, reviewed=True)
    merged = merge(approved, child(waiting, "b", text="Port 666"), waiting).state
    assert merged == replace(waiting.state, text="Port 666")


def test_a_summary_goes_with_the_text_that_it_sums_up():
    merged = merge(child(ROOT, "a", summary="One"), child(ROOT, "b", text="Port 2"), ROOT).state
    assert (merged.text, merged.summary) == ("Port 2", None)


def test_the_users_text_is_shown_and_only_a_person_settles_the_conflict():
    guess = child(ROOT, "a", "agent:codex", text="Port 2", reviewed=False)
    own = child(ROOT, "b", text="Port 3")
    history = [ROOT, guess, own, conflict := merge(guess, own, ROOT)]
    assert (conflict.action, conflict.state) == (CONFLICT, own.state)
    assert overruled([*history, child(conflict, "c", "agent:codex", text="Port 4")]) == [guess]
    assert overruled([*history, child(conflict, "c", pinned=True)]) == [guess]
    assert overruled([*history, child(conflict, "c", text="Port 4")]) == []


class Player:
    """Acts at random, and notes what must and must not be found in the end."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.written = {}
        self.given_up = set()
        self.forgotten = set()

    def act(self, machine, step):
        choose = self.random.choice
        machine.clock.advance(hours=self.random.randint(-500, 500))
        known = machine.all()
        move = choose("aaarrrffpxcsssss" if known else "aas")
        if move == "s":
            return sync(machine)
        if move == "a":
            return self.note(machine.add(choose([f"Fact {step}", f"Common fact {step // 15}"])))
        memory = choose(known)
        leaves = memory.privacy.may_leave
        if move == "x":
            self.forgotten.add(memory.uuid)
            self.given_up.add(memory.uuid)
            return machine.forget(memory)
        if move == "c":
            for conflict in remote.open_conflicts(machine.mnemo)[:1]:
                remote.resolve(machine.mnemo, conflict.memory.id, conflict.other_text)
            return None
        if move == "p":
            self.given_up.add(memory.uuid)
            privacy = Privacy.PRIVATE if leaves else Privacy.DURABLE
            change = {"privacy": privacy, "text": f"{'Hush' if leaves else 'Open'} {step}"}
        elif move == "r":
            change = {"text": f"{'Reworded' if leaves else 'Hush'} {step}"}
        else:
            change = choose(
                [{"tags": (f"t{step}",)}, {"pinned": True}, {"status": Status.ARCHIVED}]
            )
        return self.note(editing.edit(machine.mnemo, memory.id, **change))

    def note(self, memory):
        if not memory.text.startswith("Common"):
            self.written[memory.text] = memory.uuid


@pytest.mark.parametrize("seed", seeds("0-2"))
def test_three_stores_converge_after_random_edits_forgets_and_syncs(hub, seed):
    machines, player = [hub.machine(name) for name in "abc"], Player(seed)
    for step in range(60):
        player.act(player.random.choice(machines), step)
    sync(*player.random.sample(machines, 3), *machines)

    reports = [each.sync() for each in machines]
    assert {(each.sent, each.received, each.erased) for each in reports} == {(0, 0, 0)}
    # A machine that keeps a memory private does not see it shared again from elsewhere.
    held_back = {m.uuid for each in machines for m in each.all() if not m.privacy.may_leave}
    views = [{k: v for k, v in each.shared().items() if k not in held_back} for each in machines]
    assert views[0] == views[1] == views[2]
    clashes = [
        {
            (c.memory.uuid, c.other_text)
            for c in remote.open_conflicts(each.mnemo)
            if c.memory.uuid in view
        }
        for each, view in zip(machines, views, strict=True)
    ]
    assert clashes[0] == clashes[1] == clashes[2]

    assert not player.forgotten & {m.uuid for each in machines for m in each.all()}
    assert "Hush" not in hub.history_text()
    published = hub.current_text()
    for text, uuid in player.written.items():
        if uuid in player.forgotten:
            assert f'"{text}"' not in published
        elif uuid in views[0] and uuid not in player.given_up:
            assert f'"{text}"' in published
