from hypothesis import given, settings
from hypothesis import strategies as st

from mnemo_tui.core.health import findings
from mnemo_tui.core.model.choices import Privacy, Status, Tier
from mnemo_tui.core.model.draft import Draft, Origin
from mnemo_tui.core.model.selection import Selection
from mnemo_tui.services.health import dream, fixes, lint
from mnemo_tui.services.health.dream import DreamAction
from mnemo_tui.services.memories import editing, history, queries
from tests.support import add_memory

PORT = "The local Postgres listens on port 5432"


def states(mnemo):
    return [each.state for each in queries.find(mnemo, Selection(statuses=None))]


def steps(result):
    return {(step.action, step.memory_id) for step in result.steps}


def test_a_dream_is_previewed_reported_settled_and_undone(mnemo, add, clock):
    add(PORT, tags=("db",))
    add(PORT.lower(), importance=0.7)
    add("The demo room is booked", privacy=Privacy.EPHEMERAL)
    add("The printer was jammed", importance=0.2)
    add("The user's name is Ana", importance=0.95)
    add("The office has a piano")
    add("Pinned and unimportant", importance=0.1, pinned=True, tier=Tier.CORE)
    clock.advance(days=400)
    before = states(mnemo)
    expected = {
        (DreamAction.CONSOLIDATE, 1),
        (DreamAction.EXPIRE, 3),
        (DreamAction.ARCHIVE, 4),
        (DreamAction.RETIER, 5),
    }
    assert steps(dream.run(mnemo, dry_run=True)) == expected
    assert steps(dream.run(mnemo, dry_run=True, prune=False)) == expected - {
        (DreamAction.ARCHIVE, 4)
    }
    assert states(mnemo) == before

    assert steps(dream.run(mnemo)) == expected
    copy, kept = queries.load(mnemo, [1, 2])
    assert (copy.status, copy.successor, kept.tags) == (Status.CONSOLIDATED, kept.uuid, ("db",))
    assert dream.run(mnemo).change_id is None

    history.undo(mnemo)
    assert states(mnemo) == before


def test_what_several_agents_worded_a_little_differently_is_consolidated(mnemo, add):
    add("Use pnpm for installing packages")
    add("We use pnpm to install packages.")
    add("Always use pnpm to install the packages")
    assert steps(dream.run(mnemo)) == {(DreamAction.CONSOLIDATE, 2), (DreamAction.CONSOLIDATE, 3)}
    assert dream.run(mnemo).steps == []


def test_nothing_that_differs_is_merged(mnemo, add):
    for text in (PORT, PORT.replace("5432", "5433"), PORT.replace("Postgres", "MySQL")):
        add(text)
    add("The local Postgres never listens on port 5432")
    add(PORT, privacy=Privacy.PRIVATE)
    add(PORT, scope="shop")
    assert dream.run(mnemo, scope="all").steps == []


def test_a_dismissed_duplicate_is_left_alone(mnemo, add):
    add(PORT)
    add(PORT)
    fixes.apply(mnemo, lint.run(mnemo).findings[0], findings.Fix.DISMISS)
    assert dream.run(mnemo).steps == []


def test_a_fact_just_restated_does_not_fade_with_its_old_survivor(mnemo, agent, add, clock):
    add(PORT, importance=0.2)
    clock.advance(days=400)
    add_memory(agent, Draft(text=PORT, importance=0.2, tags=("db",)))
    assert steps(dream.run(agent)) == {(DreamAction.CONSOLIDATE, 2)}
    assert queries.get(mnemo, 1).reviewed


DRAFTS = st.builds(
    Draft,
    text=st.sampled_from([PORT, PORT.lower(), "Use uv for Python"]),
    privacy=st.sampled_from(Privacy),
    importance=st.sampled_from([0.1, 0.5, 0.8, 1.0]),
    reviewed=st.booleans(),
    origin=st.builds(Origin, access_count=st.sampled_from([0, 3, 12])),
)


@settings(max_examples=40)
@given(drafts=st.lists(DRAFTS, max_size=6), days=st.sampled_from([0, 10, 400]))
def test_a_second_dream_changes_nothing(mnemo, clock, drafts, days):
    editing.archive(mnemo, queries.ids(mnemo, Selection()))
    for draft in drafts:
        add_memory(mnemo, draft)
    clock.advance(days=days)
    dream.run(mnemo)
    assert dream.run(mnemo).steps == []


def test_the_command(add, cli):
    add(PORT)
    add(PORT)
    assert "Would do" in cli("dream", "--dry-run").stdout
    assert cli.json("dream")["counts"]["consolidate"] == 1
