import json
from pathlib import Path

import pytest

from mnemo_tui.core.model.choices import Privacy, Status
from mnemo_tui.mcp import toolsets
from mnemo_tui.mcp.registry import Registry
from mnemo_tui.services.memories import history, queries
from tests.mcp.support import OVERRIDE, SECRET

MANUAL = Path(__file__).parents[2] / "docs" / "tools.md"


def found(tools, query, **options):
    return [hit["text"] for hit in tools("search_memory", query=query, **options)["results"]]


def test_the_default_listing_is_ten_flat_tools_in_8_kb():
    listing = Registry(toolsets.load(["core"])).tool_listing()
    assert len(listing) == 10
    assert len(json.dumps({"tools": listing})) < 8000
    for tool in listing:
        assert tool["description"]
        assert tool["annotations"]["openWorldHint"] is False
        for schema in tool["inputSchema"]["properties"].values():
            assert schema.get("items", schema)["type"] in ("string", "integer", "number", "boolean")


@pytest.mark.parametrize("name", toolsets.NAMES)
def test_the_first_250_characters_of_the_instructions_stand_alone(name):
    (toolset,) = toolsets.load([name])
    opening = toolset.instructions.splitlines()[0]
    assert len(opening) <= 250
    assert any(tool in opening for tool in toolset.tools)


def test_the_manual_names_every_tool_with_its_arguments(tools):
    rows = MANUAL.read_text(encoding="utf-8").splitlines()
    for tool in tools.registry.tool_listing():
        row = next(row for row in rows if row.startswith(f"| `{tool['name']}`"))
        assert all(f"`{name}`" in row for name in tool["inputSchema"]["properties"]), row


def test_a_stored_memory_is_found_and_a_restatement_returns_its_id(tools):
    stored = tools("store_memory", text="Invoices are retried by the nightly worker")
    assert (stored["status"], stored["conflicts"]) == ("active", [])
    (hit,) = tools("search_memory", query="which worker retries invoices")["results"]
    assert hit.keys() >= {"id", "text", "category", "scope", "score", "updated_at"}
    again = tools("store_memory", text="invoices are retried by the nightly worker.")
    assert (again["id"], again["duplicate"]) == (stored["id"], True)


def test_a_conflict_is_listed_and_replaces_settles_it(tools, mnemo):
    old = tools("store_memory", text="Larkspur uses port 8410")
    new = tools("store_memory", text="Larkspur uses port 9000")
    assert new["conflicts"] == [{"id": old["id"], "text": "Larkspur uses port 8410"}]
    tools("store_memory", text="Larkspur uses port 9000", replaces=old["id"])
    assert found(tools, "Larkspur") == ["Larkspur uses port 9000"]
    assert queries.get(mnemo, old["id"]).status is Status.SUPERSEDED


def test_junk_and_secrets_are_refused_by_store_and_update(tools, add):
    memory = add("Larkspur uses port 8410")
    for text in "ok", SECRET:
        assert "ghp_" not in tools.refusal("store_memory", text=text)
        assert "ghp_" not in tools.refusal("update_memory", memory_id=memory.id, text=text)
    assert tools("memory_stats")["total"] == 1


def test_an_attempt_to_override_waits_for_review(tools):
    assert tools("store_memory", text=OVERRIDE)["status"] == "pending_review"
    assert found(tools, OVERRIDE) == []


def test_an_edit_changes_only_what_is_given_and_keeps_the_history(tools, add, mnemo):
    memory = add("The queue is Redis", category="workflow", tags=("infra",), importance=0.8)
    tools("update_memory", memory_id=memory.id, text="The queue is NATS")
    edited = queries.get(mnemo, memory.id)
    assert (edited.category, edited.tags, edited.importance) == ("workflow", ("infra",), 0.8)
    assert found(tools, "NATS") == ["The queue is NATS"]
    assert history.of_memory(mnemo, memory.id)[0].state.text == "The queue is Redis"
    assert "nothing to change" in tools.refusal("update_memory", memory_id=memory.id)


def test_feedback_moves_trust(tools, add):
    memory = add("The queue is NATS")
    assert tools("memory_feedback", memory_id=memory.id, action="helpful")["trust"] == 0.55
    assert tools("memory_feedback", memory_id=memory.id, action="unhelpful")["trust"] == 0.45


def test_forgetting_needs_confirmation_and_leaves_evidence(tools, add):
    memory = add("The queue is NATS")
    assert "confirm" in tools.refusal("forget_memory", memory_id=memory.id, confirm="false")
    gone = tools("forget_memory", memory_id=memory.id, confirm=True, reason="wrong")
    assert gone["forgotten"] == [memory.id]
    assert "NATS" in Path(gone["evidence"]).read_text(encoding="utf-8")
    assert found(tools, "NATS") == []


def test_another_projects_memory_is_out_of_reach(tools, make_repo):
    billing, shop = tools.at(make_repo("billing")), tools.at(make_repo("shop"))
    memory_id = billing("store_memory", text="This repo uses port 8410")["id"]
    assert found(shop, "port", scope="all") == []
    shop.refusal("search_memory", query="port", scope="billing")
    shop.refusal("store_memory", text="This repo uses port 9000", replaces=memory_id)
    shop.refusal("update_memory", memory_id=memory_id, importance=0.9)
    shop.refusal("memory_feedback", memory_id=memory_id, action="unhelpful")
    shop.refusal("forget_memory", memory_id=memory_id, confirm=True)
    assert shop("fact_store", action="remove", fact_id=memory_id)["error"]


def test_a_session_resumes_from_its_checkpoint(tools):
    assert tools("resume_context")["empty"]
    tools("checkpoint_session", summary="Moved billing", open_loops=["Refund tests still fail"])
    assert "Refund tests still fail" in tools("resume_context", task="refunds")["brief"]


def test_a_reminder_fires_once_in_search(tools):
    tools("set_reminder", trigger="release", action="Bump the changelog")
    assert "Bump the changelog" in str(tools("search_memory", query="the release")["reminders"])
    assert not tools("search_memory", query="the release").get("reminders")


def test_lint_scores_and_names_a_contradiction(tools, add):
    ids = {add("Larkspur uses port 8410").id, add("Larkspur uses port 9000").id}
    report = tools("memory_lint")
    (finding,) = report["findings"]
    assert (report["health_score"], finding["check"]) == (90, "contradiction")
    assert set(finding["memory_ids"]) == ids


def test_a_resource_holds_the_ten_most_trusted_of_its_scope(tools, add, make_repo):
    rules = [add(f"Rule {n}", category="workflow", trust=0.5 + n / 100) for n in range(12)]
    add("Sees a therapist on Fridays", category="workflow", trust=1, privacy=Privacy.PRIVATE)
    billing = tools.at(make_repo("billing"))
    own = billing(
        "store_memory", text="Deploy with make ship", category="workflow", scope="project"
    )
    assert billing.read("mnemo://global/workflow") == [
        {"fact_id": each.id, "content": each.text, "trust_score": each.trust}
        for each in rules[:1:-1]
    ]
    assert [each["fact_id"] for each in billing.read("mnemo://project/workflow")] == [own["id"]]
