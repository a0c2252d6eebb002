"""A block shows neither what is outdated nor what its file says anyway."""

import pytest

from mnemo_tui.core.filesync.link import FileState
from mnemo_tui.core.model.choices import Privacy
from mnemo_tui.core.model.selection import Selection
from mnemo_tui.services.memories import editing, history, queries
from mnemo_tui.services.transfer import run_import
from tests.filesync.support import RULES, active

IN_SYNC = "The upload retry loop is in src/sync.rs"


@pytest.fixture
def anchored(file):
    file.git("branch", "early")
    (file.path.parent / "src").mkdir()
    (file.path.parent / "src/sync.rs").write_text("fn retry() {}\n")
    file.git("add", ".")
    file.change(f"- {RULES[0]}\n", f"- {IN_SYNC}\n- {RULES[0]}\n")
    file.sync()
    file.commit()
    return file


def move_it(file):
    file.git("mv", "src/sync.rs", "src/upload.rs")
    file.git("commit", "--message", "Rename")


def test_a_pull_takes_an_outdated_bullet_out_and_changes_no_memory(mnemo, anchored, teammate):
    move_it(teammate)
    anchored.git("pull", "origin", "main")
    before = history.activity(mnemo)
    assert "outdated" in anchored.sync().notes[0]
    assert IN_SYNC not in anchored.bullets
    assert anchored.sync().exported == 0
    assert history.activity(mnemo) == before


def test_the_brief_warns_of_an_outdated_bullet_that_the_file_still_holds(anchored, hook):
    move_it(anchored)
    brief = hook("SessionStart", "claude", cwd=str(anchored.path.parent))
    assert f"outdated: src/sync.rs moved to src/upload.rs] {IN_SYNC}" in brief
    assert RULES[0] not in brief


def test_a_bullet_returns_to_its_place_with_what_it_names(anchored):
    (anchored.path.parent / "src/sync.rs").unlink()
    anchored.sync()
    assert IN_SYNC not in anchored.bullets
    anchored.git("restore", "src")
    assert anchored.sync().state is FileState.SYNCED
    assert anchored.is_clean


def test_a_branch_that_never_had_the_path_keeps_the_bullet(anchored):
    anchored.git("switch", "early")
    anchored.git("checkout", "main", "--", "CLAUDE.md")
    anchored.commit()
    assert anchored.sync().state is FileState.SYNCED
    assert anchored.is_clean


@pytest.mark.parametrize(
    "line", ["- {}", "1. {}.", "Note this. {}. And that.", "* First\n  - {}\n* Last"]
)
def test_a_block_does_not_repeat_the_users_own_lines(mnemo, linked, remember, line):
    for text in ("Staging listens on port 8410", "Staging listens on port 8411", "Use pnpm"):
        remember(text)
    linked.sync()
    own = line.format("Staging listens on\n    port 8410")
    linked.change("# My rules\n", f"# My rules\n\n{own}\n\nNever Use pnpm\n")
    assert linked.sync().left_out == 0
    assert sorted(linked.bullets) == ["Staging listens on port 8411", "Use pnpm"]
    assert len(active(mnemo)) == 3
    linked.change(own, "")
    linked.sync()
    assert len(linked.bullets) == 3


def test_a_block_does_not_repeat_what_was_imported_from_its_file(mnemo, file):
    file.write("# Testing\n\n## Runner\n\n- Command: cargo nextest run\n\n" + file.text)
    file.sync()
    run_import.run(mnemo.at(file.path.parent), file.path)
    [imported] = [each for each in queries.find(mnemo, Selection()) if "nextest" in each.text]
    editing.edit(mnemo, imported.id, privacy=Privacy.SHARED, scope="api")
    file.sync()
    assert sorted(file.bullets) == sorted(RULES)
