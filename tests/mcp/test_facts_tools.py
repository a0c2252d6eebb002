from datetime import timedelta
from functools import partial

import pytest

from mnemo_tui.core.model.choices import Status
from mnemo_tui.core.model.draft import Origin
from mnemo_tui.services.memories import queries
from tests.mcp.support import OVERRIDE, SECRET


@pytest.fixture
def facts(tools):
    def act(action, **arguments):
        return tools("fact_store", action=action, **arguments)

    return act


def contents(reply):
    return [each["content"] for each in reply.get("results", reply.get("facts"))]


def test_a_fact_comes_back_in_the_originals_shapes(facts):
    added = facts("add", content="Uses pnpm", tags="js,tools")
    assert added == {"fact_id": 1, "status": "added", "category": "general"}
    assert facts("list") == {
        "count": 1,
        "facts": [
            {
                "factId": 1,
                "content": "Uses pnpm",
                "category": "general",
                "tags": "js,tools",
                "keywords": "[]",
                "summary": None,
                "trustScore": 0.5,
                "retrievalCount": 0,
                "helpfulCount": 0,
                "lastRetrievedAt": None,
                "createdAt": "2026-06-01 12:00:00",
                "updatedAt": "2026-06-01 12:00:00",
            }
        ],
    }
    (hit,) = facts("search", query="pnpm")["results"]
    assert hit.keys() == {"factId", "content", "display", "category", "trustScore", "score"}
    assert hit["content"] == hit["display"] == "Uses pnpm"


def test_a_list_in_gives_a_list_out_and_each_item_stands_alone(facts):
    added, restated, blank, secret = facts("add", content=["hi", "Hi", " ", SECRET])
    assert restated == {
        "fact_id": added["fact_id"],
        "status": "updated",
        "reason": "similar_fact_merged",
    }
    assert blank == {"fact_id": -1, "status": "error", "reason": "empty content"}
    assert secret["status"] == "error"
    assert "ghp_" not in secret["reason"]
    assert contents(facts("list")) == ["hi"]


def test_similar_text_overwrites_nothing(facts):
    rules = [f"run the {tool} before every commit" for tool in ("linter", "tests")]
    facts("add", content=rules, category="workflow")
    assert contents(facts("list")) == rules
    assert contents(facts("list", category="general")) == []


def test_update_keeps_the_category(facts):
    fact_id = facts("add", content="Uses npm", category="tool_pref", tags="js")["fact_id"]
    assert facts("update", fact_id=fact_id, content="Uses bun", trust_delta=0.9) == {
        "updated": True
    }
    (fact,) = facts("list")["facts"]
    assert [fact[key] for key in ("content", "category", "tags", "trustScore")] == [
        "Uses bun",
        "tool_pref",
        "js",
        1,
    ]
    assert facts("update", fact_id=99, content="Uses yarn") == {"updated": False}
    assert "secret" in facts("update", fact_id=fact_id, content=SECRET)["error"]


def test_a_summary_is_kept_searched_and_dropped_with_the_text_it_sums_up(facts):
    def summary():
        return facts("list")["facts"][0]["summary"]

    assert "warnings" not in facts("add", content="word " * 120, summary="Postmortem template")
    assert summary() == "Postmortem template"
    assert contents(facts("search", query="postmortem")) == ["word " * 120]
    assert facts("audit")["long_without_summary"] == []
    assert facts("learn")["long_facts"][0]["has_summary"]
    assert facts("cleanup")["oversized"][0]["preview"] == "Postmortem template"
    facts("update", fact_id=1, content="other " * 120)
    assert summary() is None
    facts("update", fact_id=1, summary="Shorter")
    facts("update", fact_id=1, tags="ops")
    assert summary() == "Shorter"
    facts("update", fact_id=1, summary=" ")
    assert summary() is None


def test_a_summary_passes_the_same_gates_as_the_content(facts):
    assert "secret" in facts("add", content="Uses pnpm", summary=SECRET)["reason"]
    assert "review" in facts("add", content="Uses pnpm", summary=OVERRIDE)["warnings"][0]
    assert facts("list")["count"] == 0


def test_remove_only_archives(facts, mnemo):
    facts("add", content=["Uses pnpm", "Likes tea"])
    assert facts("remove", fact_id=1) == {"fact_id": 1, "removed": True}
    assert [each["removed"] for each in facts("remove", fact_id="[1, 2, 99]")] == [
        False,
        True,
        False,
    ]
    assert facts("list")["count"] == 0
    assert queries.get(mnemo, 1).status is Status.ARCHIVED


def test_facts_are_found_through_the_names_they_share(facts, tools):
    owner, runs, backup = texts = [
        'Maya Chen owns "Tidepool"',
        'The service "Tidepool" runs on "PostgreSQL"',
        'We back up "PostgreSQL" nightly',
    ]
    facts("add", content=texts)
    probed = facts("probe", entity="tidepool")
    assert contents(probed) == [owner, runs]
    assert [each["score"] for each in probed["results"]] == [0.5, 0.475]
    assert contents(facts("related", entity="Tidepool")) == [backup]
    assert contents(facts("reason", entities="Tidepool,PostgreSQL")) == [runs]
    entity = {"name": "kiln", "entityType": "tool", "observations": ["builds the docs"]}
    tools("create_entities", entities=[entity])
    assert contents(facts("probe", entity="Kiln")) == ["kiln: builds the docs"]


def test_a_contradiction_is_reported_and_costs_no_trust(facts):
    facts("add", content='"Larkspur" uses port 8410')
    assert "8410" in facts("add", content='"Larkspur" uses port 9000')["warnings"][0]
    (pair,) = facts("contradict")["results"]
    assert pair["sharedEntities"] == ["Larkspur"]
    assert pair["factA"]["trustScore"] == pair["factB"]["trustScore"] == 0.5


def test_the_likeliest_contradiction_comes_first(facts):
    facts("add", content=[f"Indent with {each}" for each in ("tabs", "spaces")])
    facts("add", content=[f'The "Larkspur" service listens on port {n}' for n in (8410, 9000)])
    first, second = facts("contradict")["results"]
    assert first["sharedEntities"] == ["Larkspur"]
    assert 1 > first["contradictionScore"] > second["contradictionScore"] >= 0.3


def test_an_observed_habit_starts_with_little_trust(facts):
    observe = partial(facts, "auto_observe", content="Runs the tests after each edit")
    assert observe() == {
        "saved": True,
        "fact_id": 1,
        "category": "workflow",
        "trust": 0.3,
        "contradicted_demoted": 0,
    }
    assert observe() == {"saved": False, "reason": "similar_exists", "fact_id": 1}


def test_nothing_decays_away(facts, clock):
    facts("auto_observe", content="Runs the tests after each edit")
    before = facts("list")
    clock.advance(days=2000)
    for _ in range(3):
        assert facts("learn")["removed"] == facts("dream")["deleted"] == 0
    assert facts("list") == before


def test_the_reports_name_long_unhelpful_and_aging_facts(facts, add, clock):
    long = add("word " * 120)
    used = add("The queue is NATS", origin=Origin(access_count=40, last_accessed_at=clock.now))
    old = add("Likes tea", origin=Origin(created_at=clock.now - timedelta(days=70)))
    assert facts("audit") == {
        "total_facts": 3,
        "long_without_summary": [{"id": long.id, "content_length": 600}],
        "low_helpful_rate": [{"id": used.id, "rate": 0, "retrieval_count": 40}],
        "aging_candidates": [{"id": old.id, "last_retrieved_at": None}],
    }
    assert [each["fact_id"] for each in facts("cleanup")["oversized"]] == [long.id]
    assert [facts("learn")["promoted"], facts("learn")["promoted"]] == [1, 0]


def test_dream_merges_duplicates(facts, add):
    ids = {add(f"The queue is NATS{end}", category="general").id for end in ("", ".")}
    dream = facts("dream")
    (merge,) = dream["mergeDetails"]
    assert {merge["kept"], merge["removed"]} == ids
    assert (dream["merged"], dream["health"]["coverage"]) == (1, {"general": 1})


def test_feedback(facts, tools):
    facts("add", content="Uses pnpm")
    rate = partial(tools, "fact_feedback", action="helpful")
    assert rate(fact_id=1) == {"oldTrust": 0.5, "newTrust": 0.55, "helpfulCount": 1}
    assert rate(fact_id=999) == {"error": "Error: fact_id 999 not found"}


@pytest.mark.parametrize(
    ("action", "argument"),
    [
        ("add", "content"),
        ("auto_observe", "content"),
        ("search", "query"),
        ("probe", "entity"),
        ("related", "entity"),
        ("update", "fact_id"),
        ("remove", "fact_id"),
    ],
)
def test_a_missing_argument_is_an_ordinary_reply(facts, action, argument):
    assert facts(action) == {"error": f"Missing required argument: {argument}"}


def test_other_errors_have_the_originals_forms(facts, tools):
    assert facts("reason", entities=[]) == {"error": "reason requires 'entities' list"}
    assert tools.refusal("fact_store", action="explode").startswith("MCP error -32602:")
    assert tools.refusal("fact_explode").startswith("MCP error -32602:")


def test_a_date_beyond_the_local_clock_does_not_break_the_list(cli, serve, monkeypatch):
    line = '{"text": "The queue is NATS", "created_at": "0001-01-01T00:00:00Z"}'
    cli("import", "-", stdin=line)
    monkeypatch.setenv("TZ", "EST5")
    listed = serve("--tools", "facts").call("fact_store", action="list")
    assert contents(listed) == ["The queue is NATS"]
