import json

import pytest

from mnemo_tui.core.model.choices import Privacy, Status
from mnemo_tui.core.model.selection import Selection
from mnemo_tui.mcp.replies import MAX_CHARACTERS
from mnemo_tui.services.memories import editing, history, queries
from mnemo_tui.store import graph
from tests.mcp.support import OVERRIDE, SECRET, text_of

EMPTY = {"entities": [], "relations": []}


def entity(name, *observations, kind="project"):
    return {"name": name, "entityType": kind, "observations": list(observations)}


def relation(source, target):
    return {"from": source, "to": target, "relationType": "uses"}


def observed(tools, name):
    (found,) = tools("open_nodes", names=[name])["entities"]
    return found["observations"]


def names(reply):
    return [each["name"] for each in reply["entities"]]


@pytest.fixture
def seeded(tools):
    whole = {
        "entities": [
            entity("tidepool", "[2026-05-14] Invoices are retried by the nightly worker", " hi "),
            entity("postgres", "版本是 16", kind="tool"),
            entity("kiln"),
        ],
        "relations": [relation("tidepool", "postgres"), relation("kiln", "nowhere")],
    }
    tools("create_entities", entities=whole["entities"])
    tools("create_relations", relations=whole["relations"])
    return whole


def test_the_graph_comes_back_as_written_in_text_structure_and_resource(tools, seeded, add):
    add('Maya Chen owns "Larkspur"')
    result = tools.result("read_graph")
    assert result["structuredContent"] == tools.read("memory://knowledge-graph") == seeded
    assert text_of(result) == json.dumps(seeded, ensure_ascii=False, indent=2)


def test_an_observation_is_a_dated_memory_that_can_be_searched_and_edited(tools, seeded, mnemo):
    (hit,) = tools("search_memory", query="retries")["results"]
    assert queries.get(mnemo, hit["id"]).verified_at.date().isoformat() == "2026-05-14"
    editing.edit(mnemo, hit["id"], text="Invoices are never retried")
    assert observed(tools, "tidepool") == ["Invoices are never retried", " hi "]
    editing.edit(mnemo, hit["id"], privacy=Privacy.PRIVATE)
    assert observed(tools, "tidepool") == [" hi "]


def test_a_correction_takes_the_observations_place(tools, seeded):
    (hit,) = tools("search_memory", query="版本")["results"]
    tools("store_memory", text="数据库版本是 17", replaces=hit["id"])
    assert observed(tools, "postgres") == ["数据库版本是 17"]


def test_creating_an_existing_entity_keeps_its_new_observations(tools, seeded):
    again = entity("postgres", "版本是 16", "[2026-13-45] is no date", "[2026-13-45] is no date")
    assert tools("create_entities", entities=[again]) == {"entities": []}
    assert observed(tools, "postgres") == ["版本是 16", "[2026-13-45] is no date"]


def test_a_call_is_saved_whole_or_not_at_all(tools, seeded):
    additions = [{"entityName": name, "contents": ["new"]} for name in ("kiln", "ghost")]
    refusal = tools.refusal("add_observations", observations=additions)
    assert refusal == "Entity with name ghost not found"
    assert tools("read_graph") == seeded


@pytest.mark.parametrize(
    "bad", [entity("a", "fine", SECRET), entity(SECRET), entity("a", kind=SECRET)]
)
def test_secrets_are_refused_in_every_field(tools, bad):
    assert "secret" in tools.refusal("create_entities", entities=[entity("first"), bad])
    assert "secret" in tools.refusal("create_relations", relations=[relation("a", SECRET)])
    assert tools("read_graph") == EMPTY


def test_an_attempt_to_override_never_reaches_an_agent(tools):
    tools.refusal("create_entities", entities=[entity(OVERRIDE)])
    tools("create_entities", entities=[entity("notes", OVERRIDE)])
    assert observed(tools, "notes") == []


def test_search_is_by_substring_and_then_by_rank(tools, seeded):
    assert tools("search_nodes", query="") == seeded
    assert tools("search_nodes", query="TOOL") == {
        "entities": seeded["entities"][1:2],
        "relations": seeded["relations"][:1],
    }
    assert names(tools("search_nodes", query="which worker retries invoices?")) == ["tidepool"]
    assert names(tools("search_nodes", query="invoice generator")) == ["tidepool"]
    for absent in ("volcano", "   ", "???"):
        assert tools("search_nodes", query=absent) == EMPTY


def test_a_paraphrase_finds_its_entity_and_an_absent_name_finds_none(with_model, tools, seeded):
    assert names(tools("search_nodes", query="the job that handles failed billing after dark")) == [
        "tidepool"
    ]
    rules = ["Never deploy on Friday afternoon", "Uses pnpm for JavaScript packages"]
    tools("create_entities", entities=[entity("habits", *rules, "Speaks Portuguese and Mandarin")])
    assert names(tools("search_nodes", query="package manager")) == ["habits"]
    for absent in ("zebra", "nonexistent", "banana", "nonexistent_entity_xyz", "the weather today"):
        assert tools("search_nodes", query=absent) == EMPTY


@pytest.mark.parametrize(
    ("tool", "arguments"),
    [
        ("create_entities", {"entities": [entity("bare")]}),
        ("create_relations", {"relations": [relation("kiln", "postgres")]}),
        ("delete_entities", {"entityNames": ["kiln"]}),
        ("delete_entities", {"entityNames": ["nowhere"]}),
        ("delete_relations", {"relations": [relation("kiln", "nowhere")]}),
    ],
)
def test_a_change_that_touches_no_memory_is_audited_once(tools, seeded, mnemo, tool, arguments):
    before = history.activity(mnemo)
    for _ in range(2):
        tools(tool, **arguments)
    latest, *rest = history.activity(mnemo)
    assert (latest.action, rest) == (tool.replace("_", " "), before)


def test_deleting_only_archives_and_undo_brings_everything_back(tools, seeded, mnemo):
    tools("delete_entities", entityNames=["tidepool", "absent"])
    left = tools("read_graph")
    assert (names(left), left["relations"]) == (["postgres", "kiln"], seeded["relations"][1:])
    assert queries.count(mnemo, Selection(statuses=(Status.ARCHIVED,))) == 2
    history.undo(mnemo)
    assert tools("read_graph") == seeded


def test_what_is_made_again_comes_last_and_starts_afresh(tools, seeded):
    tools("delete_entities", entityNames=["tidepool"])
    tools("create_entities", entities=[entity("tidepool", "rewritten")])
    tools("create_relations", relations=seeded["relations"])
    assert tools("read_graph") == {
        "entities": [*seeded["entities"][1:], entity("tidepool", "rewritten")],
        "relations": seeded["relations"][::-1],
    }


def test_a_shared_observation_leaves_only_the_entity_it_is_deleted_from(tools, seeded, mnemo):
    with mnemo.db.write():
        graph.observe(mnemo.db, "kiln", graph.memories_of(mnemo.db, "postgres")[0])
    tools("delete_observations", deletions=[{"entityName": "kiln", "observations": ["版本是 16"]}])
    assert (observed(tools, "kiln"), observed(tools, "postgres")) == ([], ["版本是 16"])


def test_another_projects_entities_cannot_be_seen_or_changed(tools, make_repo):
    billing, shop = tools.at(make_repo("billing")), tools.at(make_repo("shop"))
    billing("create_entities", entities=[entity("ledger", "Runs on Go")])
    billing("create_relations", relations=[relation("ledger", "go")])
    before = billing("read_graph")
    assert shop("read_graph") == EMPTY
    attempts = {
        "create_entities": {"entities": [entity("ledger", "Runs on Rust")]},
        "add_observations": {"observations": [{"entityName": "ledger", "contents": ["Slow"]}]},
        "create_relations": {"relations": [relation("ledger", "rust")]},
        "delete_entities": {"entityNames": ["ledger"], "confirm": True},
        "delete_observations": {"deletions": [{"entityName": "ledger", "observations": ["x"]}]},
        "delete_relations": {"relations": [relation("ledger", "go")]},
    }
    for tool, arguments in attempts.items():
        refusal = shop.refusal(tool, **arguments)
        assert "another project" in refusal
        assert "billing" not in refusal
    shop("delete_entities", entityNames=["go"])
    assert billing("read_graph") == before


def test_a_global_entity_that_stands_for_a_project_is_that_projects(tools, make_repo):
    tools("create_entities", entities=[entity("billing_api", "Runs on Go")])
    billing, shop = tools.at(make_repo("billing-api")), tools.at(make_repo("shop"))
    billing("store_memory", text="This repo uses port 8410")
    assert "another project" in shop.refusal("delete_entities", entityNames=["billing_api"])
    assert billing("delete_entities", entityNames=["billing_api"])["success"]


def test_every_project_adds_to_a_public_entity_but_deleting_needs_confirmation(tools, make_repo):
    billing, shop = tools.at(make_repo("billing")), tools.at(make_repo("shop"))
    billing("create_entities", entities=[entity("public_habits", "Tabs", kind="note")])
    shop("add_observations", observations=[{"entityName": "public_habits", "contents": ["Vim"]}])
    deletions = [{"entityName": "public_habits", "observations": ["Tabs"]}]
    assert "confirm" in shop.refusal("delete_observations", deletions=deletions)
    assert "confirm" in shop.refusal("delete_entities", entityNames=["public_habits"])
    shop("delete_observations", deletions=deletions, confirm=True)
    assert observed(billing, "public_habits") == ["Vim"]
    shop("delete_entities", entityNames=["public_habits"], confirm=True)
    assert billing("read_graph") == EMPTY


def test_a_large_graph_is_cut_in_the_text_and_whole_in_the_structure(tools):
    entities = [entity(f"e{n}", f"note {n} " * 400) for n in range(15)]
    tools("create_entities", entities=entities)
    result = tools.result("read_graph")
    cut = json.loads(text_of(result))
    assert len(text_of(result)) <= MAX_CHARACTERS
    assert cut["truncated"]
    assert cut["entities"] == entities[: len(cut["entities"])]
    assert result["structuredContent"]["entities"] == entities


def test_one_large_call_passes_the_rate_limit_but_a_flood_does_not(tools):
    tools("create_entities", entities=[entity("log", *(f"line {n}" for n in range(301)))])
    assert "split it" in tools.refusal("create_entities", entities=[entity("log", *"x" * 5000)])
    assert "rate limit" in tools.refusal("create_entities", entities=[entity("log", "more")])
    assert names(tools("create_entities", entities=[entity("bare")])) == ["bare"]
