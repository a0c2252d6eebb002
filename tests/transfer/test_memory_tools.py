"""Moving from engram, claude-mem and mem0, and finding what other tools keep in a project."""

import gzip
import json
import sqlite3
from contextlib import closing
from datetime import UTC, datetime

import pytest

from mnemo_tui.core.errors import InvalidError
from mnemo_tui.services import projects
from mnemo_tui.services.memories import history
from mnemo_tui.services.transfer import discovery, run_import

MARCH = datetime(2026, 3, 1, 9, tzinfo=UTC)
SEEN = {"session_id": "s1", "created_at": "2026-03-01 09:00:00", "deleted_at": None}
ENGRAM = [
    SEEN | {"type": "config", "title": "Cache", "content": "In Redis", "scope": "project"},
    SEEN | {"type": "preference", "title": "Replies", "content": "Short", "scope": "personal"},
    SEEN | {"type": "bugfix", "title": "Old", "content": "Gone", "scope": "", "deleted_at": "x"},
]
SESSIONS = [{"id": "s1", "project": "ferry"}]
CLAUDE_MEM = {
    "project": "ferry/night-boat",
    "type": "bugfix",
    "title": "Late boats",
    "subtitle": "The board lagged",
    "narrative": "The cache outlived the timetable.",
    "facts": '["It lives ten minutes"]',
    "concepts": '["gotcha: one cache, two clocks"]',
    "files_read": '["src/the old board.ts", "a b.ts"]',
    "text": None,
    "created_at_epoch": 1772355600000,
    "created_at": "2026-03-01T09:00:00.000Z",
}
MEM0 = {"id": "m1", "memory": "Is a vegetarian", "user_id": "ada", "categories": ["food"]}


def database(path, **tables):
    path.parent.mkdir(exist_ok=True)
    with closing(sqlite3.connect(path)) as connection, connection:
        for name, rows in tables.items():
            connection.execute(f"CREATE TABLE {name} ({', '.join(rows[0])})")
            marks = ", ".join(f":{each}" for each in rows[0])
            connection.executemany(f"INSERT INTO {name} VALUES ({marks})", rows)
    return path


@pytest.mark.parametrize("form", ["export", "chunk", "database"])
def test_engram_keeps_titles_projects_and_dates(mnemo, home, write, stored, form):
    prompts = [{"content": "Please fix the board"}]
    export = json.dumps({"sessions": SESSIONS, "observations": ENGRAM, "prompts": prompts})
    tables = {"sessions": SESSIONS, "observations": ENGRAM, "user_prompts": prompts}
    path = {
        "export": write("engram-export.json", export),
        "chunk": write("chunks/a.jsonl.gz", gzip.compress(export.encode())).parent,
        "database": database(home / "engram.db", **tables),
    }[form]

    report = run_import.run(mnemo, path)

    assert (report.format, report.problems, len(report.skipped)) == ("engram", [], 3)
    assert [(each.text, each.scope, each.created_at) for each in stored()] == [
        ("Cache: In Redis", "ferry", MARCH),
        ("Replies: Short", "global", MARCH),
    ]
    assert run_import.run(mnemo, path).imported == 0


def test_a_project_that_engram_lowered_is_found(mnemo, write, stored, make_repo):
    export = write("a.json", json.dumps({"sessions": SESSIONS, "observations": ENGRAM[:1]}))
    run_import.run(mnemo.at(make_repo("Ferry")), export)
    assert stored("scope") == ["Ferry"]


def test_a_project_that_engram_lowered_is_found_later(mnemo, bring, make_repo):
    bring("a.json", json.dumps({"sessions": SESSIONS, "observations": ENGRAM[:1]}))
    assert projects.current(mnemo.at(make_repo("Ferry"))) == "ferry"


def test_the_pieces_of_a_long_observation_are_imported_once(bring, stored):
    long = ENGRAM[0] | {"sync_id": "obs-1", "content": "".join(f"Line {n}\n" for n in range(900))}
    for _ in range(2):
        bring("a.json", json.dumps({"sessions": [], "observations": [long]}))
    assert [each[:11] for each in stored("text")] == ["Cache: Line"] * 3


@pytest.mark.parametrize("form", ["export", "array", "database"])
def test_claude_mem_keeps_the_whole_observation(mnemo, home, write, stored, form):
    rows = [CLAUDE_MEM, CLAUDE_MEM | {"type": "sensitive", "title": "Plans"}]
    export = {"query": "boats that ran late", "observations": rows, "sessions": [], "summaries": []}
    path = {
        "export": write("a.json", json.dumps(export)),
        "array": write("b.json", json.dumps(rows)),
        "database": database(home / "claude-mem.db", observations=rows, sdk_sessions=SESSIONS),
    }[form]

    report = run_import.run(mnemo, path)

    first, second = stored()
    assert (report.format, report.problems) == ("claude-mem", [])
    assert first.text == (
        "Late boats: The board lagged\nThe cache outlived the timetable.\n- It lives ten minutes"
    )
    assert (first.scope, first.category, first.created_at) == ("ferry", "case", MARCH)
    assert (first.tags, second.privacy) == (("bugfix", "gotcha"), "private")


@pytest.mark.parametrize(("title", "start"), [("The cache out...", ""), ("Boats", "Boats: ")])
def test_what_was_saved_by_hand_in_claude_mem_is_said_once(bring, stored, title, start):
    row = CLAUDE_MEM | {"title": title, "subtitle": "Manual memory", "facts": "[]"}
    bring("a.json", json.dumps([row]))
    assert stored("text") == [start + "The cache outlived the timetable."]


@pytest.mark.parametrize("wrap", [list, lambda items: {"count": 2, "results": items}])
def test_mem0_keeps_projects_categories_and_dates(bring, stored, wrap):
    dated = {
        "id": "m2",
        "memory": "Port 81",
        "app_id": "ferry",
        "metadata": {"category": "ops"},
        "created_at": "2026-03-01T02:00-07",
    }
    report = bring("a.json", json.dumps(wrap([MEM0, dated])))
    assert (report.format, report.problems) == ("mem0", [])
    assert (stored("scope"), stored("tags")) == (["global", "ferry"], [("food",), ("ops",)])
    assert stored("created_at")[1] == MARCH


def test_an_import_that_was_undone_says_why_it_does_not_return(mnemo, bring):
    bring("a.json", json.dumps([MEM0]))
    history.undo(mnemo)
    assert "archived" in bring("a.json", json.dumps([MEM0])).skipped[0].cause


def test_mem0s_graph_becomes_relations(bring):
    relations = [{"source": "ada", "relationship": "likes", "target": "tea"}]
    report = bring("a.json", json.dumps({"results": [MEM0], "relations": relations}))
    assert report.others == {"entity": 2, "relation": 1}


def test_mem0s_markdown_export(bring, stored):
    block = (
        "---\nid: {0}\ncreated_at: 2026-03-01T09:00Z\nconfidence:\ncategories: a, b\n---\n{0}\n\n"
    )
    bring("mem0-export-ferry-2026-03-02.md", block.format("One") + block.format("Two"))
    assert [(each.text, each.scope, each.tags) for each in stored()] == [
        ("One", "ferry", ("a", "b")),
        ("Two", "ferry", ("a", "b")),
    ]


def test_mem0s_history_gives_the_last_version_of_what_was_not_deleted(mnemo, home, stored):
    steps = [
        ("a", "Tea", "ADD"),
        ("b", "Jam", "ADD"),
        ("a", "Coffee", "UPDATE"),
        ("b", "", "DELETE"),
    ]
    rows = [dict(zip(("memory_id", "new_memory", "event"), each, strict=True)) for each in steps]
    database(home / ".mem0/history.db", history=rows)
    [found] = discovery.discover(mnemo)
    assert run_import.run(mnemo, found.path).format == found.format == "mem0"
    assert stored("text") == ["Coffee"]


@pytest.mark.parametrize("format", ["engram", "claude-mem", "mem0"])
@pytest.mark.parametrize("content", ['{"other": 1}', '{"observations": [', "Plain words"])
def test_another_file_is_refused_by_cause(bring, format, content):
    with pytest.raises(InvalidError, match=r"no observations|not valid JSON|expected"):
        bring("a.txt", content, format=format)


def test_a_folder_of_rules_is_offered_once(mnemo, write, make_repo):
    root = make_repo("ferry")
    for name in (".cursor/rules/a.mdc", ".cursor/rules/web/b.mdc", ".claude/rules/c.md"):
        write(root / name, "- Ask first")
    found = {each.path for each in discovery.discover(mnemo.at(root))}
    assert found == {root / ".cursor/rules", root / ".claude/rules"}


def test_the_notes_of_cline_serena_and_copilot_are_found(mnemo, write, stored, make_repo):
    here = mnemo.at(root := make_repo("ferry"))
    for name in ("memory-bank/a.md", ".serena/memories/b.md", ".github/copilot-instructions.md"):
        write(root / name, f"## Code style\n- Prefer what {name} says")
    for found in discovery.discover(here):
        run_import.run(here, found.path, format=found.format)
    assert stored("scope") == ["ferry"] * 3
