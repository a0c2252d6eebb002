import os
import subprocess

import pytest

from mnemo_tui.core.filesync.link import FileState
from mnemo_tui.files.git.moves import TrackedFile
from mnemo_tui.services import filesync
from mnemo_tui.services.memories import history, queries
from tests.filesync.support import RULES, CommittedFile, LinkedFile, active
from tests.support import git

NEW, REWORDED = "Logs go to standard error", "Use pnpm for all JavaScript packages"


def test_a_branch_switch_deletes_nothing_and_leaves_the_work_tree_clean(mnemo, file, share):
    file.git("branch", "old")
    share(NEW)
    file.change(RULES[0], REWORDED)
    file.sync()
    file.commit()
    before = active(mnemo)
    for branch, state in [("old", FileState.BEHIND), ("main", FileState.SYNCED)] * 2:
        file.git("switch", branch)
        assert (file.sync().state, file.sync().state) == (state, state)
        assert file.is_clean
        assert active(mnemo) == before


def test_a_branch_without_the_file_holds_it(mnemo, file):
    file.git("checkout", "HEAD~1")
    assert file.sync().state is FileState.HELD
    assert file.is_clean
    file.git("switch", "main")
    assert file.sync().state is FileState.SYNCED
    assert active(mnemo) == sorted(RULES)


def test_someone_elses_branch_brings_nothing_in_until_it_is_merged(mnemo, file, teammate):
    teammate.type(NEW)
    teammate.remove(*RULES[:3])
    teammate.commit()
    file.git("fetch", "origin", "main:theirs")
    file.git("switch", "theirs")
    assert "stayed out of the store" in file.sync().notes[0]
    assert file.is_clean
    assert active(mnemo) == sorted(RULES)
    file.git("switch", "main")
    file.git("merge", "theirs")
    assert file.sync().state is FileState.HELD
    filesync.release(mnemo, file.path)
    assert active(mnemo) == sorted([NEW, RULES[3]])


def test_an_edit_made_after_an_unseen_switch_still_counts(mnemo, file, share):
    file.git("branch", "old")
    share(NEW)
    file.sync()
    file.commit()
    file.git("switch", "old")
    file.remove(RULES[1])
    file.sync()
    assert active(mnemo) == sorted({NEW, *RULES} - {RULES[1]})


def test_an_edit_carried_onto_a_new_branch_still_counts(mnemo, file):
    file.change(RULES[0], REWORDED)
    file.commit()
    file.git("switch", "--create", "feature")
    file.sync()
    assert queries.get(mnemo, 1).text == REWORDED


@pytest.mark.parametrize("command", ["stash", "restore .", "reset --hard", "checkout HEAD -- ."])
def test_a_stash_or_restore_is_not_an_edit(mnemo, file, share, command):
    share(NEW)
    file.change(RULES[0], REWORDED)
    file.sync()
    before = active(mnemo)
    file.git(*command.split())
    assert file.sync().state is FileState.BEHIND
    assert file.is_clean
    assert active(mnemo) == before
    filesync.release(mnemo, file.path)
    assert sorted(file.bullets) == before


@pytest.mark.parametrize("command", ["reset --hard HEAD~1", "checkout HEAD~1 -- ."])
def test_going_back_to_an_older_commit_is_not_an_edit(mnemo, file, share, command):
    share(NEW)
    file.sync()
    file.commit()
    file.git(*command.split())
    assert file.sync().state is FileState.BEHIND
    assert NEW in active(mnemo)


def test_a_popped_stash_changes_nothing(mnemo, file, share):
    share(NEW)
    file.sync()
    stashed = file.text
    for command in ("push", "pop"):
        file.git("stash", command)
        report = file.sync()
    assert (report.state, file.text) == (FileState.SYNCED, stashed)
    assert active(mnemo) == sorted([NEW, *RULES])


def test_a_file_that_is_behind_catches_up_when_the_store_changes(mnemo, file, share):
    share(NEW)
    file.sync()
    file.git("stash")
    file.sync()
    share("Errors carry a request id")
    file.sync()
    assert sorted(file.bullets) == active(mnemo)
    assert NEW in file.bullets


@pytest.mark.parametrize("stage", [False, True])
def test_removing_by_hand_is_an_edit_even_if_git_sees_no_change(mnemo, file, share, stage):
    committed = file.text
    share(NEW)
    file.sync()
    file.write(committed)
    if stage:
        file.remove(RULES[0])
        file.git("add", ".")
    file.sync()
    assert active(mnemo) == sorted(RULES[stage:])


def test_a_pull_on_the_same_branch_is_an_ordinary_edit(mnemo, file, teammate):
    teammate.change(RULES[0], REWORDED)
    teammate.remove(RULES[1])
    teammate.type(NEW)
    teammate.commit()
    file.git("pull", "origin", "main")
    file.sync()
    assert active(mnemo) == sorted([REWORDED, NEW, *RULES[2:]])
    assert queries.get(mnemo, 1).text == REWORDED
    assert file.is_clean


def test_a_stash_before_a_pull_deletes_nothing(mnemo, file, teammate, share):
    teammate.remove(RULES[1])
    teammate.commit()
    share(NEW)
    file.sync()
    file.git("stash")
    file.git("pull", "origin", "main")
    file.sync()
    assert active(mnemo) == sorted({NEW, *RULES} - {RULES[1]})


def test_a_reverted_commit_is_an_edit(mnemo, file, share):
    share(NEW)
    file.sync()
    file.commit()
    file.git("revert", "--no-edit", "HEAD")
    file.sync()
    assert active(mnemo) == sorted(RULES)


@pytest.mark.parametrize("operation", ["merge", "rebase"])
def test_a_merge_or_rebase_is_waited_out(mnemo, file, teammate, share, operation):
    for side, text in ((teammate, "Theirs was typed"), (file, "Ours was written")):
        side.type(text)
        side.commit()
    file.git("fetch", "origin")
    with pytest.raises(subprocess.CalledProcessError):
        file.git(operation, "origin/main")
    unsettled = file.text
    share(NEW)
    assert (file.sync().state, file.text) == (FileState.WAITING, unsettled)
    file.git(operation, "--abort")
    file.sync()
    assert sorted(file.bullets) == active(mnemo) == sorted(["Ours was written", NEW, *RULES])


def test_a_worktree_shares_the_projects_memories_without_doubling_them(mnemo, file, tmp_path):
    file.git("worktree", "add", tmp_path / "side")
    file.change(RULES[0], REWORDED)
    file.sync()
    side = LinkedFile(mnemo, tmp_path / "side" / "CLAUDE.md")
    assert filesync.link_file(mnemo, side.path).scope == "api"
    assert sorted(side.bullets) == active(mnemo) == sorted([REWORDED, *RULES[1:]])
    file.git("worktree", "remove", "--force", side.path.parent)
    assert side.sync().state is FileState.HELD


def test_a_stash_and_an_edit_with_no_pass_between_delete_nothing(mnemo, file, share):
    share(NEW)
    file.sync()
    file.git("stash")
    file.change(RULES[0], REWORDED)
    file.sync()
    assert active(mnemo) == sorted([NEW, REWORDED, *RULES[1:]])


def test_a_stash_that_was_applied_and_kept_does_not_hide_later_edits(mnemo, file, share):
    share(NEW)
    for command in ("push", "apply"):
        file.sync()
        file.git("stash", command)
    file.sync()
    file.remove(NEW)
    file.sync()
    assert active(mnemo) == sorted(RULES)


def test_a_removal_saved_in_place_is_an_edit_though_git_has_looked_since(mnemo, file, share):
    share(NEW)
    file.sync()
    a_while_ago = file.path.stat().st_mtime - 60
    os.utime(file.path.parent, (a_while_ago, a_while_ago))
    file.remove(NEW)
    file.git("add", ".")
    file.sync()
    assert active(mnemo) == sorted(RULES)


@pytest.mark.parametrize("edited", [[], ["Logs go to standard output"]])
def test_a_bullet_from_a_merged_branch_can_be_edited_or_removed(mnemo, file, share, edited):
    file.git("switch", "--create", "feature")
    file.type(NEW)
    file.sync()
    file.commit()
    for command in ("switch main", "merge feature", "branch --delete feature"):
        file.git(*command.split())
    file.remove(NEW)
    file.type(*edited)
    assert file.sync().state is FileState.SYNCED
    assert sorted(file.bullets) == active(mnemo) == sorted([*RULES, *edited])


def test_a_file_linked_before_the_first_commit_follows_switches(mnemo, tmp_path):
    git(tmp_path, "init", "--initial-branch", "main", "new")
    file = CommittedFile(mnemo, tmp_path / "new" / "CLAUDE.md")
    filesync.link_file(mnemo, file.path)
    file.type(*RULES[:2])
    file.sync()
    file.commit()
    file.git("switch", "--create", "trial")
    file.remove(RULES[0])
    file.commit()
    file.git("switch", "main")
    file.git("switch", "trial")
    assert file.sync().state is FileState.BEHIND
    assert active(mnemo) == sorted(RULES[:2])


def test_unlinking_leaves_a_git_conflict_whole(mnemo, file):
    file.change(f"- {RULES[0]}\n", f"<<<<<<< ours\n- {RULES[0]}\n=======\n>>>>>>> theirs\n")
    unsettled = file.text
    assert "git conflict" in filesync.unlink_file(mnemo, file.path).notes[0]
    assert file.text == unsettled


def test_renaming_the_branch_is_no_switch(mnemo, file):
    file.git("checkout", "main")
    file.type(NEW)
    file.commit()
    file.git("branch", "--move", "trunk")
    file.sync()
    assert active(mnemo) == sorted([NEW, *RULES])


def test_a_switch_in_the_middle_of_a_pass_deletes_nothing(mnemo, file, monkeypatch):
    file.git("branch", "old")
    file.type(NEW)
    file.sync()
    file.commit()
    file.git("switch", "old")
    position = TrackedFile.position

    def switch_back_first(tracked):
        monkeypatch.setattr(TrackedFile, "position", position)
        file.git("switch", "main")
        return position(tracked)

    monkeypatch.setattr(TrackedFile, "position", switch_back_first)
    assert file.sync().state is FileState.SYNCED
    assert [each.action for each in history.of_memory(mnemo, len(RULES) + 1)] == ["sync"]
    assert file.is_clean
