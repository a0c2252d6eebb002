import pytest

from mnemo_tui.core.freshness.unwanted import is_unwanted
from mnemo_tui.core.model.draft import Draft
from mnemo_tui.core.model.source import Source
from mnemo_tui.files.git import checkout
from mnemo_tui.services.freshness import anchoring
from mnemo_tui.services.memories import editing, history, queries
from tests.support import add_memory


def listed(memory):
    return {f"{each.kind} {each.value}" for each in memory.anchors}


@pytest.mark.parametrize(
    ("text", "anchors"),
    [
        ("Never edit a file under db/migrations.", {"path db/migrations"}),
        ("重试逻辑在src/sync.rs的retry_upload里", {"path src/sync.rs", "symbol retry_upload"}),
        ("See **sync.rs:12** and/or docs/none.md", {"path src/sync.rs"}),
        ("Lint `db/migrations/*.sql` first", {"path db/migrations/*.sql"}),
        ("UploadQueue reads SHOP_HOME, on GitHub", {"symbol UploadQueue", "symbol SHOP_HOME"}),
        ("old_name, once_used and never_there() are only words", set()),
        ("Output is rich, and ruff checks it", {"symbol ruff"}),
        ("See https://example.com/src/main.rs or ../src/main.rs", set()),
        ("`make seed` wipes staging", {"command make seed"}),
        ("Never run cargo clean, and make sure to wait", {"command cargo clean"}),
        ('"address already in use" means a stale server', {"error address already in use"}),
        ('On "linker `cc` not found", install gcc', {"error linker `cc` not found"}),
        ('Say `print("all is well here")` at the end', set()),
        ('Explain the "why" of each change, not just the "what"', set()),
        ("EADDRINUSE is not an EXAMPLE", {"error EADDRINUSE"}),
    ],
)
def test_only_what_the_project_has_is_an_anchor(shop, text, anchors):
    assert listed(shop.add(text)) == anchors


@pytest.mark.parametrize(
    ("text", "commands"),
    [
        ("make seed wipes staging", ["make seed"]),
        ("不要用make seed，会清空数据", ["make seed"]),
        ("Never run make seed here, and make sure to wait", ["make seed"]),
        ("Restart the worker after make test or pnpm db:reset", ["make test", "pnpm db:reset"]),
        ("npm run db:reset empties the queue", ["npm run db:reset"]),
        ("Always make test names short, and make seed data small", []),
        ("make deploy wipes staging, and pnpm is slow", []),
    ],
)
def test_a_script_of_the_project_needs_no_backticks(shop, text, commands):
    shop.commit(
        {"Makefile": "seed test:\n\ttrue\n", "package.json": '{"scripts": {"db:reset": "x"}}'}
    )
    assert sorted(each.value for each in shop.add(text).anchors) == commands


def test_the_source_is_recorded_for_a_global_memory_too(shop):
    shop.commit({"apps/web/package.json": "{}", "apps/web/src/a.ts": ""})
    source = shop.at("apps/web/src").add("Answer briefly", scope="global").source
    assert (source.project, source.branch, source.package) == ("shop", "main", "apps/web")
    assert source.commit == shop.git("rev-parse", "HEAD")


def test_paths_that_the_writer_gives_are_anchors_and_can_be_undone(shop):
    memory = shop.add("Keep the tests quick", paths=("./**/*.{ts,tsx}",))
    assert listed(memory) == {"path **/*.ts", "path **/*.tsx"}
    assert listed(editing.edit(shop.mnemo, memory.id, paths=("src",))) == {"path src"}
    history.undo(shop.mnemo)
    assert shop.add("Keep the tests quick").paths == ("**/*.ts", "**/*.tsx")


def test_the_commands_and_tools_take_and_show_them(shop, cli, serve):
    cli("add", "Uploads are retried twice", "--path", "src/sync.rs", cwd=shop.root)
    shown = cli.json("show", 1, cwd=shop.root)
    assert shown["anchors"] == [{"kind": "path", "value": "src/sync.rs"}]
    assert shown["source"]["project"] == "shop"
    assert "shop, on main at" in cli("show", 1, cwd=shop.root).stdout

    server = serve(cwd=shop.root)
    server.call("store_memory", text="Migrations are append-only", paths=["db/migrations"])
    server.call("update_memory", memory_id=1, paths=[])
    assert [len(each["anchors"]) for each in cli.json("list", cwd=shop.root)] == [0, 1]


@pytest.mark.parametrize(
    ("text", "unwanted"),
    [
        ("Do not use src/a.py, use src/b.py", True),
        ("src/a.py was removed in March", True),
        ("We replaced src/a.py with src/b.py", True),
        ("src/a.py 已删除", True),
        ("We replaced src/b.py with src/a.py", False),
        ("Never use src/b.py; src/a.py has the client", False),
        ("src/a.py does not retry", False),
        ("Don't forget to update src/a.py", False),
        ("别忘了更新 src/a.py", False),
        ("特别注意 src/a.py 的重试", False),
        ("别用 src/a.py", True),
        ("src/a.py lists the users that we have removed", False),
    ],
)
def test_a_path_may_be_named_only_to_be_rid_of_it(text, unwanted):
    assert is_unwanted(text, "src/a.py") is unwanted


def test_an_imported_source_cannot_steer_git_or_leave_the_project(mnemo, bring):
    source = {"commit": "--output=x", "package": "../../etc", "branch": "main"}
    bring("a.jsonl", [{"text": "The retry loop is in src/sync.rs", "source": source}])
    assert queries.get(mnemo, 1).source == Source(branch="main")


def test_a_hook_leaves_a_large_tree_to_the_chores(shop, hook, monkeypatch):
    monkeypatch.setattr(checkout, "_LARGE_INDEX_BYTES", 100)
    memory = add_memory(shop.mnemo, Draft(text="The retry loop is in src/sync.rs"))

    assert memory.text in hook("SessionStart", cwd=str(shop.root))
    assert listed(queries.get(shop.mnemo, memory.id)) == set()
    anchoring.catch_up(shop.mnemo)
    assert listed(queries.get(shop.mnemo, memory.id)) == {"path src/sync.rs"}
