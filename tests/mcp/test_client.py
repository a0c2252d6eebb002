import json

import pytest

from mnemo_tui.services.memories import queries
from tests.mcp.support import ENVELOPE, text_of
from tests.support import git

FACT = {"text": "Invoices are retried by the nightly worker", "category": "project"}


def store_with(client, meta):
    answer = client.ask("tools/call", name="store_memory", arguments=FACT, _meta=meta)
    return json.loads(text_of(answer["result"]))


def tell_roots(client, *folders):
    request = client.next()
    assert request["method"] == "roots/list"
    roots = [{"uri": folder.as_uri()} for folder in folders]
    client.send({"jsonrpc": "2.0", "id": request["id"], "result": {"roots": roots}})


@pytest.mark.parametrize(
    ("name", "author"),
    [
        ("claude-code", "agent:claude"),
        ("codex-mcp-client", "agent:codex"),
        ("My Editor\n\x1b", "agent:My-Editor"),
        (None, "agent"),
    ],
)
def test_an_agents_guess_is_marked_as_its_own_and_unreviewed(connect, mnemo, name, author):
    client = connect()
    client.greet(name=name)
    memory = queries.get(mnemo, client("store_memory", **FACT)["id"])
    assert (memory.author, memory.reviewed) == (author, False)


def test_a_stateless_request_names_its_own_author(connect, mnemo):
    info = {"io.modelcontextprotocol/clientInfo": {"name": "claude-code", "version": "2"}}
    stored = store_with(connect(), ENVELOPE | info)
    assert queries.get(mnemo, stored["id"]).author == "agent:claude"


def test_the_project_is_found_above_the_launch_folder(connect, mnemo, make_repo, monkeypatch):
    monkeypatch.setenv("CLAUDE_PROJECT_DIR", str(make_repo("inherited")))
    (folder := make_repo("billing") / "src").mkdir()
    assert connect(store=mnemo.at(folder))("store_memory", **FACT)["scope"] == "billing"


def test_outside_a_repository_the_project_variable_counts(connect, make_repo, monkeypatch):
    monkeypatch.setenv("CLAUDE_PROJECT_DIR", str(make_repo("billing")))
    assert connect()("store_memory", **FACT)["scope"] == "billing"


def test_the_project_follows_the_clients_roots(connect, make_repo):
    client = connect()
    client.greet(roots={"listChanged": True})
    tell_roots(client, make_repo("账单 api"))
    assert client("store_memory", **FACT)["scope"] == "账单 api"
    client.notify("notifications/roots/list_changed")
    tell_roots(client, make_repo("shop"))
    assert client("store_memory", **FACT)["scope"] == "shop"


def test_a_launch_folder_among_the_roots_wins(connect, mnemo, make_repo):
    shop = make_repo("shop")
    client = connect(store=mnemo.at(shop))
    client.greet(roots={})
    tell_roots(client, make_repo("billing"), shop)
    assert client("store_memory", **FACT)["scope"] == "shop"


def test_a_client_that_never_tells_its_roots_is_still_served(connect):
    client = connect()
    client.greet(roots={})
    assert client.next()["method"] == "roots/list"
    assert client("store_memory", **FACT)["scope"] == "global"


def test_the_project_follows_codexs_workspace(connect, make_repo):
    meta = {"x-codex-turn-metadata": {"workspaces": {str(make_repo("billing")): {}}}}
    assert store_with(connect(), meta)["scope"] == "billing"


def test_a_folder_that_becomes_a_repository_becomes_a_project(connect, mnemo, tmp_path):
    (folder := tmp_path / "fresh").mkdir()
    client = connect(store=mnemo.at(folder))
    assert client("memory_stats")["project"] is None
    git(folder, "init")
    assert client("memory_stats")["project"] == "fresh"


def test_a_clone_that_gets_its_own_origin_is_its_own_project(connect, mnemo, make_repo):
    template = make_repo("template")
    for name in ("blog", "shop"):
        git(template.parent, "clone", "template", name)
        client = connect(store=mnemo.at(template.parent / name))
        assert client("store_memory", **FACT)["scope"] == "blog"

    git(template.parent / "shop", "remote", "set-url", "origin", "git@example.com:me/shop.git")

    assert client("store_memory", text="Orders are kept for a year")["scope"] == "shop"
