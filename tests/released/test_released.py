"""What a released version stored opens whole. Never edit the numbered folders."""

import json
import shutil
from pathlib import Path

import pytest

from mnemo_tui.files.paths import Paths
from mnemo_tui.store.database import Database
from mnemo_tui.store.migrations import SCHEMA, migrate
from tests.support import git

FORMATS = sorted(int(folder.name) for folder in Path(__file__).parent.glob("[0-9]*"))


@pytest.fixture(params=FORMATS)
def release(request):
    return Path(__file__).with_name(str(request.param))


@pytest.fixture
def store(release):
    paths = Paths.locate()
    paths.home.mkdir()
    shutil.copy(release / "config.toml", paths.config)
    return shutil.copy(release / "mnemo.db", paths.database)


def lines(text):
    return [json.loads(line) for line in text.splitlines()]


def exported(release):
    return lines((release / "export.jsonl").read_text(encoding="utf-8"))


def narrowed(now, then):
    """`now` without the fields that were added since `then`."""
    if isinstance(now, dict) and isinstance(then, dict):
        return {key: narrowed(value, then[key]) for key, value in now.items() if key in then}
    if isinstance(now, list) and isinstance(then, list) and len(now) == len(then):
        return list(map(narrowed, now, then))
    return now


def test_every_format_is_recorded():
    assert sorted(int(folder.name) for folder in SCHEMA.iterdir()) == FORMATS


def test_no_table_loses_a_row(store):
    with Database(store) as db:
        tables = db.column("SELECT name FROM sqlite_master WHERE type = 'table'")
        before = {each: db.value(f"SELECT count(*) FROM {each}") for each in tables}
        migrate(db, None)
        assert {each: db.value(f"SELECT count(*) FROM {each}") for each in tables} == before


def test_the_store_exports_and_reports_what_it_did(release, store, cli):
    assert narrowed(lines(cli("export").stdout), exported(release)) == exported(release)
    for command, then in json.loads((release / "reports.json").read_bytes()).items():
        assert narrowed(cli.json(*command.split()), then) == then, command


def test_what_no_export_holds_is_there_too(store, cli):
    assert "Sign off with the time." in cli("skills", "show", "memory-partner").stdout
    assert "CLAUDE.md" in cli("sync", "--dry-run").stdout
    assert "remote.git" in cli("remote", "status").stdout
    assert cli("config", "get", "hooks.recall_items").stdout == "3\n"
    shown, with_dismissed = (
        {each["check"] for each in cli.json("lint", "--scope", "all", *more)["findings"]}
        for more in ([], ["--all"])
    )
    assert with_dismissed - shown == {"contradiction"}


def test_the_store_is_searched_and_written_to(with_model, store, cli):
    for query, expected in {"add a dependency": 1, "注释": 2}.items():
        assert cli.json("search", query)["results"][0]["id"] == expected
    highest = max(each["id"] for each in cli.json("list", "--scope", "all", "--status", "all"))
    assert cli.json("add", "Written by a later version")["id"] == highest + 1


def test_a_migrated_store_has_the_schema_of_a_new_one(store, tmp_path):
    def schema(path):
        with Database(path) as db:
            migrate(db, None)
            return set(db.column("SELECT sql FROM sqlite_master"))

    assert schema(store) == schema(tmp_path / "new.db")


def test_the_export_imports_whole(release, cli):
    cli("import", release / "export.jsonl")
    # Anchors are found again in the project's work tree, which this machine does not have.
    then = [{key: each[key] for key in each.keys() - {"anchors"}} for each in exported(release)]
    assert narrowed(lines(cli("export").stdout), then) == then


def test_the_remote_is_received_whole(release, cli, home):
    git(home, "clone", "--bare", release / "remote.bundle", "remote.git")
    cli("remote", "add", home / "remote.git")
    assert not cli.json("remote", "sync")["problems"]
    received = cli.json("list", "--scope", "all", "--status", "all")
    sent = [each for each in exported(release) if each.get("privacy") in ("durable", "shared")]
    assert {(each["uuid"], each["text"], each["status"]) for each in received} == {
        (each["uuid"], each["text"], each["status"]) for each in sent
    }


def test_the_block_in_a_file_is_read(release, cli, home):
    cli("link", shutil.copy(release / "linked.md", home / "CLAUDE.md"))
    assert {each["text"] for each in cli.json("list")} == {
        "Use pnpm for packages, never npm",
        "提交信息用英文，代码注释用中文",
        "The queue is NATS",
    }
