import pytest

from mnemo_tui.core.model.draft import Draft
from mnemo_tui.services import settings
from mnemo_tui.services.memories import admission, queries
from mnemo_tui.services.sessions import log

FACT = "Invoices are retried by the nightly billing worker"
QUESTION = "Which worker retries the invoices in billing?"
PROMPT = "UserPromptSubmit"


@pytest.fixture
def small_brief(mnemo):
    settings.change(mnemo, "hooks.brief_chars", "260")


def test_the_command_shows_what_a_session_was_told_and_what_it_stored(
    with_model, small_brief, hook, add, agent, cli
):
    memory = add(FACT)
    start = hook("SessionStart", "codex", session_id="3f9c-77")
    recalled = hook(PROMPT, "codex", session_id="3f9c-77", prompt=QUESTION)
    admission.store(agent.acting_as(agent.actor, "3f9c-77"), Draft(text="The queue is NATS"))

    [listed] = cli.json("sessions")
    report = cli.json("sessions", "3f")

    assert (listed["agent"], listed["chars"]) == ("codex", len(start) + len(recalled))
    first, second = report["deliveries"]
    assert (first["moment"], first["cut"], first["memories"]) == ("start", 1, [])
    assert (second["moment"], second["trigger"]) == ("prompt", QUESTION)
    assert [each["id"] for each in second["memories"]] == [memory.id]
    assert "invoices" in second["memories"][0]["reason"]
    assert [each["text"] for each in report["stored"]] == ["The queue is NATS"]
    shown = cli("sessions", "3f").stdout
    assert all(part in shown for part in (QUESTION, FACT, "NATS", "1 cut"))
    assert "3f9c-77  codex" in cli("sessions").stdout


def test_an_unknown_or_ambiguous_session_is_named(hook, cli):
    for session in ("ab1", "ab2"):
        hook("SessionStart", session_id=session)

    assert "several sessions" in cli("sessions", "ab", code=1).stderr
    assert "no session '%'" in cli("sessions", "%", code=1).stderr


def test_not_relevant_keeps_a_memory_from_such_prompts_only(with_model, mnemo, hook, add):
    memory = add(FACT)
    hook(PROMPT, prompt="How are our invoices retried?")
    [delivery] = log.deliveries_of(mnemo, memory.id)

    log.set_irrelevant(mnemo, delivery.id, memory.id)

    assert log.deliveries_of(mnemo, memory.id)[0].memories[0].is_irrelevant
    assert hook(PROMPT, session_id="s2", prompt="So how do we retry our invoices?") == ""
    assert FACT in hook(PROMPT, session_id="s2", prompt=QUESTION)
    log.set_irrelevant(mnemo, delivery.id, memory.id, irrelevant=False)
    assert FACT in hook(PROMPT, session_id="s3", prompt="How are our invoices retried?")


def test_not_relevant_keeps_a_memory_from_one_projects_brief(mnemo, hook, add, make_repo):
    memory, api = add(FACT, scope="global"), str(make_repo("api"))
    hook("SessionStart", cwd=api)

    log.set_irrelevant(mnemo, log.deliveries_of(mnemo, memory.id)[0].id, memory.id)

    assert FACT not in hook("SessionStart", cwd=api)
    assert FACT in hook("SessionStart", cwd=str(make_repo("web")))


def test_a_delivery_is_counted_as_a_cost_and_not_as_a_use(
    with_model, small_brief, mnemo, hook, add
):
    given, idle = add(FACT), add("Avatars are cropped to squares")
    sizes = [len(hook(PROMPT, session_id=name, prompt=QUESTION)) for name in ("a", "b")]

    costs = log.costs(mnemo)

    assert (costs.sessions, costs.median_chars) == (2, sizes[0])
    assert [(each.id, count) for each, count in costs.most_delivered] == [(given.id, 2)]
    assert costs.never_delivered == (idle.id,)
    assert queries.get(mnemo, given.id).access_count == 0
