"""Record what this version stores, for later ones to open.

Run `python -m scripts.released_store` once, when a new format is released. It uses the commands
and tools alone, and writes `tests/released/<format>/`.
"""

import json
import shutil
import sqlite3
import subprocess
import tempfile
from contextlib import closing
from pathlib import Path

from benchmarks.harness import MNEMO, Client, Scratch
from tests.support import git

RELEASED = Path(__file__).parent.parent / "tests" / "released"

_SETTINGS = "# Mine\n[hooks]\nrecall_items = 3\n\n[sync]\nwatch = false\n"
_REPORTS = ("list --scope all --status all", "history 1", "audit")
_SKILL = ".claude/skills/memory-partner/SKILL.md"


def fill_as_user(home: Scratch) -> None:
    home.run("install", "claude", "--yes")
    home.run("add", "Use pnpm, never npm", "--tag", "js")
    home.run("add", "提交信息用英文，代码注释用中文", "--category", "coding_style")
    home.run("add", "My desk is by the window\non the third floor", "--privacy", "private")
    home.run("add", "The queue is Redis", "--category", "tool_pref")
    home.run("add", "The queue is NATS", "--replaces", 4)
    home.run("add", "The old office closes at six")
    home.run("add", "A note that was forgotten")
    home.run("add", "The demo room is booked this week", "--privacy", "ephemeral")
    home.run("edit", 1, "--text", "Use pnpm for packages, never npm")
    home.run("pin", 1)
    home.run("archive", 6)
    home.run("forget", 7, "--yes")
    home.run("reminders", "add", "release", "Update the changelog first")


def fill_as_agent(server: Client) -> None:
    def call(tool: str, **arguments: object) -> None:
        if server.request("tools/call", name=tool, arguments=arguments).get("isError"):
            raise RuntimeError(f"{tool} was refused")

    call("store_memory", text="The staging database listens on port 5433")
    call("store_memory", text="The staging database listens on port 5434")
    call("store_memory", text="结账超时是因为连接池太小，太让人头疼了", category="case")
    call("memory_feedback", memory_id=9, action="helpful")
    call("auto_capture", text="I prefer small pull requests")
    call("checkpoint_session", summary="Moved checkout", open_loops=["Refunds are untested"])
    call("workflow_observe", workflow_id="release", summary="Forgot the tag", outcome="missed")
    call("fact_store", action="add", content="Invoices are retried nightly", summary="Retries")
    checkout = {"name": "checkout", "entityType": "service", "observations": ["Written in Go"]}
    ledger = {"name": "ledger", "entityType": "service", "observations": []}
    call("create_entities", entities=[checkout, ledger])
    call(
        "create_relations", relations=[{"from": "checkout", "to": "ledger", "relationType": "uses"}]
    )


def fill_as_session(home: Scratch, project: Path) -> None:
    """Add a followed file, a memory about a folder, and a session that is told of it."""
    (project / "db").mkdir()
    (project / "db" / "001.sql").touch()
    (project / "AGENTS.md").write_text("- Prices are stored in cents\n", encoding="utf-8")
    home.run("import", "AGENTS.md", cwd=project)
    home.run("add", "Never edit an applied migration", "--path", "db/*.sql", cwd=project)
    for event in (
        {"hook_event_name": "SessionStart"},
        {"hook_event_name": "UserPromptSubmit", "prompt": "Add partial refunds to the checkout"},
        {"hook_event_name": "Stop", "last_assistant_message": "The refund model is in place."},
        {"hook_event_name": "SessionEnd"},
    ):
        fields = {**event, "session_id": "refunds", "cwd": str(project)}
        home.run("hook", "--agent", "claude", stdin=json.dumps(fields), cwd=project)


def fill(home: Scratch) -> None:
    home.paths.home.mkdir()
    home.paths.config.write_text(_SETTINGS, encoding="utf-8")
    fill_as_user(home)
    project = home.home / "shop"
    git(home.home, "init", project)
    git(project, "remote", "add", "origin", "https://example.com/acme/shop.git")
    with Client(
        [MNEMO, "serve", "--tools", "core,facts,graph,admin"], home.environment, project
    ) as server:
        fill_as_agent(server)
    fill_as_session(home, project)
    findings = json.loads(home.run("lint", "--scope", "all", "--json"))["findings"]
    home.run("lint", "--scope", "all", "--apply", findings[0]["key"], "dismiss")
    with (home.home / _SKILL).open("a", encoding="utf-8") as skill:
        skill.write("\nSign off with the time.\n")
    home.run("sync")
    git(home.home, "init", "--bare", "--initial-branch", "main", "remote.git")
    home.run("remote", "add", home.home / "remote.git")
    home.run("remote", "sync")
    home.run("model", "download")


def record(home: Scratch) -> Path:
    with closing(sqlite3.connect(home.paths.database)) as store:
        (version,) = store.execute("PRAGMA user_version").fetchone()
        (folder := RELEASED / str(version)).mkdir()
        store.execute("VACUUM INTO ?", [str(folder / "mnemo.db")])
    shutil.copy(home.paths.config, folder)
    shutil.copy(home.home / ".claude" / "CLAUDE.md", folder / "linked.md")
    (folder / "export.jsonl").write_text(home.run("export"), encoding="utf-8")
    reports = {command: json.loads(home.run(*command.split(), "--json")) for command in _REPORTS}
    text = json.dumps(reports, ensure_ascii=False, indent=1)
    (folder / "reports.json").write_text(f"{text}\n", encoding="utf-8")
    bundle = ["git", "bundle", "create", "--quiet", folder / "remote.bundle", "HEAD", "main"]
    subprocess.run(bundle, cwd=home.home / "remote.git", env=home.environment, check=True)
    return folder


def main() -> None:
    with tempfile.TemporaryDirectory(prefix="home-") as folder:
        home = Scratch(Path(folder))
        fill(home)
        print(record(home))


if __name__ == "__main__":
    main()
