"""Each memory that comes from Markdown makes sense without the file around it."""

import json

import pytest

from mnemo_tui.core.model.limits import MAX_TEXT

STEPS = "1. Bump the version\n2. Tag it:\n   ```sh\n   git tag v1\n   ```\n3. Push the tag"
SNIPPET = (
    '<code-snippet name="Open a gate" lang="php">\n<?php\n\n# one\nGate::open(4);\n</code-snippet>'
)


@pytest.mark.parametrize(
    ("markdown", "texts"),
    [
        ("# Ferry\n## 🚀 2. Future ideas\n- Offline tickets", ["Future ideas: Offline tickets"]),
        ("## 2.1 Gates\n- They open late", ["Gates: They open late"]),
        ("../AGENTS.md", []),
        ("# Future ideas\n- Offline tickets", ["Future ideas: Offline tickets"]),
        ("# 渡轮\n## 待办\n- 离线车票", ["待办: 离线车票"]),
        ("禁用全局变量\n提交之前先跑测试！", ["禁用全局变量", "提交之前先跑测试！"]),
        ("1.\u00a0Never force push", ["Never force push"]),
        ("## Redis\n### Cons\n- One more service", ["Redis > Cons: One more service"]),
        ("# CLAUDE.md\n## Important rules\n- Never force push", ["Never force push"]),
        ("## Tests\n- The tests need Redis", ["The tests need Redis"]),
        ("## Code style\n- Tabs", ["Code style: Tabs"]),
        ("<avoid>\n- Global state\n</avoid>\n- Ask first", ["avoid: Global state", "Ask first"]),
        (f"## Release\n{STEPS}", [f"Release:\n{STEPS}"]),
        (f"To ship it:\n\n{STEPS}", [f"To ship it:\n{STEPS}"]),
        ("## Rules\n1. Keep it small\n2. Ask first", ["Keep it small", "Ask first"]),
        ("1. Never force push\n2. Use tabs", ["Never force push", "Use tabs"]),
        (
            "## Known problems\n1. **Late boats**: old time.\n   - Workaround: reload\n2. No map",
            [
                "Known problems: **Late boats**: old time.\n- Workaround: reload",
                "Known problems: No map",
            ],
        ),
        (
            "* Make sure that:\n  * it builds\n  Running `ci` shows it.",
            ["Make sure that:\n* it builds\nRunning `ci` shows it."],
        ),
        (
            "We have two apps. Both need:\n- a lock file",
            ["We have two apps.", "Both need: a lock file"],
        ),
        ("**Why:**\n\nIt broke twice.", ["**Why:**\nIt broke twice."]),
        ("```\nmake\n```\nThis builds it.", ["```\nmake\n```\nThis builds it."]),
        (f"## Checks\n- Run it all\n\n=== pier ===\n\n{SNIPPET}", ["Checks: Run it all", SNIPPET]),
        ("## Never push to main\n## Git\n- Sign it", ["Never push to main", "Git: Sign it"]),
        ("- Ask first\n\nExample:\n\n## More\n\n* * *", ["Ask first"]),
        ("| Do | How |\n|-|-|\n| count | `ls | wc` |", ["Do: count; How: `ls | wc`"]),
        ("- One rule\n\n<!-- old\n- Two rules\n\n<!-- c -->", ["One rule", "old: Two rules"]),
        ("- Write `<!-- a -->` here <!-- b -->", ["Write `<!-- a -->` here"]),
        ("<https://example.com/runbook>", ["<https://example.com/runbook>"]),
    ],
)
def test_a_memory_keeps_what_gives_it_meaning(bring, stored, markdown, texts):
    assert bring("notes.md", markdown).problems == []
    assert stored("text") == texts


def test_the_subitems_of_a_long_item_start_with_its_name(bring, stored):
    details = "".join(f"  - Detail {n} {'is long ' * 12}\n" for n in range(9))
    bring("a.md", f"- **Gates** open from the pier side.\n{details}")
    first, *rest = stored("text")
    assert first == "**Gates** open from the pier side."
    assert [each[:15] for each in rest] == [f"Gates: Detail {n}" for n in range(9)]


def test_whatever_is_no_memory_is_named(bring):
    markdown = (
        "---\ndescription: Web\n---\n@more.md\n\n<!-- a\nb -->\n\n=== x ===\n\n"
        "## Empty\n## Rules\n- Ask first\n\nSee also:\n"
    )
    report = bring("a.md", markdown)
    assert [each.place for each in report.skipped] == [f"line {n}" for n in (4, 6, 9, 11, 15)]
    assert (report.imported, report.problems, report.unread) == (1, [], ["description"])


def test_a_long_note_is_split_and_each_piece_keeps_its_name_and_type(bring, stored):
    sentences = [f"Gate {n} was checked against the list." for n in range(300)]
    report = bring("a.md", f"---\nname: scanner\ntype: feedback\n---\n{' '.join(sentences)}")
    assert (report.imported, report.problems) == (4, [])
    assert {(each.category, each.tags) for each in stored()} == {("preference", ("scanner",))}
    assert all(each.startswith("scanner: Gate") for each in stored("text"))
    assert " ".join(stored("text")).replace("scanner: ", "") == " ".join(sentences)


@pytest.mark.parametrize("format", ["jsonl", "json", "strings", "csv", "server-memory"])
def test_a_long_record_is_split_whatever_its_format(bring, stored, format):
    lines = [f"I prefer short answer {n}" for n in range(250)] + [f"Gate {n}" for n in range(450)]
    text = "\n".join(lines)
    entity = {"type": "entity", "name": "Pier", "entityType": "place", "observations": [text]}
    name, content, title = {
        "jsonl": ("a.jsonl", [{"text": text}], ""),
        "json": ("a.json", json.dumps([{"title": "Pier", "text": text}]), "Pier: "),
        "strings": ("a.json", json.dumps([text]), ""),
        "csv": ("a.csv", f'title,text\nPier,"{text}"', "Pier: "),
        "server-memory": ("memory.jsonl", [entity], "Pier: "),
    }[format]

    assert bring(name, content).problems == []

    assert all(each.startswith(title) for each in stored("text"))
    assert "\n".join(each.removeprefix(title) for each in stored("text")) == text
    assert len(set(stored("category"))) == 1
    assert bring(name, content).imported == 0


def test_a_secret_costs_the_whole_long_note_and_no_other(bring, stored):
    leaky = "The gate opens late. " * 300 + "ghp_" + "a1B2c3D4e5F6" * 3
    entity = {"type": "entity", "name": "a", "entityType": "b", "observations": [leaky, "Kept"]}
    assert len(bring("memory.jsonl", [entity]).problems) == 1
    assert stored("text") == ["Kept"]


def test_long_code_is_fenced_in_each_piece(bring, stored):
    bring("a.md", "## Schema\n```sql\n" + "".join(f"SELECT {n};\n" for n in range(900)) + "```")
    assert len(stored()) == 3
    for text in stored("text"):
        assert text.startswith("Schema:\n```sql\nSELECT")
        assert text.endswith(";\n```")


def test_text_without_any_break_is_split_too(bring, stored):
    bring("a.md", "渡" * (2 * MAX_TEXT) + "轮")
    assert "".join(stored("text")).endswith("渡轮")
