"""How arguments are read and replies are sized."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mnemo_tui.mcp.replies import MAX_CHARACTERS, fitted
from mnemo_tui.services.memories import checkpoints, queries
from tests.mcp.support import text_of


def test_arguments_as_strings_are_accepted(tools, add, mnemo):
    first, second = add("The queue is NATS"), add("The queue has four workers")
    assert len(tools("search_memory", query="queue", limit="1")["results"]) == 1
    for ids in f"[{first.id}, {second.id}]", f"{first.id},#{second.id}":
        assert len(tools("memory_feedback", memory_id=ids, action="Helpful")["results"]) == 2
    tools("update_memory", memoryId=str(first.id), tags="a, b", importance="0.9")
    memory = queries.get(mnemo, first.id)
    assert (memory.tags, memory.importance, memory.trust) == (("a", "b"), 0.9, 0.6)
    assert tools("update_memory", memory_id=first.id, tags='["c"]')["tags"] == ["c"]


def test_text_that_looks_like_json_stays_text(tools, mnemo):
    text = '["staging", "production"]'
    assert queries.get(mnemo, tools("store_memory", text=text)["id"]).text == text
    fact = tools("fact_store", action="add", content='["red", "green"]')
    assert queries.get(mnemo, fact["fact_id"]).text == '["red", "green"]'


def test_a_sentence_is_not_split_at_its_commas(tools, agent):
    tools("checkpoint_session", summary="Halfway", openLoops="Fix the test, then deploy")
    assert checkpoints.latest(agent).open_loops == ("Fix the test, then deploy",)


def test_unknown_null_and_filler_arguments_are_ignored(tools):
    fillers = {"category": "", "scope": "", "tags": None, "importance": "", "replaces": 0}
    stored = tools("store_memory", text="Larkspur uses port 8410", wait_for_previous=1, **fillers)
    assert stored["status"] == "active"


def test_half_an_emoji_is_replaced(tools, mnemo):
    stored = tools("store_memory", text="Deploys happen on Tuesdays \ud83d")
    assert queries.get(mnemo, stored["id"]).text == "Deploys happen on Tuesdays \ufffd"
    assert tools("search_memory", query="deploys \udc00\0")["results"]


@pytest.mark.parametrize(
    ("tool", "arguments", "problem"),
    [
        ("store_memory", {}, "text is required"),
        ("store_memory", {"text": {"a": 1}}, "text must be a string"),
        ("store_memory", {"text": "x", "category": "mood"}, "one of: identity, preference"),
        ("store_memory", {"text": "x", "importance": "nan"}, "importance must be a number"),
        ("search_memory", {"query": "x", "limit": 2.5}, "limit must be a whole number"),
        ("search_memory", {"query": "x", "limit": -1}, "at least 1"),
        ("forget_memory", {"memory_id": 10**30}, "whole number"),
        ("forget_memory", {"memory_id": True}, "must be a number"),
        ("forget_memory", {"memory_id": []}, "must be an id"),
        ("forget_memory", {"memory_id": 1, "confirm": "maybe"}, "true or false"),
        ("create_entities", {"entities": [{"name": "a"}]}, "entities[0].entityType is required"),
    ],
)
def test_a_bad_argument_is_named(tools, tool, arguments, problem):
    assert problem in tools.refusal(tool, **arguments)


def test_no_argument_of_any_tool_can_crash_it(tools, add):
    add("The queue is NATS")
    odd = [-1, 10**14, "\0", "[[", [[]], {"a": 1}]
    for tool in tools.registry.tool_listing():
        schema = tool["inputSchema"]
        usual = {name: _example(schema["properties"][name]) for name in schema.get("required", ())}
        for name in schema["properties"]:
            for value in odd:
                answer = text_of(tools.result(tool["name"], **usual | {name: value}))
                assert not answer.startswith("unexpected"), (tool["name"], name, value)


def _example(schema):
    by_type = {"string": "The queue is NATS", "integer": 1, "array": []}
    return schema["enum"][0] if "enum" in schema else by_type[schema["type"]]


def test_a_token_flood_is_cut_to_valid_json_that_says_so(tools, add):
    for number in range(12):
        add(f"Runbook {number}: " + f"step{number} 重启 " * 300)
    text = text_of(tools.result("search_memory", query="runbook", limit=12))
    reply = json.loads(text)
    assert len(text) <= MAX_CHARACTERS
    assert reply["truncated"]
    assert 5 < len(reply["results"]) < 12
    assert all(hit["text"].endswith("重启 ") for hit in reply["results"])


BULKY = st.recursive(
    st.builds(str.__mul__, st.text('a"\n缓', max_size=2), st.sampled_from([1, 4000, 40_000])),
    lambda inner: (
        st.builds(list.__mul__, st.lists(inner, max_size=2), st.sampled_from([1, 3]))
        | st.dictionaries(st.sampled_from("abc"), inner)
    ),
    max_leaves=4,
)


@given(st.lists(BULKY, max_size=2) | st.dictionaries(st.sampled_from("abc"), BULKY))
def test_any_reply_fits_and_is_whole_or_says_that_it_is_not(value):
    text = fitted(value)
    reply = json.loads(text)
    assert len(text) <= MAX_CHARACTERS
    assert reply == value or (reply if isinstance(reply, dict) else reply[-1])["truncated"]


def test_short_members_survive_the_cut():
    reply = json.loads(fitted({"findings": ["x" * 99] * 999, "health_score": 7, "notes": ["a"]}))
    assert (reply["health_score"], reply["notes"]) == (7, ["a"])
    assert len(fitted({str(number): number for number in range(9999)})) <= MAX_CHARACTERS
