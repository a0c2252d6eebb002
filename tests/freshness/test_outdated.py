import os
import shutil
from datetime import UTC, datetime, timedelta

import pytest

from mnemo_tui.core.health.findings import Check, Fix
from mnemo_tui.core.model.draft import Draft
from mnemo_tui.services.freshness import outdated as checks
from mnemo_tui.services.health import fixes, lint
from mnemo_tui.services.memories import editing, history, queries
from mnemo_tui.services.search import explicit
from tests.freshness.conftest import FILES, Repository
from tests.support import add_memory

IN_SYNC = "The upload retry loop is in src/sync.rs"


def findings(repository, check=Check.OUTDATED):
    return [each for each in lint.run(repository.mnemo).findings if each.check is check]


def test_a_pull_marks_the_memory_wherever_an_agent_gets_it(shop, hook):
    outdated, fresh = shop.add(IN_SYNC), shop.add("An upload is at most 5 MB")
    shop.move("src/sync.rs", "src/sync/mod.rs")
    shop.commit()
    reason = "src/sync.rs moved to src/sync/mod.rs"

    results = explicit.reply(shop.mnemo, "upload retry loop")["results"]
    assert [(each["id"], each.get("outdated")) for each in results] == [
        (fresh.id, None),
        (outdated.id, reason),
    ]
    assert results[0]["score"] >= results[1]["score"]
    brief = hook("SessionStart", cwd=str(shop.root))
    assert brief.index(fresh.text) < brief.index(f"outdated: {reason}] {IN_SYNC}")
    recalled = hook("UserPromptSubmit", cwd=str(shop.root), session_id="s2", prompt=IN_SYNC)
    assert f"outdated: {reason}] {IN_SYNC}" in recalled


def test_the_other_tools_mark_it_too(shop, serve):
    shop.add(IN_SYNC)
    shop.git("rm", "src/sync.rs")
    server = serve("--tools", "core,facts", cwd=shop.root)
    [hit] = server.call("fact_store", action="search", query="retry")["results"]
    [fact] = server.call("fact_store", action="list")["facts"]
    assert hit["outdated"] == fact["outdated"] == "src/sync.rs is gone"
    account = server.call("search_memory", query="retry", reconstruct=True)["reconstruction"]
    assert account["text"].startswith("Outdated (src/sync.rs is gone)")


def test_the_mark_follows_several_moves_and_ends_when_the_path_returns(shop):
    memory, start = shop.add("Never edit a file under db/migrations"), shop.commit()
    shop.move("db/migrations", "db/changes")
    assert shop.outdated(memory) == "db/migrations moved to db/changes"
    shop.commit()
    shop.move("db", "store")
    shop.commit()
    assert shop.outdated(memory) == "db/migrations moved to store/changes"
    shop.git("reset", "--hard", start)
    assert shop.outdated(memory) is None


@pytest.mark.parametrize("committed", [True, False])
def test_a_symbol_may_change_files_but_not_vanish(shop, committed):
    moved, gone = shop.add("retry_upload() backs off"), shop.add("UploadQueue is bounded")
    shop.write({"src/sync.rs": "// UploadQueue was here\n", "src/net.rs": "fn retry_upload() {}\n"})
    if committed:
        shop.commit()
    assert shop.outdated(moved) is None
    assert shop.outdated(gone) == "UploadQueue is no longer in src/sync.rs"
    shop.commit({"lib/queue.rs": "struct UploadQueue;\n"})
    assert shop.outdated(gone) is None


def test_some_changes_are_no_reason(shop):
    shop.write({"dist/app.js": ""})
    texts = (
        "The entry point is src/main.rs",
        "The bundle is dist/app.js",
        "The uploads are in sync.rs",
        "Do not add to db/migrations",
        "We removed db/migrations/001.sql, as it was wrong",
    )
    memories = list(map(shop.add, texts))
    assert all(each.anchors for each in memories)
    shop.move("src/sync.rs", "net/sync.rs")
    for folder in ("dist", "db"):
        shutil.rmtree(shop.root / folder)
    shop.commit({"src/main.rs": "fn main() {}\n"})
    assert [shop.outdated(each) for each in memories] == [None] * len(texts)
    assert not lint.run(shop.mnemo).findings


def test_freshness_belongs_to_one_work_tree(shop, mnemo, tmp_path):
    shop.git("worktree", "add", "-b", "feature", tmp_path / "feature")
    feature = Repository(mnemo, tmp_path / "feature")
    feature.commit({"src/new.rs": "fn new_thing() {}\n"})
    old, new = shop.add(IN_SYNC), feature.add("new_thing() is in src/new.rs")
    unanchored = shop.add("The new code goes in src/new.rs")
    shop.git("rm", "src/sync.rs")
    shop.commit()

    assert (shop.outdated(old), feature.outdated(old)) == ("src/sync.rs is gone", None)
    assert shop.outdated(new) is None
    assert not unanchored.anchors
    assert not findings(shop, Check.DEAD_PATH)


@pytest.mark.parametrize(
    "text", ["ruff is pinned at 0.17.0", "We need `ruff==0.17.0` for CI", "ruff 固定在 0.17.0"]
)
def test_a_pinned_version_is_checked_against_the_manifest(shop, text):
    memory = shop.add(text)
    assert shop.outdated(memory) is None
    shop.commit({"pyproject.toml": FILES["pyproject.toml"].replace("0.17.0", "0.19.0")})
    assert shop.outdated(memory) == "pyproject.toml has ruff ==0.19.0"


def test_follow_is_safe_and_vouches_for_nothing_else(shop, agent):
    text = "Both src/sync.rs and db/migrations/ matter, unlike src/sync.rs.bak"
    memory = Repository(agent, shop.root).add(text, paths=("db/migrations/*.sql",))
    shop.move("src/sync.rs", "src/sync/mod.rs")
    shop.move("db/migrations", "db/changes")
    commit = shop.commit()

    [found] = findings(shop)
    assert f"(commit {commit})" in found.detail
    assert fixes.fix_safe(shop.mnemo, lint.run(shop.mnemo)) == [found]
    after = queries.get(shop.mnemo, memory.id)
    assert after.text == "Both src/sync/mod.rs and db/changes/ matter, unlike src/sync.rs.bak"
    assert (after.paths, after.reviewed) == (("db/changes/*.sql",), False)
    assert not findings(shop)


def test_undoing_a_followed_rename_brings_the_mark_back(shop, clock):
    shop.add(IN_SYNC)
    shop.git("mv", "src/sync.rs", "src/retry.rs")
    shop.commit()
    clock.now = datetime.now(UTC) + timedelta(minutes=1)  # git dates the rename by the real clock
    [found] = fixes.fix_safe(shop.mnemo, lint.run(shop.mnemo))
    assert not findings(shop)

    history.undo(shop.mnemo)
    assert [each.detail for each in findings(shop)] == [found.detail]


def test_only_verifying_clears_the_mark(shop, agent):
    memory = Repository(agent, shop.root).add(IN_SYNC)
    shop.git("rm", "src/sync.rs")
    shop.commit()
    editing.approve(shop.mnemo, [memory.id])
    editing.edit(shop.mnemo, memory.id, text=f"{IN_SYNC}, really")
    [found] = findings(shop)
    assert not found.safe

    fixes.apply(shop.mnemo, found, Fix.VERIFY)
    assert shop.outdated(memory) is None
    assert not lint.run(shop.mnemo).findings
    history.undo(shop.mnemo)
    assert shop.outdated(memory) == "src/sync.rs is gone"


def test_a_memory_that_is_anchored_late_goes_by_the_commit_of_its_time(shop, hook):
    add_memory(shop.mnemo, Draft(text="retry_upload() is in src/sync.rs"))
    shop.git("rm", "src/sync.rs")
    shop.commit()
    assert "outdated: src/sync.rs is gone; retry_upload" in hook("SessionStart", cwd=str(shop.root))


def test_of_two_that_contradict_the_newer_comes_first(shop, clock):
    older = shop.add("The staging database listens on port 5433")
    clock.advance(days=1)
    newer = shop.add("The staging database listens on port 5434")
    results = explicit.reply(shop.mnemo, "staging port 5433")["results"]
    assert [(each["id"], each.get("outdated")) for each in results] == [
        (newer.id, None),
        (older.id, f"the newer #{newer.id} says otherwise"),
    ]
    [found] = findings(shop, Check.CONTRADICTION)
    fixes.apply(shop.mnemo, found, Fix.DISMISS)
    assert shop.outdated(older) is None


@pytest.mark.skipif(os.name == "nt", reason="the stand-in for git is a shell script")
def test_hooks_and_searches_never_scan_the_tree(shop, hook, tmp_path, monkeypatch):
    memories = [shop.add(IN_SYNC), shop.add("UploadQueue is bounded, for each upload")]
    shop.git("rm", "src/sync.rs")
    shop.commit()
    log, spy = tmp_path / "git.log", tmp_path / "bin" / "git"
    spy.parent.mkdir()
    spy.write_text(
        f'#!/bin/sh\necho "$@" >> {log}\nexec {shutil.which("git")} "$@"\n', encoding="utf-8"
    )
    spy.chmod(0o755)
    monkeypatch.setenv("PATH", f"{spy.parent}{os.pathsep}{os.environ['PATH']}")

    assert hook("SessionStart", cwd=str(shop.root)).count("outdated: ") == len(memories)
    assert {"ls-files", "ls-tree", "grep", "status"}.isdisjoint(
        log.read_text(encoding="utf-8").split()
    )
    log.write_text("")
    assert all("outdated" in each for each in explicit.reply(shop.mnemo, "upload")["results"])
    assert {"log", "diff-tree"}.isdisjoint(log.read_text(encoding="utf-8").split())


def test_a_plain_word_goes_with_its_definition(shop):
    shop.commit({"src/view.rs": "fn render() {}\nfn draw() { cache.render(); }\n"})
    memory = shop.add("The render function is slow")
    shop.commit({"src/view.rs": "fn draw() { cache.render(); }\n"})
    assert shop.outdated(memory) == "render is no longer in src/view.rs"


def test_a_question_that_git_had_no_time_for_is_asked_again(shop, monkeypatch):
    first, second = shop.add(IN_SYNC), shop.add("The server starts in src/main.rs")
    shop.move("src", "source")
    shop.commit()
    with monkeypatch.context() as hurried:
        hurried.setattr(checks, "_QUICK_SECONDS", 1e-9)
        freshness = checks.Freshness(shop.mnemo)
        reasons = [freshness.reason(each) for each in (first, second)]

    assert reasons == ["src/sync.rs is gone", "src/main.rs is gone"]
    assert shop.outdated(second) == "src/main.rs moved to source/main.rs"
