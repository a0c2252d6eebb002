from datetime import timedelta

import pytest

from benchmarks import corpus
from mnemo_tui.core.errors import InvalidError, StaleError
from mnemo_tui.core.health.findings import Check, Fix
from mnemo_tui.core.model.choices import Category, Privacy, Status
from mnemo_tui.core.model.draft import Draft, Origin
from mnemo_tui.core.model.graph import Entity
from mnemo_tui.core.model.source import Source
from mnemo_tui.services import filesync
from mnemo_tui.services.health import fixes, lint
from mnemo_tui.services.memories import editing, history, queries
from mnemo_tui.services.memories.gate import ChangeWriter
from mnemo_tui.store import graph
from tests.support import add_memory

PORT = "The local Postgres listens on port 5432"
OTHER_PORT = "The local Postgres listens on port 5544"
FAKE_KEY = "ghp" + "_" + "a1B2" * 9


def found(mnemo, scope="all"):
    return [(each.check, each.memory_ids) for each in lint.run(mnemo, scope).findings]


def only_finding(mnemo):
    (finding,) = lint.run(mnemo, "all").findings
    return finding


def statuses(mnemo, *ids):
    return [queries.get(mnemo, each).status for each in ids]


def add_all(mnemo, texts):
    with ChangeWriter(mnemo, "add") as change:
        return [change.create(Draft(text=text)) for text in texts]


def test_health_follows_the_formula(mnemo, add, clock):
    assert lint.run(mnemo).health_score == 100
    add_all(mnemo, [PORT, OTHER_PORT, "日志用 structlog。", "日志用structlog"])
    add("The office has a piano", origin=Origin(created_at=clock.now - timedelta(days=90)))
    add("Prefers green tea", derived_from="a memory that is gone")
    report = lint.run(mnemo)
    assert [each.check for each in report.findings] == [
        Check.CONTRADICTION,
        Check.DUPLICATE,
        Check.ORPHAN,
        Check.STALE,
    ]
    assert report.health_score == 100 - 10 - 5 - 3 - 2
    assert all(each.heuristic and Fix.DISMISS in each.fixes for each in report.findings)
    assert report.without(report.findings[:1], gone=[5]).health_score == 100 - 5 - 3


def test_a_large_store_is_checked_whole_and_scored_per_hundred(mnemo):
    add_all(mnemo, [PORT, *corpus.texts(498), OTHER_PORT])
    report = lint.run(mnemo)
    assert report.findings[0].memory_ids == (1, 500)
    assert len(report.findings) <= 5
    cost = 10 * report.counts[Check.CONTRADICTION] + 5 * report.counts.get(Check.DUPLICATE, 0)
    assert report.health_score == round(100 - cost / 5)


def test_copies_and_lists_cause_no_flood(mnemo):
    add_all(mnemo, ["Use uv for Python"] * 30 + [f"The build took {n} seconds" for n in range(30)])
    assert found(mnemo) == [(Check.DUPLICATE, (copy, 1)) for copy in range(2, 31)]
    assert lint.run(mnemo).health_score == 0


def test_only_memories_that_are_read_together_are_compared(mnemo, add):
    add(PORT, scope="shop")
    add(OTHER_PORT, scope="blog")
    add("Indent with tabs", scope="global")
    add("In this repo, indent with spaces", scope="shop")
    add("The outage lasted 5 minutes", category=Category.EVENT)
    add("The outage lasted 9 minutes", category=Category.EVENT)
    with mnemo.db.write():
        for name, text in (
            ("Ana", "Lives in Oslo"),
            ("Bo", "Lives in Oslo"),
            ("Cy", "Lives in Rome"),
        ):
            graph.add_entity(mnemo.db, Entity(name, "person", "global", False))
            graph.observe(mnemo.db, name, add(text).id)
    assert found(mnemo) == []
    rival = add("Indent with spaces", scope="blog")
    assert found(mnemo) == [(Check.CONTRADICTION, (3, rival.id))]


def test_use_pinning_and_verifying_keep_a_memory_from_going_stale(mnemo, add, clock):
    add("Used once", origin=Origin(access_count=1))
    add("Popular with agents", origin=Origin(access_count=2))
    add("Held in place", pinned=True)
    clock.advance(days=89)
    assert found(mnemo) == []
    clock.advance(days=1)
    assert found(mnemo) == [(Check.STALE, (1,))]
    fixes.apply(mnemo, only_finding(mnemo), Fix.VERIFY)
    assert found(mnemo) == []


def test_overlong_entries(mnemo, add):
    add("A long story. " * 40)
    assert found(mnemo) == [(Check.OVERLONG, (1,))]


def test_a_secret_from_before_its_rule_is_named_and_never_quoted(mnemo, add, clock):
    memory = add("The deploy token")
    with mnemo.db.write():
        mnemo.db.run("UPDATE memories SET text = ?", [f"Deploy with {FAKE_KEY}"])
    clock.advance(days=100)
    assert found(mnemo) == [(Check.SECRET, (memory.id,))]
    assert FAKE_KEY not in repr(lint.run(mnemo))


def test_age_is_not_invisible_when_a_path_is_gone(mnemo, make_repo):
    repo = make_repo("shop")
    (repo / "packages/web/src").mkdir(parents=True)
    (repo / "packages/web/src/app.ts").touch()
    (repo / ".gitignore").write_text("dist/\n")
    here = mnemo.at(repo)
    alive = (
        "See src/app.ts or app.ts, dist/bundle.js, https://acme.dev/a/b.html, acme.com/x.html, "
        "src/*.py, /etc/app.yaml, origin/main, release/vX.Y, CI/CD and React/Next.js"
    )
    for text in ("Entry point is old/main.py.", alive, "配置在config/app.yaml里"):
        add_memory(here, Draft(text=text, scope="project"))
    assert found(mnemo) == [(Check.DEAD_PATH, (1,)), (Check.DEAD_PATH, (3,))]
    assert "names old/main.py," in lint.run(here).findings[0].detail


def test_the_examples_of_an_imported_file_are_no_dead_paths(mnemo, make_repo):
    here = mnemo.at(make_repo("shop"))
    origin = Origin(source=Source(file=str(here.cwd / "NOTES.md"), line=1))
    for text in (
        "Run one test with `pytest tests/path/to/test_file.py`",
        "Type tests end in `.test-d.ts`",
        "Prices are in another repo, at `src/prices.py`",
        "Refunds start in `src/refunds.py`",
    ):
        add_memory(here, Draft(text=text, scope="project", origin=origin))
    assert found(mnemo) == [(Check.DEAD_PATH, (4,))]


def test_full_health_beside_a_finding_is_explained(cli):
    cli("add", "A long note. " * 50)
    assert "Health 100/100: no points lost for 1 finding in 1 memory." in cli("lint").stdout


def test_a_dismissal_costs_no_health_escapes_fixing_and_can_be_taken_back(mnemo, cli):
    add_all(mnemo, [PORT, PORT])
    key = only_finding(mnemo).key
    assert f"--apply {key} reopen" in cli("lint", "--apply", key, "dismiss").stderr
    report = cli.json("lint", "--all", "--fix")
    assert report["findings"][0]["fixes"] == ["reopen"]
    assert cli.json("lint", "--apply", key, "reopen")["health_score"] == report["health_score"] - 5


def test_hand_written_rules_are_checked_and_never_changed(mnemo, make_repo):
    here = mnemo.at(make_repo("shop"))
    add_memory(here, Draft(text=PORT, scope="project"))
    add_memory(here, Draft(text="Never commit to main", scope="project", privacy=Privacy.SHARED))
    file = here.cwd / "AGENTS.md"
    file.write_text(
        f"# Rules\n\n- {OTHER_PORT}\n- **Never** commit to main.\n\nUse tabs for indentation.\n"
        f"Start at old/main.py.\n\n- Indent with spaces\n\n```\nexport T={FAKE_KEY}\n```\n"
        f"<!-- {'padding ' * 5000} -->\n",
        encoding="utf-8",
    )
    filesync.link_file(here, file, user_level=False)
    before = file.read_bytes()
    report = lint.run(here)
    assert [
        (each.check, each.memory_ids, [passage.line for passage in each.passages])
        for each in report.findings
    ] == [
        (Check.SECRET, (), [12]),
        (Check.CONTRADICTION, (), [6, 9]),
        (Check.CONTRADICTION, (1,), [3]),
        (Check.DUPLICATE, (2,), [4]),
        (Check.DEAD_PATH, (), [7]),
        (Check.OVERSIZED_FILE, (), [1]),
    ]
    assert FAKE_KEY not in repr(report)
    assert fixes.fix_safe(here, report) == []
    assert file.read_bytes() == before


@pytest.mark.parametrize(
    ("fix", "keep", "expected"),
    [
        (Fix.SUPERSEDE, None, [Status.SUPERSEDED, Status.ACTIVE]),
        (Fix.KEEP, 1, [Status.ACTIVE, Status.ARCHIVED]),
        (Fix.DISMISS, None, [Status.ACTIVE, Status.ACTIVE]),
    ],
)
def test_each_fix_settles_a_contradiction(mnemo, fix, keep, expected):
    add_all(mnemo, [PORT, OTHER_PORT])
    fixes.apply(mnemo, only_finding(mnemo), fix, keep=keep)
    assert statuses(mnemo, 1, 2) == expected
    assert found(mnemo) == []


def test_merging_a_contradiction_takes_a_text_and_a_current_finding(mnemo):
    add_all(mnemo, [PORT, OTHER_PORT])
    finding = only_finding(mnemo)
    with pytest.raises(InvalidError, match="takes a text"):
        fixes.apply(mnemo, finding, Fix.MERGE)
    assert fixes.apply(mnemo, finding, Fix.MERGE, text="Postgres listens on 5432 and 5544") == [1]
    with pytest.raises(StaleError):
        fixes.apply(mnemo, finding, Fix.KEEP, keep=1)


def test_merging_never_leaks_a_private_text(mnemo, add):
    add(PORT, privacy=Privacy.PRIVATE)
    add(PORT, importance=0.9)
    assert fixes.fix_safe(mnemo, lint.run(mnemo)) == []
    assert fixes.merge(mnemo, [1, 2], "Both texts").privacy is Privacy.PRIVATE


def test_safe_fixes_are_one_undoable_step_and_leave_the_rest(mnemo, add):
    add(PORT, tags=("db",))
    add(PORT.lower(), importance=0.8)
    add("Use uv to manage Python packages")
    add("Python packages are managed with uv")
    add("The old queue", status=Status.SUPERSEDED, successor="a memory that is gone")
    before = found(mnemo)
    assert len(fixes.fix_safe(mnemo, lint.run(mnemo))) == 2
    assert statuses(mnemo, 1, 2, 5) == [Status.CONSOLIDATED, Status.ACTIVE, Status.ARCHIVED]
    assert queries.get(mnemo, 2).tags == ("db",)
    assert found(mnemo) == [(Check.DUPLICATE, (4, 3))]
    history.undo(mnemo)
    assert found(mnemo) == before


def test_a_safe_fix_skips_what_was_edited_since_the_report(mnemo):
    add_all(mnemo, [PORT, PORT])
    report = lint.run(mnemo)
    editing.edit(mnemo, 2, text=OTHER_PORT)
    assert fixes.fix_safe(mnemo, report) == []


def test_an_agent_is_told_nothing_private(mnemo, agent, add):
    add(PORT, privacy=Privacy.PRIVATE)
    memory = add(OTHER_PORT)
    assert found(agent) == []
    assert lint.of_memory(mnemo, memory) == [only_finding(mnemo)]


def test_the_model_tells_a_paraphrase_from_a_neighbour(with_model, mnemo):
    texts = ["The docs are built with MkDocs", "MkDocs generates the documentation"]
    add_all(mnemo, [*texts, "Invoices are sent as PDF", "Customers dispute invoices by phone"])
    assert found(mnemo) == [(Check.DUPLICATE, (2, 1))]


def test_the_command(mnemo, cli, clock):
    clock.advance(days=36500)
    add_all(mnemo, [PORT, OTHER_PORT, "Use uv for Python", "use uv for python"])
    assert "Health 85/100" in cli("lint", "--fail-under", 86, code=1).stdout
    (finding,) = cli.json("lint", "--fix")["findings"]
    assert (finding["check"], finding["memory_ids"]) == ("contradiction", [1, 2])
    assert cli.json("lint", "--apply", finding["key"], "supersede")["health_score"] == 100


def test_rival_choices_are_found_though_they_share_no_word(mnemo, add):
    ids = [add(text).id for text in ("Use pnpm, never npm", "Use yarn for JS packages")]
    assert found(mnemo) == [(Check.CONTRADICTION, tuple(ids))]


def test_undo_takes_back_a_dismissal_and_not_the_step_before_it(mnemo, add):
    add(PORT)
    add(OTHER_PORT)
    finding = only_finding(mnemo)
    fixes.apply(mnemo, finding, Fix.DISMISS)
    history.undo(mnemo)
    assert only_finding(mnemo) == finding


def test_fixing_says_what_it_changed(add, cli):
    add("The queue is NATS", category="project")
    add("The queue is NATS.", category="project")
    [line, _] = cli("lint", "--fix").stderr.splitlines()[-2:]
    assert line.startswith("merge: ")
