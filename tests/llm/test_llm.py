import pytest

from mnemo_tui.core.model.choices import Privacy
from mnemo_tui.core.model.draft import Draft
from mnemo_tui.services import reminders, settings
from mnemo_tui.services.capture import propose
from mnemo_tui.services.llm import extract, merge_texts, narrate, rate_importance
from mnemo_tui.services.memories import admission

NOTE = Draft(text="Deploys need two approvals")


def test_it_is_off_by_default(mnemo):
    assert rate_importance(mnemo, NOTE) is None


def test_it_rates_an_agents_memory_with_the_key_from_the_environment(agent, llm, monkeypatch):
    monkeypatch.setenv("MNEMO_LLM_API_KEY", "from-the-environment")
    llm.script = ["0.9"]
    assert admission.store(agent, NOTE).memory.importance == 0.9
    ((headers, body),) = llm.requests
    assert (headers["Authorization"], body["model"]) == ("Bearer from-the-environment", "small")


@pytest.mark.parametrize("failure", [None, 429, 302, b"<html>", b'{"choices":[]}', "very", "7"])
def test_a_failure_leads_to_the_shorter_prompt_and_then_to_the_rule(mnemo, agent, llm, failure):
    if failure is None:
        settings.change(mnemo, "llm.timeout_seconds", "1.5")
    llm.script = [failure, "0.8", failure, 500]
    assert rate_importance(mnemo, NOTE) == 0.8
    full, short = (body["messages"][0]["content"] for _, body in llm.requests)
    assert len(short) < len(full)
    assert admission.store(agent, NOTE).memory.importance == Draft.importance
    assert "redirected" not in llm.received


def test_three_failures_in_a_row_pause_it_for_a_while(mnemo, llm, clock):
    for _ in range(4):
        assert rate_importance(mnemo, NOTE) is None
    assert len(llm.requests) == 3
    clock.advance(seconds=31)
    llm.script = ["0.7"]
    assert rate_importance(mnemo, NOTE) == 0.7


@pytest.mark.parametrize("privacy", [Privacy.PRIVATE, Privacy.EPHEMERAL])
def test_private_text_is_never_sent(mnemo, add, llm, privacy):
    hidden, open_ = add("My salary is confidential", privacy=privacy), add("Payroll runs monthly")
    rate_importance(mnemo, Draft(text=hidden.text, privacy=privacy))
    merge_texts(mnemo, [hidden, open_])
    narrate(mnemo, "payroll", [hidden, open_], [])
    assert "Payroll runs" in llm.received
    assert "salary" not in llm.received


def test_private_text_is_not_sent_where_other_text_quotes_it(mnemo, add, llm):
    add('My salary is "confidential".', privacy=Privacy.PRIVATE)
    quoting = 'Note that my salary is "confidential", always'
    rate_importance(mnemo, Draft(text=quoting))
    extract(mnemo, [quoting])
    narrate(mnemo, quoting, [add("Payroll runs monthly")], [])
    assert llm.requests == []


def test_a_caller_in_a_hurry_is_not_held_for_a_second_request(mnemo, llm):
    llm.script = [None, "[]"]
    assert extract(mnemo, ["Always use tabs"], seconds=0.3) is None
    assert llm.script[-1] == "[]"


def test_a_merge_may_not_turn_a_rule_into_its_opposite(mnemo, add, llm):
    pair = [add("Never deploy on Fridays"), add("Do not deploy on Fridays")]
    llm.script = ["Always deploy on Fridays", "Deploy on Fridays"]
    assert merge_texts(mnemo, pair) is None


def test_a_merge_may_neither_invent_nor_lose_a_number(mnemo, add, llm):
    pair = [add("Tokens expire after 15 minutes"), add("Tokens last 15 minutes")]
    llm.script = ["Tokens expire after 30 minutes", "Tokens expire after some minutes"]
    assert merge_texts(mnemo, pair) is None
    llm.script = ["Tokens last 15 minutes, then expire"]
    assert merge_texts(mnemo, pair) == "Tokens last 15 minutes, then expire"


def test_extraction_keeps_only_what_the_prompts_support(mnemo, llm):
    llm.script = ['```json\n["The user wants tabs in Makefiles", "Loves sailing holidays"]\n```']
    extracted = extract(mnemo, ["the Makefiles want tabs, user rule"])
    assert extracted == ["The user wants tabs in Makefiles"]


def test_a_correction_that_the_model_extracts_still_leads_to_a_suggestion(agent, llm):
    llm.script = ['["Use pnpm instead of npm for all installs"]'] * 2
    for _ in range(2):
        propose.capture_text(agent, ["No, use pnpm instead of npm for installs"])
    assert llm.script == []
    assert [each.source for each in reminders.listing(agent)] == ["correction"]


@pytest.mark.parametrize(
    ("host", "proxied"), [("127.0.0.1", False), ("localhost", False), ("llm.invalid", True)]
)
def test_only_another_machine_is_reached_through_a_proxy(host, proxied, mnemo, llm, monkeypatch):
    """The endpoint is the proxy too, and only a proxy is sent the login."""
    monkeypatch.setenv("http_proxy", f"http://me:pw@127.0.0.1:{llm.server_port}")
    settings.change(mnemo, "llm.base_url", f"http://{host}:{llm.server_port}/v1")
    llm.script = ["0.9"]

    assert rate_importance(mnemo, NOTE) == 0.9
    ((headers, _),) = llm.requests
    assert ("Proxy-Authorization" in headers) is proxied
