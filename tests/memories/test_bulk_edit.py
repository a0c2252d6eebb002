"""Editing memories as one TOML document."""

import re
import shlex
import sys
import tempfile
from pathlib import Path

import pytest

from mnemo_tui.core.errors import MnemoError, StaleError
from mnemo_tui.core.model.choices import Category, Status
from mnemo_tui.core.model.selection import Selection
from mnemo_tui.services.memories import bulk_edit, editing, history, queries

SECRET = "ghp_" + "a1B2c3D4e5" * 3 + "F6g7H8"


@pytest.fixture
def draft(mnemo, add, tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    add("Use pnpm", category=Category.WORKFLOW)
    add('Say "你好"\r\n\tin C:\\temp """ \x1b ', category=Category.WORKFLOW, tags=("a b",))
    add("Squash merges", category=Category.WORKFLOW)
    add("I live in Oslo", category=Category.IDENTITY)
    return bulk_edit.begin(mnemo, Selection(categories=(Category.WORKFLOW,)))


def retype(draft, pattern, new):
    text, count = re.subn(pattern, new, draft.path.read_text("utf-8"), count=1, flags=re.S)
    assert count
    draft.path.write_text(text, "utf-8")


def save(mnemo, draft):
    bulk_edit.apply(mnemo, draft, bulk_edit.plan(mnemo, draft))


def texts(mnemo):
    return {each.id: each.text for each in queries.find(mnemo, Selection())}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_an_untouched_document_changes_nothing(mnemo, draft, encoding):
    draft.path.write_text(draft.path.read_text("utf-8"), encoding, newline="\r\n")
    assert not bulk_edit.plan(mnemo, draft)


def test_an_emptied_file_cancels(mnemo, draft):
    draft.path.write_text("\n")
    assert not bulk_edit.plan(mnemo, draft)


def test_changing_adding_and_deleting_are_one_step(mnemo, draft):
    before = texts(mnemo)
    retype(draft, "Use pnpm", "Use bun")
    retype(draft, r"id = 3\n.*", 'text = "Deploy on Tuesdays"\n')
    save(mnemo, draft)
    assert texts(mnemo) == {1: "Use bun", 2: before[2], 4: before[4], 5: "Deploy on Tuesdays"}
    assert queries.get(mnemo, 3).status is Status.ARCHIVED
    assert queries.get(mnemo, 5).category is Category.WORKFLOW
    assert not draft.path.exists()
    history.undo(mnemo)
    assert texts(mnemo) == before


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("Squash merges", f"The token is {SECRET}", "memory 3: .*secret"),
        ("Squash merges", "", "memory 3: the text is missing"),
        ("id = 3", "id = 1", "comes twice"),
        ("id = 3", "id = 4", "was not opened"),
        ("id = 3", "id = true", "must stay the number"),
        ("pinned", "pined", "'pined' is no key"),
        ('"workflow"', '"work"', "memory 1: .*use one of"),
        ("= 0.5", "= 7", "between 0 and 1"),
        (r"\n\[\[memory\]\]", "\n", r"must begin with a line \[\[memory"),
    ],
)
def test_a_fault_is_named(mnemo, draft, old, new, cause):
    retype(draft, old, new)
    with pytest.raises(MnemoError, match=cause) as caught:
        bulk_edit.plan(mnemo, draft)
    assert SECRET not in str(caught.value)


def test_the_note_points_at_the_line_of_a_syntax_error(mnemo, draft):
    retype(draft, '"Squash merges"', '"Squash')
    for _ in range(2):
        with pytest.raises(MnemoError) as caught:
            bulk_edit.plan(mnemo, draft)
        draft.explain(str(caught.value))
        lines = draft.path.read_text("utf-8").split("\n")
        assert lines[int(re.search(r"at line (\d+)", lines[0])[1]) - 1] == 'text = "Squash'


def test_another_writers_change_is_overwritten_only_once_it_was_seen(mnemo, draft):
    retype(draft, "Use pnpm", "Use bun")
    plan = bulk_edit.plan(mnemo, draft)
    editing.edit(mnemo, 1, text="Use yarn", pinned=True)
    editing.edit(mnemo, 3, text="Rebase merges")
    with pytest.raises(StaleError, match="memory 1 is now: Use yarn") as caught:
        bulk_edit.apply(mnemo, draft, plan)
    draft.explain(str(caught.value))
    with pytest.raises(StaleError):
        save(mnemo, draft)
    retype(draft, r"(#! [^\n]*\n)+", "")
    save(mnemo, draft)
    assert (texts(mnemo)[1], texts(mnemo)[3]) == ("Use bun", "Rebase merges")
    assert queries.get(mnemo, 1).pinned


def test_a_memory_reworded_meanwhile_is_not_archived_unseen(mnemo, draft):
    retype(draft, r"\[\[memory\]\]\nid = 3.*", "")
    editing.edit(mnemo, 3, text="Rebase merges")
    with pytest.raises(StaleError, match="Rebase merges"):
        save(mnemo, draft)


@pytest.fixture
def editor(write, tmp_path):
    def environment(expression):
        code = "import sys, pathlib\nfile = pathlib.Path(sys.argv[1])\ntext = file.read_text()\n"
        code += f"file.write_text({expression})"
        command = shlex.join([sys.executable, str(write("editor.py", code))])
        return {"EDITOR": command, "TMPDIR": str(tmp_path)}

    return environment


def test_the_command_reopens_a_broken_draft(cli, mnemo, add, editor):
    add("Use pnpm")
    mending = """text.replace('bun', 'bun"') if 'TOML' in text else text.replace('pnpm"', 'bun')"""
    result = cli("bulk-edit", stdin="y\n", env=editor(mending))
    assert "- Use pnpm\n  + Use bun" in result.stdout
    assert texts(mnemo) == {1: "Use bun"}


@pytest.mark.parametrize("change", ["text.replace('pnpm', 'bun')", "text + 'bun = ['"])
def test_a_draft_that_is_not_saved_is_kept(cli, mnemo, add, editor, change):
    add("Use pnpm")
    result = cli("bulk-edit", stdin="n\n", env=editor(change), code=1)
    assert "bun" in Path(re.search("draft is in (.*)", result.stderr)[1]).read_text("utf-8")
    assert texts(mnemo) == {1: "Use pnpm"}
