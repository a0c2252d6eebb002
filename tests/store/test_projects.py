import pytest

from mnemo_tui.core.errors import InvalidError, RefusedError
from mnemo_tui.core.model.draft import Draft
from mnemo_tui.core.model.project import normalise_remote
from mnemo_tui.core.model.selection import Selection
from mnemo_tui.services import projects
from mnemo_tui.services.memories import history, queries
from tests.support import add_memory, git


def scope_at(mnemo, folder):
    return add_memory(mnemo.at(folder), Draft(text="A fact about this repo")).scope


@pytest.mark.parametrize(
    "url",
    [
        "git@example.com:Acme/api.git",
        "https://example.com/acme/api",
        "https://someone:word@example.com/acme/api.git/",
        "ssh://git@example.com:2222/acme/api.git",
    ],
)
def test_spellings_of_a_remote_agree(url):
    assert normalise_remote(url) == "example.com/acme/api"


def test_a_worktree_does_not_orphan_its_memories(mnemo, make_repo, tmp_path):
    repo = make_repo("api")
    git(repo, "worktree", "add", tmp_path / "hotfix")
    assert scope_at(mnemo, tmp_path / "hotfix") == "api"
    git(repo, "worktree", "remove", tmp_path / "hotfix")
    assert projects.current(mnemo.at(repo)) == "api"
    assert len(projects.all_projects(mnemo)) == 1


def test_subfolders_renames_and_a_later_remote_agree(mnemo, make_repo):
    repo = make_repo("api")
    (repo / "src").mkdir()
    assert scope_at(mnemo, repo / "src") == "api"
    renamed = repo.rename(repo.with_name("renamed"))
    git(renamed, "remote", "add", "origin", "git@example.com:acme/service.git")
    assert projects.current(mnemo.at(renamed)) == "api"
    other_clone = make_repo("clone", remote="https://example.com/acme/service")
    assert projects.current(mnemo.at(other_clone)) == "api"
    assert projects.folder_of(mnemo, "api") == other_clone


def test_a_repository_keeps_its_project_through_its_first_commit_and_an_amend(mnemo, tmp_path):
    git(tmp_path, "init", "fresh")
    repo = tmp_path / "fresh"
    assert scope_at(mnemo, repo) == "fresh"
    for options in ((), ("--amend",)):
        git(repo, "commit", "--allow-empty", "--message", f"First {options}", *options)
        assert scope_at(mnemo, repo) == "fresh"


def test_two_repositories_of_one_name_stay_apart(mnemo, make_repo):
    first, second = make_repo("work/api"), make_repo("hobby/api")
    assert [scope_at(mnemo, each) for each in (first, second, first)] == ["api", "hobby/api", "api"]


def test_a_new_repository_in_an_old_ones_place_is_another_project(mnemo, make_repo):
    assert scope_at(mnemo, make_repo("api")) != scope_at(mnemo, make_repo("api"))


def test_a_project_known_by_name_is_adopted_by_the_first_repository_only(mnemo, add, make_repo):
    add("Imported earlier", scope="api")
    assert projects.current(mnemo.at(make_repo("work/api"))) == "api"
    assert projects.current(mnemo.at(make_repo("hobby/api"))) == "hobby/api"


def test_a_secret_cannot_name_a_project(add):
    with pytest.raises(RefusedError, match="secret"):
        add("Anything", scope="ghp_" + "aB3dE6gH9" * 4)


def test_reading_records_no_project(mnemo, make_repo):
    assert projects.current(mnemo.at(make_repo("api"))) == "api"
    assert projects.all_projects(mnemo) == []


def test_a_plain_folder_can_be_a_project(mnemo, tmp_path):
    (inner := tmp_path / "notes" / "inner").mkdir(parents=True)
    assert projects.register_folder(mnemo.at(inner.parent)) == "notes"
    assert scope_at(mnemo, inner) == "notes"


def test_rename_and_merge_carry_memories_history_and_identity(mnemo, add, make_repo):
    repo = make_repo("api")
    memory = add_memory(mnemo.at(repo), Draft(text="A fact about this repo"))
    add("Another", scope="billing")
    with pytest.raises(RefusedError, match="taken"):
        projects.rename(mnemo, "api", "billing")
    with pytest.raises(InvalidError):
        projects.rename(mnemo, "api", "Global")
    projects.rename(mnemo, "api", "service")
    projects.merge(mnemo, "service", "billing")
    assert history.of_memory(mnemo, memory.id)[0].state.scope == "billing"
    assert queries.get(mnemo, memory.id).scope == projects.current(mnemo.at(repo)) == "billing"


def test_one_scope_is_listed_first_on_every_page(mnemo, add):
    for number in range(7):
        add(f"note {number}", scope="harbor" if number % 3 == 0 else "global")
    selection, expected = Selection(first_scope="harbor"), [1, 4, 7, 2, 3, 5, 6]
    assert queries.ids(mnemo, selection) == expected
    for start in range(8):
        page = queries.find(mnemo, selection, limit=2, offset=start)
        assert [each.id for each in page] == expected[start : start + 2]
