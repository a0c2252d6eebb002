"""Whatever a file holds is imported, or named in the report."""

import json

import pytest

from mnemo_tui.services.transfer import run_import

ENTITY = {"type": "entity", "name": "ada", "entityType": "person", "observations": ["Likes tea"]}


@pytest.mark.parametrize(
    ("name", "content", "texts"),
    [
        ("a.json", '{"memories": ["One"], "facts": [{"text": "Two"}]}', ["One", "Two"]),
        ("a.json", '{"text": "One", "notes": ["Two"]}', ["One", "Two"]),
        ("a.json", '[{"text": "One", "content": "Two", "note": "One"}]', ["One\nTwo"]),
        ("a.jsonl", '{"text": "One", "content": "Two"}', ["One\nTwo"]),
        ("a.csv", "text,note\nOne,Two\nThree,", ["One\nTwo", "Three"]),
        ("a.json", '[{"title": "Cache", "content": "In Redis"}]', ["Cache: In Redis"]),
    ],
)
def test_every_text_is_imported(bring, stored, name, content, texts):
    assert bring(name, content).problems == []
    assert stored("text") == texts


@pytest.mark.parametrize(
    ("name", "content", "left"),
    [
        ("a.json", '{"memories": ["One"], "rules": ["Tabs"]}', "rules"),
        ("a.json", '{"memories": ["One"], "facts": {"a": "It is old"}}', "facts"),
        ("a.json", '{"memories": ["One"], "memories": ["Two"]}', "memories (2)"),
        ("a.jsonl", '{"text": "One", "Text": "And two more"}', "Text (2)"),
        ("a.jsonl", '{"text": "One", "why": {"a": ["因为出过两次事"]}}', "why"),
        ("a.csv", "text,text\nOne,And two more", "text (2)"),
        ("a.csv", "text,,tags\nOne,And two more,a", "column 2"),
        ("a.jsonl", json.dumps(ENTITY | {"bio": "Wrote the first program"}), "bio"),
        ("a.json", json.dumps({"entities": [ENTITY], "relations": [], "notes": ["A"]}), "notes"),
    ],
)
def test_words_that_are_left_behind_are_a_problem(bring, name, content, left):
    report = bring(name, content)
    [problem] = report.problems
    assert (report.imported, repr(left) in problem.cause) == (1, True)


def test_identifiers_and_numbers_are_listed_once(bring):
    items = [{"text": f"Fact {n}", "row": n, "source": "chat-7", "empty": ""} for n in range(3)]
    report = bring("a.json", json.dumps({"version": 2, "memories": items}))
    assert (report.problems, report.unread) == ([], ["row", "source", "version"])


def test_a_title_above_a_table_and_other_files_of_a_folder_are_named(mnemo, write):
    write("notes/a.csv", "My rules\ntext,tags\nOne,a")
    report = run_import.run(mnemo, write("notes/b.txt", "Two").parent)
    assert [each.place for each in report.skipped] == ["a.csv, line 1", "b.txt"]
