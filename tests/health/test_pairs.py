"""Which pairs lint reports, with no model, with the embedding model, and with the judge too."""

import os
from pathlib import Path

import pytest

from mnemo_tui.core.health.findings import Check
from mnemo_tui.core.model.choices import Privacy
from mnemo_tui.core.model.draft import Draft
from mnemo_tui.core.pairs.verdicts import Verdict, by_words
from mnemo_tui.services import embeddings, forget
from mnemo_tui.services.health import doubts, judge, lint, pairs
from mnemo_tui.services.memories import admission, editing
from tests.support import git
from tests.tui.driver import running

VPN = "The staging API can only be reached over the VPN."
NO_VPN = "Anyone on the internet can call staging without connecting to a private network."


def found(mnemo):
    return [(each.check, sorted(each.memory_ids)) for each in lint.run(mnemo, "all").findings]


def kept_verdicts(mnemo):
    return mnemo.db.value("SELECT count(*) FROM verdicts")


@pytest.fixture
def embedding_only(with_model, home, monkeypatch):
    """A model cache with the embedding model in it, and no judge."""
    name, cache = "models--Xenova--all-MiniLM-L6-v2", home / "models"
    cache.mkdir()
    (cache / name).symlink_to(Path(os.environ["HF_HUB_CACHE"], name), target_is_directory=True)
    monkeypatch.setenv("HF_HUB_CACHE", str(cache))
    return cache


@pytest.mark.parametrize(
    ("first", "second", "verdict"),
    [
        ("The request timeout is 30 seconds", "The request timeout is 10 seconds", "contradiction"),
        ("The project uses pnpm", "The project uses yarn", "contradiction"),
        ("Use tabs", "Always use spaces", "contradiction"),
        ("Ana owns the billing service", "Bo owns the billing service", "contradiction"),
        ("周五可以发版", "周五禁止发版", "contradiction"),
        ("缓存用的是 Memcached", "缓存用的是 Redis", "contradiction"),
        ("Sessions time out after 30 minutes", "The session timeout is half an hour", "duplicate"),
        ("函数不超过 50 行", "每个函数最多五十行", "duplicate"),
        ("Use pnpm", "Never use yarn", "compatible"),
        ("The user prefers uv", "Use pnpm, never npm", "compatible"),
        ("The project uses uv", "The project uses poetry", "contradiction"),
        ("Never deploy on Monday", "Never deploy on Friday", "compatible"),
        ("Step 1 needs a review", "Step 2 needs a review", "compatible"),
        ("Tracing is enabled in production", "Tracing is disabled in staging", "compatible"),
        ("日志保留 30 天", "备份保留 90 天", "compatible"),
    ],
)
def test_plain_cases_need_no_model(first, second, verdict):
    assert by_words(first, second).verdict == verdict


def test_a_shared_heading_does_not_make_two_rules_alike():
    heading = "Contributing > Rules for every pull request in this repository: "
    rules = "Describe the change in plain words", "Link the ticket that asked for it"
    assert by_words(heading + rules[0], heading + rules[1]).verdict is Verdict.COMPATIBLE
    assert by_words("Database: Postgres", "Database: MySQL").verdict is Verdict.CONTRADICTION


def test_the_graph_computes_what_pytorch_does(with_judge, mnemo):
    logits, _ = judge.load(mnemo).infer(
        "You need VPN access to reach the staging API.",
        "Staging API is open to the internet now, guarded by SSO, so the VPN is unnecessary.",
    )
    by_pytorch = [4.73024, -4.15316, -0.90598, 4.06561, -2.35974, -1.88507]
    assert logits.ravel().tolist() == pytest.approx(by_pytorch, abs=1e-3)


def test_the_judge_finds_what_words_miss_and_is_asked_once(with_judge, mnemo, add, monkeypatch):
    first, *_ = [add(text) for text in (VPN, NO_VPN, "日志保留 30 天", "日志保留 90 天")]
    assert by_words(VPN, NO_VPN).verdict is Verdict.COMPATIBLE
    assert lint.run(mnemo, patience=0).unjudged == 1
    report = lint.run(mnemo)
    assert [each.memory_ids for each in report.findings] == [(1, 2), (3, 4)]
    assert (report.note, report.unjudged) == (None, 0)
    assert not any(each.safe for each in report.findings)
    monkeypatch.setattr(judge, "load", pytest.fail)
    assert lint.run(mnemo) == report
    assert lint.of_memory(mnemo, first) == report.findings[:1]


async def test_the_app_judges_in_the_background(with_judge, mnemo, add):
    add(VPN)
    add(NO_VPN)
    async with running(mnemo) as app:
        await app.press("3")
        assert "1 finding" in app.screen
        assert "no judge" not in app.screen


async def test_the_app_offers_the_judge(mnemo, add):
    add(VPN)
    async with running(mnemo) as app:
        await app.press("3")
        await app.click("no judge")
        assert judge.SIZE in app.screen


def test_without_the_judge_meaning_still_counts_and_lint_says_so(embedding_only, add, cli):
    add("The docs are built with MkDocs")
    add("MkDocs generates the documentation")
    result = cli("lint")
    assert "duplicate (1)" in result.stdout
    assert "`mnemo model download --judge`" in result.stderr
    assert cli.json("model")["judge"]["ready"] is False


def test_a_hand_written_rule_is_embedded_once(embedding_only, mnemo, add, write, monkeypatch):
    add("The request timeout is 30 seconds")
    write(".claude/CLAUDE.md", "- The request timeout is 10 seconds\n- Indent with tabs\n")
    report = lint.run(mnemo)
    assert report.counts == {Check.CONTRADICTION: 1}
    monkeypatch.setattr(embeddings, "packed", pytest.fail)
    assert lint.run(mnemo) == report


def test_a_damaged_judge_is_named_and_lint_goes_on(embedding_only, mnemo, add):
    folder = embedding_only / "models--cross-encoder--nli-deberta-v3-xsmall/snapshots/a"
    folder.mkdir(parents=True)
    for name in ("tokenizer.json", "model.safetensors"):
        (folder / name).write_text("cut short")
    add("The request timeout is 30 seconds")
    add("The request timeout is 10 seconds")
    report = lint.run(mnemo)
    assert report.counts == {Check.CONTRADICTION: 1}
    assert "cannot be used" in report.note
    assert judge.COMMAND in report.note


def test_verdicts_go_with_the_texts_that_they_were_about(mnemo, add, write):
    for text in ("Logs are kept for 30 days", "Logs are kept for 90 days"):
        add(text)
    lint.run(mnemo)
    assert kept_verdicts(mnemo) == 1
    editing.edit(mnemo, 2, text="Logs are kept for 7 days")
    assert kept_verdicts(mnemo) == 0
    lint.of_files(mnemo, [write("AGENTS.md", "- Tokens last an hour\n- Tokens are signed\n")])
    assert mnemo.db.value("SELECT count(*) FROM verdicts WHERE other IS NULL") == 1
    forget.forget(mnemo, [1, 2], confirm=True)
    assert kept_verdicts(mnemo) == 0


def test_a_language_models_verdict_settles_a_doubt_and_is_no_safe_fix(mnemo, add):
    add("Images are served from S3")
    add("Images moved off S3 and come from Cloudflare R2")
    (doubtful,) = doubts.doubtful_pairs(mnemo)
    pairs.record(mnemo, doubtful, Verdict.DUPLICATE)
    assert doubts.doubtful_pairs(mnemo) == []
    (finding,) = lint.run(mnemo).findings
    assert (finding.check, finding.safe) == (Check.DUPLICATE, False)
    pairs.record(mnemo, doubtful, Verdict.COMPATIBLE)
    assert found(mnemo) == []


def test_rules_of_one_document_must_clash_plainly(mnemo, bring, add):
    rules = ["The user works at Vodafone", "The user works at Telia"]
    bring("notes.md", "".join(f"- {rule}\n" for rule in (*rules, "Use tabs", "Always use spaces")))
    assert found(mnemo) == [(Check.CONTRADICTION, [3, 4])]
    stored = [add(rule, scope="other").id for rule in rules]
    assert (Check.CONTRADICTION, stored) in found(mnemo)


def test_packages_of_one_repository_do_not_compete(mnemo, make_repo):
    repo = make_repo("shop")
    for name in ("web", "api"):
        (repo / "apps" / name).mkdir(parents=True)
        (repo / "apps" / name / "package.json").write_text("{}")
    git(repo, "add", ".")

    def store(package, port):
        draft = Draft(text=f"The dev server listens on {port}", scope="project")
        return admission.store(mnemo.at(repo / "apps" / package), draft)

    store("web", 3000)
    assert store("api", 8000).conflicts == []
    assert found(mnemo) == []
    assert [each.id for each in store("api", 3000).conflicts] == [2]
    assert found(mnemo) == [(Check.CONTRADICTION, [2, 3])]


def test_an_agent_is_shown_what_it_may_be_replacing(with_model, add, serve):
    queue = add("Background jobs run on Celery")
    add("The office has a piano")
    add("Background workers are paid for by the client", privacy=Privacy.PRIVATE)
    reply = serve().call(
        "store_memory", text="We moved async tasks over to Dramatiq", scope="global"
    )
    assert reply["similar"] == [{"id": queue.id, "text": queue.text}]


def test_without_a_model_similar_goes_by_words(add, serve):
    ids = [add(f"日志保留在{place}的服务器上").id for place in ("北京", "上海", "广州", "杭州")]
    similar = serve().call("store_memory", text="日志改存到杭州的对象存储", scope="global")[
        "similar"
    ]
    assert len(similar) == 3
    assert similar[0]["id"] == ids[-1]
