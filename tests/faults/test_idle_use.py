"""Merely running mnemo changes nothing that the user owns."""

import json
from datetime import UTC, datetime, timedelta

from tests.support import git


def test_restarts_do_not_erode_the_store(clock, add, cli, serve):
    clock.now = datetime.now(UTC) - timedelta(days=58)
    add("Larkspur uses port 8410", importance=0.2)
    add("The ledger closes on the third working day")
    before = cli("export").stdout
    for _ in range(5):
        with serve("--tools", "core,facts") as server:
            assert server.call("memory_stats")["total"] == 2
    assert cli("export").stdout == before


def test_a_session_leaves_no_stray_file_in_a_clean_repository(cli, serve, make_repo):
    repo = make_repo("shop")
    server = serve(cwd=repo)
    server.call("store_memory", text="Invoices are retried by the nightly worker")
    server.call("checkpoint_session", summary="Looked into the retries")
    for name in ("SessionStart", "UserPromptSubmit", "SessionEnd"):
        event = {"hook_event_name": name, "session_id": "s", "prompt": "I prefer small commits"}
        cli("hook", stdin=json.dumps(event), cwd=repo)
    for command in ("lint", "dream", "sync", "backup", "doctor"):
        cli(command, cwd=repo)
    assert len(cli.json("list", "--status", "all", cwd=repo)) == 2
    assert git(repo, "status", "--porcelain", "--ignored") == ""
