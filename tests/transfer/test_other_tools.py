import json
import os
import re
import sqlite3
import time
from contextlib import closing
from datetime import UTC, datetime

import pytest

from mnemo_tui.core.errors import InvalidError
from mnemo_tui.core.model.graph import Relation
from mnemo_tui.services.memories import editing
from mnemo_tui.services.transfer import discovery, run_import
from mnemo_tui.store import graph

# The first release's columns, in another order.
FACTS = """
PRAGMA journal_mode = WAL;
CREATE TABLE facts (
    content, fact_id INTEGER PRIMARY KEY, tags, category, trust_score, helpful_count, created_at
);
CREATE TABLE entities (entity_id INTEGER PRIMARY KEY, name, entity_type);
CREATE TABLE fact_entities (fact_id, entity_id);
INSERT INTO facts VALUES
    ('Ada owns billing', 1, 'people,money', 'project', 0.60000000000001, 2, '2026-01-05 09:00:00'),
    ('先跑测试再发布', 4, '测试,ci,先跑,跑测,测试,发布', 'workflow', 0.2, 0, '2026-01-05 09:00:00'),
    ('', 5, '', 'general', 0.5, 0, '2026-01-05 09:00:00'),
    ('测试要快', 6, '测试,测试,试要,要快', 'general', 0.5, 0, '2026-01-05 09:00:00');
INSERT INTO entities VALUES (1, 'Ada', 'person'), (2, 'Billing', 'topic');
INSERT INTO fact_entities VALUES (1, 1), (1, 2);
"""
GRAPH = [
    {"type": "entity", "name": "ada", "entityType": "profile", "observations": ["[2026-05-11] A"]},
    {
        "type": "entity",
        "name": "组",
        "entityType": "team",
        "observations": ["B\n", "[2026-05-11] A"],
    },
    {"type": "relation", "from": "ada", "to": "absent", "relationType": "knows"},
]


@pytest.fixture
def facts(home):
    """Still open, so that every row is only in the write-ahead log."""
    path = home / ".mnemo" / "facts.db"
    path.parent.mkdir()
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript(FACTS)
        yield path


def test_facts_keep_their_trust_own_tags_and_entities(mnemo, facts, stored):
    report = run_import.run(mnemo, facts)
    assert (report.format, report.problems) == ("npm-mnemo", [])
    assert [each.place for each in report.skipped] == ["fact 5"]
    assert stored("id") == [1, 4, 6]
    assert stored("tags") == [("people", "money"), ("测试", "ci"), ("测试",)]
    assert stored("trust") == [0.6, 0.2, 0.5]
    assert (stored("helpful_count")[0], stored("category")[0]) == (2, "project")
    assert graph.observations(mnemo.db) == {"Ada": [1], "Billing": [1]}
    assert run_import.run(mnemo, facts).imported == 0


def test_a_later_release_also_has_summaries(mnemo, facts, stored):
    with closing(sqlite3.connect(facts)) as connection:
        connection.executescript(
            "ALTER TABLE facts ADD summary; UPDATE facts SET summary = 'Ada' WHERE fact_id = 1"
        )
    run_import.run(mnemo, facts)
    assert stored("summary") == ["Ada", None, None]


def test_the_source_database_is_left_as_it_was(mnemo, facts):
    def snapshot():
        return {path: path.read_bytes() for path in facts.parent.iterdir()}

    before = snapshot()
    run_import.run(mnemo, facts)
    assert snapshot() == before


@pytest.mark.skipif(not hasattr(time, "tzset"), reason="the zone cannot be changed here")
def test_facts_are_dated_in_local_time(mnemo, facts, stored, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setenv("TZ", "CST-8")
        time.tzset()
        run_import.run(mnemo, facts)
    time.tzset()
    assert stored("created_at")[0] == datetime(2026, 1, 5, 1, tzinfo=UTC)


def test_other_databases_are_refused_by_cause(mnemo, bring, add):
    with pytest.raises(InvalidError, match="damaged"):
        bring("facts.db", b"SQLite format 3\0" + os.urandom(5000))
    add("Anything")
    mnemo.db.copy_to(mnemo.cwd / "backup.db")
    with pytest.raises(InvalidError, match="backup restore"):
        run_import.run(mnemo, mnemo.cwd / "backup.db")


@pytest.mark.parametrize(
    "content",
    [
        GRAPH,
        json.dumps(GRAPH),
        json.dumps({"entities": GRAPH[:2], "relations": GRAPH[2:]}, indent=2),
    ],
)
def test_server_memory_keeps_the_graph_and_shares_a_repeated_text(mnemo, bring, stored, content):
    report = bring("memory.json", content)
    assert (report.format, report.others) == ("server-memory", {"entity": 2, "relation": 1})
    assert stored("text") == ["[2026-05-11] A", "B\n"]
    assert stored("verified_at") == [datetime(2026, 5, 11, tzinfo=UTC), None]
    assert graph.observations(mnemo.db) == {"ada": [1], "组": [2, 1]}
    assert graph.relations(mnemo.db) == [Relation("ada", "absent", "knows", "global")]
    again = bring("memory.json", content)
    assert (again.imported, again.others) == (0, {})


def test_a_deleted_entity_returns_with_its_observations(mnemo, bring):
    bring("memory.jsonl", GRAPH[:1])
    editing.archive(mnemo, [1])
    with mnemo.db.write():
        graph.archive_entity(mnemo.db, "ada", ("global",))
    bring("memory.jsonl", GRAPH[:1])
    assert [(each.name, each.archived) for each in graph.entities_of(mnemo.db, 2)] == [
        ("ada", False)
    ]


def test_a_bad_observation_costs_only_itself(bring, stored):
    entity = {"type": "entity", "name": "a", "entityType": "b"}
    report = bring("memory.jsonl", [entity, entity | {"observations": [5, "", "kept"]}, {"x": 1}])
    assert [each.place for each in report.problems] == ["line 2", "line 3"]
    assert stored("text") == ["kept"]


def test_recallnest_lines(bring, stored):
    common = {"importance": 0.8, "timestamp": 1767225600000}
    lines = [
        {
            "id": "a",
            "text": "Uses bun",
            "category": "preferences",
            "scope": "project:web",
            **common,
        },
        {"id": "b", "text": "Chose NATS", "category": "decision", "scope": "cc:1234abcd", **common},
    ]
    assert bring("export.jsonl", lines).format == "recallnest"
    assert [(each.category, each.scope, each.session) for each in stored()] == [
        ("preference", "web", None),
        ("event", "global", "cc:1234abcd"),
    ]
    assert stored("created_at")[0] == datetime(2026, 1, 1, tzinfo=UTC)
    assert stored("importance") == [0.8, 0.8]


@pytest.mark.parametrize("encode", [json.dumps, dict])
def test_recallnest_search_export_keeps_privacy(bring, stored, encode):
    metadata = encode({"tags": ["health"], "privacyTier": "private"})
    result = {"id": "a", "scope": "global", "text": "Has asthma", "metadata": metadata}
    bring("export.json", json.dumps({"type": "memory-export", "results": [result]}, indent=2))
    assert (stored("tags"), stored("privacy")) == ([("health",)], ["private"])


def test_claude_auto_memory_goes_to_the_project_it_was_about(mnemo, write, stored, make_repo):
    slug = re.sub("[^A-Za-z0-9]", "-", str(make_repo("my-api.v2")))
    folder = f".claude/projects/{slug}/memory"
    write(f"{folder}/MEMORY.md", "- [Role](role.md) — who the user is\n- Staging is on port 81\n")
    write(
        f"{folder}/role.md", "---\nname: role\nmetadata:\n  type: user\n---\n\nA data engineer.\n"
    )
    write(
        f"{folder}/tests.md",
        "---\nname: tests\ndescription: Why: it broke\ntype: feedback\nmodified: 2026-03-04\n---\n"
        "No mocks.\n\n**Why:** see [[role]]\n",
    )
    [found] = discovery.discover(mnemo)

    assert run_import.run(mnemo, found.path).format == found.format == "claude-memory"

    assert [(each.text, each.scope) for each in stored()] == [
        ("Staging is on port 81", "my-api.v2"),
        ("A data engineer.", "global"),
        ("No mocks.\n\n**Why:** see [[role]]", "my-api.v2"),
    ]
    assert stored("category")[1:] == ["identity", "preference"]
    assert stored("created_at")[2] == datetime(2026, 3, 4, tzinfo=UTC)


def test_auto_memory_of_a_project_that_is_gone_stays_out_of_global(bring, stored):
    bring(".claude/projects/-gone-shop/memory/a.md", "---\ntype: project\n---\nPort 81")
    assert stored("scope") == ["gone-shop"]


def test_discovery_lists_what_other_tools_left(mnemo, facts, write):
    write(".npm/_npx/1f/node_modules/@modelcontextprotocol/server-memory/dist/memory.jsonl", GRAPH)
    write(".codex/sessions/2026/01/02/rollout-1.jsonl", "")
    write(".claude/CLAUDE.md", "<!-- mnemo:begin -->\n- Ours\n<!-- mnemo:end -->\n")
    rules = write(".gemini/GEMINI.md", "- Typed by hand")
    (rules.parent.parent / ".codex" / "AGENTS.md").symlink_to(rules)
    formats = [each.format for each in discovery.discover(mnemo)]
    assert formats == ["npm-mnemo", "server-memory", "md", "codex"]


def test_row_numbers_are_not_taken_for_recallnest_ids(bring, stored):
    for text in ("From one file", "From another"):
        bring("a.jsonl", [{"id": 1, "text": text, "scope": "global", "timestamp": "2026-01-02"}])
    assert stored("text") == ["From one file", "From another"]
