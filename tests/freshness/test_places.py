import pytest

from mnemo_tui.core.errors import RefusedError
from mnemo_tui.core.model.selection import Selection
from mnemo_tui.services import access, projects
from mnemo_tui.services.health import lint
from mnemo_tui.services.memories import queries
from mnemo_tui.services.search import explicit
from mnemo_tui.services.sessions import brief
from tests.freshness.conftest import Repository


@pytest.fixture
def clone(mnemo, shop, tmp_path):
    def make(name):
        shop.git("clone", shop.root, tmp_path / name)
        return Repository(mnemo, tmp_path / name)

    return make


def texts(repository):
    mnemo = repository.mnemo
    return [each.text for each in queries.find(mnemo, Selection(scopes=access.own_scopes(mnemo)))]


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize("seen_between", [True, False])
@pytest.mark.parametrize("keeps_template", [True, False])
def test_clones_of_a_template_part_when_each_has_its_origin(
    clone, order, seen_between, keeps_template
):
    clones = [clone("alpha"), clone("beta")]
    for each in clones:
        if not keeps_template:
            each.git("remote", "remove", "origin")
        each.add(f"This one is called {each.root.name}")
    for each in clones[::order]:
        url = f"https://example.com/acme/{each.root.name}"
        each.git("remote", "set-url" if keeps_template else "add", "origin", url)
        if seen_between:
            texts(each)

    for each in clones[::order]:
        assert texts(each) == [f"This one is called {each.root.name}"]
        assert projects.current(each.mnemo) == each.root.name


def test_an_agent_in_a_submodule_keeps_the_superprojects_memories(shop, agent, make_repo):
    shop.add("The retry loop is in src/sync.rs")
    shop.git("-c", "protocol.file.allow=always", "submodule", "add", make_repo("lib"), "vendor/lib")
    inside = Repository(agent, shop.root / "vendor/lib")
    assert inside.add("The library has no tests yet").scope == "lib"
    assert "] The retry loop is in src/sync.rs" in brief.compose(inside.mnemo).text
    assert "outdated" not in brief.compose(inside.mnemo).text
    assert texts(shop) == ["The retry loop is in src/sync.rs"]


def test_each_package_of_a_monorepo_has_its_own_facts(shop):
    shop.commit({"apps/web/package.json": "{}", "apps/api/pyproject.toml": ""})
    ports = {"apps/web": 3000, "apps/api": 8000}
    for package, port in ports.items():
        shop.at(package).add(f"The dev server listens on {port}")

    assert not lint.run(shop.mnemo).findings
    for nearer, other in (ports, reversed(ports)):
        mnemo = shop.at(nearer).mnemo
        results = explicit.reply(mnemo, "dev server port")["results"]
        assert [(each["package"], "outdated" in each) for each in results] == [
            (nearer, False),
            (other, False),
        ]
        text = brief.compose(mnemo).text
        assert text.index(f"in {nearer}] The dev") < text.index(f"in {other}] The dev")


def test_a_fork_is_one_command_from_its_upstream(clone, cli):
    original, fork = clone("tool"), clone("my-tool")
    original.git("remote", "set-url", "origin", "https://example.com/acme/tool")
    fork.git("remote", "set-url", "origin", "https://example.com/kim/tool")
    fork.git("remote", "add", "upstream", "git@example.com:acme/tool.git")
    original.add("Releases are cut on Mondays")

    command = "mnemo projects merge my-tool tool"
    assert command in cli("list", cwd=fork.root).stderr
    assert command in brief.compose(fork.mnemo).text
    cli(*command.split()[1:], "--yes", cwd=fork.root)
    assert texts(fork) == ["Releases are cut on Mondays"]


def test_a_checkout_that_git_refuses_makes_no_second_project(shop, clone, monkeypatch, cli):
    shop.add("Releases are cut on Mondays")
    elsewhere, hosted = clone("mounted"), clone("hosted")
    elsewhere.git("remote", "remove", "origin")
    hosted.add("It is known by its remote")
    (hosted.root).rename(hosted.root.with_name("workspace"))
    monkeypatch.setenv("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1")

    assert "safe.directory" in cli("add", "Stored in a container", cwd=shop.root).stderr
    assert "safe.directory" in cli("doctor", cwd=shop.root).stdout
    assert "It is known by its remote" in texts(hosted.at("../workspace"))
    with pytest.raises(RefusedError, match="another user owns it"):
        elsewhere.add("Nothing tells which project this is")
    assert elsewhere.add("Answer briefly", scope="global").scope == "global"
    assert [each.name for each in projects.all_projects(shop.mnemo)] == ["shop"]


def test_an_observation_is_shown_with_its_entity(mnemo, bring, hook):
    entities = {
        "legacy-billing": "Must never be deployed",
        "storefront": "The storefront is deployed daily",
    }
    bring(
        "memory.jsonl",
        [
            {"type": "entity", "name": name, "entityType": "service", "observations": [text]}
            for name, text in entities.items()
        ],
    )
    shown = {"legacy-billing: Must never be deployed", "The storefront is deployed daily"}
    assert {each["text"] for each in explicit.reply(mnemo, "deployed")["results"]} == shown
    assert all(f"] {text}" in hook("SessionStart") for text in shown)


def test_a_hook_notices_another_repository_in_the_same_folder(mnemo, make_repo, hook):
    first = Repository(mnemo, make_repo("api", "https://example.com/acme/api"))
    first.add("Releases are cut on Mondays")
    for _ in range(2):
        assert "Mondays" in hook("SessionStart", cwd=str(first.root))
    make_repo("api", "https://example.com/other/api")
    assert "Mondays" not in hook("SessionStart", cwd=str(first.root))
