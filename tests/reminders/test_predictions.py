import pytest

from mnemo_tui.core.model.choices import Privacy
from mnemo_tui.core.model.draft import Draft, Origin
from mnemo_tui.core.reminders.prediction import RunOutcome
from mnemo_tui.services import forget, reminders, settings
from mnemo_tui.services.capture import propose
from mnemo_tui.services.memories import admission, checkpoints, editing
from mnemo_tui.services.search import explicit


def suggested(agent, query="anything else"):
    return explicit.reply(agent, query).get("suggestions", [])


@pytest.fixture
def add_quiet(add, clock):
    def add_memory(text="Invoices are retried by the nightly worker", **fields):
        return add(text, origin=Origin(access_count=12, last_accessed_at=clock.now), **fields)

    return add_memory


@pytest.fixture
def open_loop(agent, clock):
    checkpoints.save(agent, "Billing", open_loops=["Rotate the webhook certificate"])
    assert suggested(agent) == []
    clock.advance(days=3)
    (suggestion,) = suggested(agent)
    return suggestion


def test_an_old_open_loop_is_suggested_until_a_checkpoint_closes_it(agent, open_loop):
    assert open_loop["action"] == "Still open: Rotate the webhook certificate"
    assert (open_loop["confidence"], open_loop["source"]) == (0.9, "open_loop")
    assert "3 days" in open_loop["evidence"]
    checkpoints.save(agent, "Done")
    assert reminders.listing(agent, everything=True) == []


def test_an_open_loop_that_quotes_a_private_memory_is_not_suggested(agent, add, open_loop):
    add("Rotate the webhook certificate", privacy=Privacy.PRIVATE)
    assert suggested(agent, "which certificate") == []


def test_a_suggestion_is_made_once_and_shown_again_only_on_its_subject(agent, open_loop):
    assert suggested(agent) == []
    assert suggested(agent, "which certificate") == [open_loop]
    assert len(reminders.listing(agent)) == 1


def test_a_prompt_hears_only_a_suggestion_on_its_subject(agent, clock):
    checkpoints.save(agent, "Billing", open_loops=["Rotate the webhook certificate"])
    clock.advance(days=3)
    prompts = ["rename this function", "the webhook certificate", "the webhook certificate"]
    heard = [len(reminders.fire_due(agent, each, automatic=True).suggestions) for each in prompts]
    assert heard == [0, 1, 0]


def test_an_ignored_suggestion_fades_and_stays_away(agent, clock, open_loop):
    seen = []
    for _ in range(5):
        clock.advance(days=1)
        seen += [each["confidence"] for each in suggested(agent)]
    assert seen == [0.75, 0.6]


def test_a_suggestion_expires_in_seven_days(agent, clock, open_loop):
    clock.advance(days=7)
    assert suggested(agent, "webhook certificate") == []


def test_an_accepted_suggestion_becomes_a_reminder_that_does_not_expire(agent, clock, open_loop):
    accepted = reminders.set_reminder(agent, open_loop["trigger"], open_loop["action"])
    assert accepted.id == open_loop["id"]
    clock.advance(days=60)
    reply = explicit.reply(agent, "renew the webhook certificate")
    assert [each["id"] for each in reply["reminders"]] == [accepted.id]
    assert "suggestions" not in reply


def test_a_dismissed_suggestion_is_not_made_again(agent, clock, open_loop):
    reminders.dismiss(agent, open_loop["id"])
    clock.advance(days=30)
    assert suggested(agent, "webhook certificate") == []


def test_a_workflow_that_keeps_going_wrong_is_suggested_and_then_becomes_a_reminder(agent):
    def go_wrong():
        reminders.observe_workflow(agent, "release", "Forgot the changelog", RunOutcome.CORRECTED)

    go_wrong()
    assert suggested(agent) == []
    go_wrong()
    (suggestion,) = suggested(agent)
    assert "Forgot the changelog" in suggestion["action"]
    go_wrong()
    go_wrong()
    assert explicit.reply(agent, "cut a release")["reminders"][0]["id"] == suggestion["id"]


def test_a_correction_captured_twice_is_suggested_but_quoted_only_once_approved(mnemo, agent):
    correction = "No, don't use npm here, always use pnpm for installing packages."
    (proposed,) = propose.capture_text(agent, [correction], session="one").proposed
    assert suggested(agent) == []
    propose.capture_text(agent, [correction], session="two")

    (suggestion,) = suggested(agent)
    assert "mnemo review" in suggestion["action"]
    assert "pnpm" not in str(suggestion)

    editing.approve(mnemo, [proposed.id])
    assert "pnpm" in reminders.listing(agent)[0].action


def test_a_fact_that_keeps_being_superseded_is_suggested(agent):
    latest = None
    for queue in ("Redis", "RabbitMQ", "NATS"):
        assert suggested(agent) == []
        draft = Draft(text=f"The job queue for invoices runs on {queue}")
        latest = admission.store(agent, draft, replaces=latest).memory.id
    (suggestion,) = suggested(agent)
    assert suggestion["action"].endswith("runs on NATS")


def test_a_much_used_memory_gone_quiet_is_suggested(agent, clock, add_quiet):
    add_quiet()
    clock.advance(days=13)
    assert suggested(agent) == []
    clock.advance(days=30)
    (suggestion,) = suggested(agent)
    assert suggestion["evidence"] == "used 12 times, then not for 43 days"


def test_many_quiet_memories_do_not_flood_the_reply(agent, clock, add_quiet):
    for number in range(20):
        add_quiet(f"Service {number} has its own queue")
    clock.advance(days=50)
    first = {each["id"] for each in suggested(agent)}
    clock.advance(days=8)
    second = {each["id"] for each in suggested(agent)}
    assert (len(first), len(second), first & second) == (3, 3, set())


@pytest.mark.parametrize(
    "fields", [{"privacy": Privacy.PRIVATE}, {"scope": "another-project"}, {"trust": 0.1}]
)
def test_what_an_agent_may_not_be_told_is_never_predicted(mnemo, agent, clock, add_quiet, fields):
    memory = add_quiet(**fields)
    clock.advance(days=50)
    for _ in range(3):
        reminders.note_correction(mnemo, memory)
    assert suggested(agent) == []


@pytest.mark.parametrize("change", [{"privacy": Privacy.PRIVATE}, {"scope": "other"}, None])
def test_an_accepted_prediction_goes_where_its_memory_goes(mnemo, agent, clock, add_quiet, change):
    memory = add_quiet()
    clock.advance(days=50)
    reminders.accept(mnemo, suggested(agent)[0]["id"])
    if change:
        editing.edit(mnemo, memory.id, **change)
    else:
        forget.forget(mnemo, [memory.id], confirm=True)
    assert reminders.listing(agent, everything=True) == []


def test_predictions_can_be_switched_off(mnemo, agent, open_loop):
    settings.change(mnemo, "reminders.predictions", "false")
    assert suggested(agent, "webhook certificate") == reminders.listing(agent) == []
