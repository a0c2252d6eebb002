from pathlib import Path

from mnemo_tui.core.model.choices import Privacy, Status
from mnemo_tui.services.memories import queries


def test_the_checkup_of_a_sound_store_is_ok(tools, add):
    add("The queue is NATS")
    checkup = tools("data_checkup")
    assert checkup["ok"]
    assert {"database", "index", "model"} <= {each["name"] for each in checkup["checks"]}


def test_dream_can_be_tried_first(tools, add):
    add("The queue is NATS"), add("The queue is NATS.")
    assert tools("dream", dryRun=True)["counts"]["consolidate"] == 1
    assert tools("memory_stats")["total"] == 2
    tools("dream")
    assert tools("memory_stats")["total"] == 1


def test_a_memory_is_pinned_and_unpinned(tools, add, mnemo):
    memory = add("The queue is NATS")
    tools("pin_memory", memory_id=memory.id)
    assert queries.get(mnemo, memory.id).pinned
    tools("pin_memory", memory_id=memory.id, pinned=False)
    assert not queries.get(mnemo, memory.id).pinned


def test_explaining_shows_signals_and_history_and_counts_no_use(tools, add, mnemo):
    memory = add("The queue is NATS")
    explained = tools("explain_memory", query="queue", memory_id=memory.id)
    assert explained["results"][0]["signals"]
    assert [each["author"] for each in explained["history"]] == ["user"]
    assert queries.get(mnemo, memory.id).access_count == 0
    assert "query" in tools.refusal("explain_memory")


def test_calibration_writes_only_after_confirmation(tools, make_repo):
    repo = make_repo("billing")
    (repo / "package.json").write_text('{"name": "billing", "version": "2.4.0"}')
    billing = tools.at(repo)
    assert "2.4.0" in str(billing("calibrate_memory"))
    assert billing("memory_stats")["by_status"] == {}
    assert billing("calibrate_memory", confirm=True)["applied"]
    assert billing("search_memory", query="version")["results"]


def test_what_is_captured_waits_for_review(tools, mnemo):
    (proposed,) = tools("auto_capture", text="From now on, always use pnpm.")["captured"]
    assert queries.get(mnemo, proposed["id"]).status is Status.PENDING_REVIEW


def test_a_workflow_that_keeps_being_corrected_is_suggested_in_search(tools):
    for _ in range(3):
        tools("workflow_observe", workflowId="release", summary="No changelog", outcome="corrected")
    assert "No changelog" in str(tools("search_memory", query="release")["suggestions"])


def test_the_exported_graph_leaves_out_private_memories(tools, add):
    add("The queue is NATS")
    add("Sees a therapist on Fridays", privacy=Privacy.PRIVATE)
    page = Path(tools("export_graph")["path"]).read_text(encoding="utf-8")
    assert "The queue is NATS" in page
    assert "therapist" not in page
