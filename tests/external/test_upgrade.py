"""Format 2 beside the real release 0.1.0: its store, its running server and its machines."""

import json
import os
import subprocess

import pytest

from benchmarks.harness import Client
from tests.external import first_release
from tests.freshness.conftest import FILES, Repository
from tests.released.test_released import narrowed
from tests.support import git

pytestmark = pytest.mark.external

IN_SYNC = "The upload retry loop is in src/sync.rs"
MOVED = "src/sync.rs moved to src/sync/mod.rs"


@pytest.fixture(scope="session")
def release(tmp_path_factory):
    return first_release.install(tmp_path_factory.mktemp("release"))


@pytest.fixture
def shop(mnemo, make_repo):
    repository = Repository(mnemo, make_repo("shop", "https://example.com/acme/shop"))
    repository.commit(FILES)
    return repository


@pytest.fixture
def old(release, shop):
    def run(*arguments):
        command = [release, *map(str, arguments)]
        done = subprocess.run(command, cwd=shop.root, capture_output=True, encoding="utf-8")
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout) if "--json" in arguments else done.stdout

    return run


def rename_sync(shop):
    shop.move("src/sync.rs", "src/sync/mod.rs")
    shop.commit()


def test_its_store_opens_whole_and_gains_anchors_when_the_project_is_seen(old, shop, cli):
    old("add", IN_SYNC, "--scope", "project", "--tag", "uploads")
    old("add", "我喜欢简短的回答")
    old("edit", 2, "--text", "我喜欢非常简短的回答")
    before = [json.loads(line) for line in old("export").splitlines()]

    after = [json.loads(line) for line in cli("export").stdout.splitlines()]
    assert narrowed(after, before) == before
    assert cli.json("show", 1, cwd=shop.root)["anchors"] == [
        {"kind": "path", "value": "src/sync.rs"}
    ]
    rename_sync(shop)
    assert cli.json("search", "retry loop", cwd=shop.root)["results"][0]["outdated"] == MOVED


def test_a_server_that_outlives_the_upgrade_does_no_harm(release, shop, cli):
    def run(*arguments):
        return cli.json(*arguments, cwd=shop.root)

    with Client([release, "serve"], dict(os.environ), shop.root) as server:
        server.call("store_memory", text="The entry point is src/main.rs", scope="project")
        run("add", "Migrations are append-only", "--path", "db/migrations")
        run("add", "This note is forgotten by the old server, unlike db/migrations")

        server.call("store_memory", text=IN_SYNC, scope="project")
        server.call("update_memory", memory_id=1, text="The entry point reads SHOP_HOME")
        server.call("update_memory", memory_id=2, importance=0.9)
        server.call("forget_memory", memory_id=3, confirm=True)
        server.call("checkpoint_session", summary="Uploads are half done")
        assert server.call("search_memory", query="migrations")["results"][0]["id"] == 2

    assert [[anchor["value"] for anchor in each["anchors"]] for each in run("list")] == [
        ["SHOP_HOME"],
        ["db/migrations"],
        ["src/sync.rs"],
    ]
    assert [each["paths"] for each in run("list")] == [[], ["db/migrations"], []]
    rename_sync(shop)
    assert run("search", "retry loop")["results"][0]["outdated"] == MOVED
    assert "Uploads are half done" in run("brief")["text"]
    cli("restore", 2, "--revision", 2)
    assert run("show", 2)["paths"] == ["db/migrations"]
    cli("doctor")


def test_a_machine_on_it_keeps_syncing_both_ways(old, shop, cli, home):
    def theirs(*arguments):
        return old("--home", home / "old", *arguments)

    def ours(*arguments):
        return cli.json(*arguments, cwd=shop.root)

    def sync():
        for machine in (ours, lambda *words: theirs(*words, "--json"), ours):
            assert machine("remote", "sync")["problems"] == []

    git(home, "init", "--bare", "remote.git")
    cli("remote", "add", home / "remote.git")
    theirs("remote", "add", home / "remote.git")
    ours("add", "Migrations are append-only", "--path", "db/migrations")
    theirs("add", IN_SYNC, "--scope", "project")
    sync()
    [received] = (each for each in theirs("list", "--json") if "append" in each["text"])
    theirs("edit", received["id"], "--text", "Migrations are never edited")
    ours("pin", 1)
    sync()

    edited, arrived = ours("list")
    assert (edited["text"], edited["pinned"]) == ("Migrations are never edited", True)
    assert (edited["paths"], edited["tags"]) == (["db/migrations"], [])
    assert arrived["anchors"] == [{"kind": "path", "value": "src/sync.rs"}]
    ours("forget", arrived["id"], "--yes")
    sync()
    assert [(each["text"], each["pinned"]) for each in theirs("list", "--json")] == [
        ("Migrations are never edited", True)
    ]

    [upgraded] = ours("--home", home / "old", "list")
    assert (upgraded["paths"], upgraded["tags"]) == (["db/migrations"], [])


@pytest.mark.parametrize("same_user", [False, True])
def test_a_block_is_shared_with_it_in_both_directions(release, shop, cli, tmp_path, same_user):
    texts = ["Exports live in __init__.py", "Tests are src/**/*.ts", "Types are in @types/node"]
    theirs = tmp_path / "theirs"

    def old(*arguments):
        environment = os.environ | {"MNEMO_HOME": str(tmp_path / "their-store")}
        options = {"cwd": theirs, "env": environment, "encoding": "utf-8"}
        return subprocess.check_output([release, *map(str, arguments)], **options)

    def new(*arguments):
        return cli(*arguments, cwd=shop.root).stdout

    def in_use(run):
        found = json.loads(run("list", "--json"))
        return sorted(each["text"].replace("\\@", "@").replace("`", "") for each in found)

    def take_turn(run, folder, other):
        git(folder, "pull", "--quiet", other, "main")
        for command in [("sync",), *[("remote", "sync"), ("sync",)] * same_user]:
            run(*command)
        git(folder, "add", ".")
        git(folder, "commit", "--allow-empty", "--message", "Sync")

    for text in texts:
        new("add", text, "--scope", "project", "--privacy", "shared")
    new("link", "CLAUDE.md")
    shop.commit()
    git(tmp_path, "clone", shop.root, theirs)
    old("link", "CLAUDE.md")
    if same_user:
        git(tmp_path, "init", "--bare", "hub.git")
        git(theirs, "remote", "set-url", "origin", "https://example.com/acme/shop")
        for run in (new, old):
            run("remote", "add", tmp_path / "hub.git")
    old("add", "Reviews ask @backend-team", "--scope", "project", "--privacy", "shared")
    for _ in range(5):
        settled = (shop.root / "CLAUDE.md").read_text(encoding="utf-8")
        take_turn(old, theirs, shop.root)
        take_turn(new, shop.root, theirs)

    assert in_use(new) == in_use(old) == sorted([*texts, "Reviews ask @backend-team"])
    assert (
        (shop.root / "CLAUDE.md").read_text(encoding="utf-8")
        == (theirs / "CLAUDE.md").read_text(encoding="utf-8")
        == settled
    )
    assert " @" not in settled
