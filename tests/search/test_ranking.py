from datetime import timedelta

import pytest

from mnemo_tui.core.model.choices import Category, Privacy, Status
from mnemo_tui.core.model.draft import Origin
from mnemo_tui.core.model.graph import Entity, Relation
from mnemo_tui.services.memories import queries, related
from mnemo_tui.services.search import explicit
from mnemo_tui.store import graph

TWINS = ("The north queue is slow", "The south queue is slow")


def switch_off(mnemo, setting):
    mnemo.paths.config.write_text(f"[recall]\n{setting} = false\n", encoding="utf-8")


@pytest.mark.parametrize("advantage", [{"trust": 0.7}, {"importance": 0.9}, {"pinned": True}])
def test_standing_decides_between_equal_matches(add, find, clock, advantage):
    add(TWINS[0], **advantage)
    add(TWINS[1])
    clock.advance(days=100)
    assert find("queue") == list(TWINS)


def test_the_newer_of_equal_matches_leads_but_age_does_not_bury_a_better_one(add, find, clock):
    add(TWINS[0])
    add(TWINS[1], origin=Origin(created_at=clock() - timedelta(days=900)))
    assert find("queue") == list(TWINS)
    assert find("south queue")[0] == TWINS[1]


def test_only_what_may_be_recalled_is_found(add, find, clock, agent):
    add("queue one")
    add("queue two", privacy=Privacy.PRIVATE)
    add("queue three", status=Status.PENDING_REVIEW)
    add("queue four", trust=0.2)
    add("queue five", scope="elsewhere")
    add("queue six", privacy=Privacy.EPHEMERAL)
    assert "queue six" in find("queue", agent)
    clock.advance(days=8)
    assert sorted(find("queue", agent)) == ["queue one", "queue two"]
    assert find("queue", agent, include_private=False) == ["queue one"]
    assert "queue four" in find("queue", min_trust=0)


def test_filters_and_dates_in_the_query(add, find, clock):
    add(TWINS[0], category=Category.CASE)
    clock.advance(days=40)
    add(TWINS[1])
    middle = clock() - timedelta(days=20)
    assert find("queue", before=middle) == find("queue", category=Category.CASE) == [TWINS[0]]
    assert find("queue", after=middle) == find("what did we do today") == [TWINS[1]]
    assert find("the queue in June 2026")[0] == TWINS[0]


def test_near_duplicates_collapse(add, find):
    add("The user prefers a dark theme in the editor")
    add("User prefers dark theme in editor.")
    assert len(find("dark theme")) == 1


@pytest.mark.parametrize(
    "other",
    [
        "The billing worker of Atlas calls the ledger on port 8411 every night",
        "The billing worker of Borealis calls the ledger on port 8410 every night",
        "The billing worker of Atlas does not call the ledger on port 8410 every night",
        "The billing worker calls the ledger on port 8410 every night",
        "The ledger of Atlas calls the billing worker on port 8410 every night",
    ],
)
def test_a_number_name_or_negation_keeps_two_hits_apart(add, find, other):
    add("The billing worker of Atlas calls the ledger on port 8410 every night")
    add(other)
    assert len(find("billing worker")) == 2


def test_a_second_hop_follows_a_name(add, find):
    add("Maya leads the Atlas team")
    add("Atlas keeps its ledger in Frankfurt")
    add("Lunch is at noon")
    assert find("Maya") == ["Maya leads the Atlas team", "Atlas keeps its ledger in Frankfurt"]


def test_an_entity_leads_to_its_observations_and_along_its_relations(mnemo, add, find):
    seen = {"Maya_Chen": add("Speaks Spanish"), "Acme": add("Founded in a garage")}
    with mnemo.db.write():
        for name, memory in seen.items():
            graph.add_entity(mnemo.db, Entity(name, "thing", "global"))
            graph.observe(mnemo.db, name, memory.id)
        graph.add_relation(mnemo.db, Relation("Maya_Chen", "Acme", "works_at", "global"))
    assert find("Maya Chen") == ["Speaks Spanish", "Founded in a garage"]
    [neighbour] = related.of_memory(mnemo, seen["Maya_Chen"]).neighbours
    assert neighbour.statement == "Acme: Founded in a garage"


@pytest.mark.parametrize("privacy", [Privacy.PRIVATE, Privacy.EPHEMERAL])
def test_no_names_are_taken_from_what_may_not_leave(mnemo, add, privacy):
    assert related.of_memory(mnemo, add("Ask Maya Chen")).names == ("Maya Chen",)
    assert related.of_memory(mnemo, add("Ask Li Wei", privacy=privacy)).names == ()


def test_a_session_lends_context_and_siblings_unless_switched_off(mnemo, add, find):
    def told(text, session):
        return add(text, origin=Origin(session=session))

    opening = told("Looked into the checkout slowdown", "a")
    cause = told("The cause was an index", "a")
    told("The cause was a cable", "b")
    query = "cause of the checkout slowdown"
    assert find(query)[1] == cause.text
    assert related.of_memory(mnemo, cause).siblings == (opening,)
    assert explicit.reply(mnemo, query, explain=True)["results"][0]["siblings"] == [cause.id]
    switch_off(mnemo, "narrative")
    assert all("context" not in hit.signals for hit in explicit.search(mnemo, query))
    assert related.of_memory(mnemo, cause).siblings == ()


def test_without_a_session_an_event_is_a_day_of_one_kind_of_work(add):
    memory = add("Deployed the gateway")
    assert (memory.period, memory.event) == ("2026 Q2", "2026-06-01 deployment")


def test_a_close_hit_from_another_scope_gets_the_last_place(mnemo, add):
    for number in range(4):
        add(f"queue {number}", scope="busy", trust=0.8)
    add("queue 9", scope="quiet")
    hits = explicit.search(mnemo, "queue", scope="all", limit=3)
    assert [hit.memory.scope for hit in hits] == ["busy", "busy", "quiet"]


def test_use_is_counted_once_in_a_while(mnemo, add):
    memory = add(TWINS[0])
    explicit.search(mnemo, "queue", count_use=False)
    assert queries.get(mnemo, memory.id).access_count == 0
    explicit.reply(mnemo, "queue")
    explicit.reply(mnemo, "queue")
    assert queries.get(mnemo, memory.id).access_count == 1


def test_the_command_explains_scores_and_says_when_it_has_no_model(cli, add):
    add(TWINS[0], trust=0.9)
    [result] = cli.json("search", "queue", "--explain")["results"]
    assert sum(result["signals"].values()) == pytest.approx(result["score"], abs=0.001)
    shown = cli("search", "north", "queue", "--explain")
    assert TWINS[0] in shown.stdout
    assert "keywords +" in shown.stdout
    assert "trust +" in shown.stdout
    assert "mnemo model download" in shown.stderr
