import pytest

from mnemo_tui.core.health.findings import Check, Fix
from mnemo_tui.core.model.choices import Category
from mnemo_tui.services import filesync
from mnemo_tui.services.health import fixes, lint
from mnemo_tui.services.memories import editing, queries
from mnemo_tui.services.search import explicit
from mnemo_tui.services.sessions import brief
from tests.freshness.conftest import Repository


@pytest.mark.parametrize(
    ("text", "category", "scope"),
    [
        ("The user prefers uv over pip", None, "global"),
        ("我喜欢简短的回答", None, "global"),
        ("I prefer `uv`, and code that is on GitHub", None, "global"),
        ("Use pnpm, never npm", None, "shop"),
        ("Always rebase before merging", None, "shop"),
        ("I prefer squash merges here", None, "shop"),
        ("I prefer UploadQueue to a plain list", None, "shop"),
        ("Always rebase before merging", Category.WORKFLOW, "global"),
        ("Keep pyproject.toml sorted, and use snake_case", Category.CODING_STYLE, "global"),
        ("Never edit a file under db/migrations", Category.PREFERENCE, "shop"),
        ("Set SHOP_HOME before the tests", Category.WORKFLOW, "shop"),
        ("In the shop repo run tests with uv", Category.TOOL_PREF, "shop"),
        ("本项目一律使用单引号", Category.CODING_STYLE, "shop"),
        ("My name is Ada", Category.PROJECT, "shop"),
    ],
)
def test_only_what_is_about_the_person_leaves_the_project(shop, text, category, scope):
    assert shop.add(text, category=category).scope == scope


def test_a_scope_that_is_given_stands(shop):
    assert shop.add("Never edit db/migrations in this repo", scope="global").scope == "global"
    assert shop.add("The user prefers uv over pip", scope="project").scope == "shop"


def test_a_project_memory_outside_any_project_keeps_to_its_folder(mnemo, home, shop, serve):
    text, notes = "The report is due on Fridays", home / "notes"
    (notes / "2026").mkdir(parents=True)
    reply = serve(cwd=notes).call("store_memory", text=text, scope="project")
    assert reply["scope"] == "global"
    assert "no project" in reply["note"]
    editing.approve(mnemo, [reply["id"]])
    filesync.link_file(mnemo, home / "CLAUDE.md")

    def is_told(folder):
        return text in brief.compose(mnemo.at(folder)).text

    assert [is_told(each) for each in (notes, notes / "2026", home, shop.root)] == [1, 1, 0, 0]
    assert text not in (home / "CLAUDE.md").read_text(encoding="utf-8")
    assert explicit.search(shop.mnemo, "report")
    editing.edit(mnemo, reply["id"], scope="global")
    assert is_told(shop.root)


def test_lint_moves_a_global_memory_that_names_one_projects_things(mnemo, add, shop, make_repo):
    blog = Repository(mnemo, make_repo("api"))
    blog.commit({"src/main.rs": ""})
    for repository in (shop, blog):
        repository.add("It has a first memory", scope="project")
    local = [add("Never edit a file under db/migrations"), add("In the api repo, test with uv")]
    for text in ("Start reading at src/main.rs", "Keep each api small", "Answer briefly"):
        add(text)

    found = [each for each in lint.run(mnemo).findings if each.check is Check.MISPLACED]
    assert [each.memory_ids for each in found] == [(each.id,) for each in local]
    for finding in found:
        fixes.apply(mnemo, finding, Fix.MOVE)
    assert [queries.get(mnemo, each.id).scope for each in local] == ["shop", "api"]
