import io
from pathlib import Path

import pytest

from mnemo_tui.core.errors import InvalidError
from mnemo_tui.services import filesync
from mnemo_tui.services.transfer import run_import
from tests.support import git


@pytest.mark.parametrize(
    ("markdown", "texts"),
    [
        ("- Keep lines\n  short, and\nplain", ["Keep lines short, and plain"]),
        ("- 提交之前\n  先跑测试", ["提交之前先跑测试"]),
        (
            "1. First step\n2) Second step\n* Third step",
            ["First step", "Second step", "Third step"],
        ),
        ("• Pasted one\n• Pasted two", ["Pasted one", "Pasted two"]),
        ("- Keep it small.\n  - Split at fifty", ["Keep it small.\n- Split at fifty"]),
        ("- Python\n\t- use uv\n\t- use ruff", ["Python: use uv", "Python: use ruff"]),
        ("Never do these:\n\n- force push", ["Never do these: force push"]),
        ("- Use `a_b` and **bold** <T> &amp;", ["Use `a_b` and **bold** <T> &amp;"]),
        ("- [2026-01-01]: shipped", ["[2026-01-01]: shipped"]),
        ("- Run:\n  ```sh\n  # a\n\n  - b\n  ```", ["Run:\n```sh\n# a\n\n- b\n```"]),
        (
            "Build with\n\n~~~\nmake\n~~~\nThen ship it.",
            ["Build with\n~~~\nmake\n~~~", "Then ship it."],
        ),
        ("# Build\n```\n• make\n```", ["Build:\n```\n• make\n```"]),
        ("| Env | Host |\n|-|-|\n| prod | a.io |", ["Env: prod; Host: a.io"]),
        ("<!-- a\n- b -->\n<rules>\n- Ask first <!-- c -->\n</rules>", ["Ask first"]),
        (
            "# 规则\n1、先跑测试\n2.不要用 any\n（3）提交要小",
            ["先跑测试", "不要用 any", "提交要小"],
        ),
        ("Use type hints\nPrefer pathlib\n@more.md", ["Use type hints", "Prefer pathlib"]),
        ("We ship with\nDocker on Fridays.", ["We ship with Docker on Fridays."]),
        ("- We ship with\n  Docker", ["We ship with Docker"]),
        ("- [Setup](#setup)\n- See [setup](#setup)", ["See [setup](#setup)"]),
        ("<details>\n<summary>More</summary>\n\n- Folded rule\n\n</details>", ["Folded rule"]),
        ("> - Quoted rule", ["Quoted rule"]),
        ("@AGENTS.md\n\n[![ci](a.svg)](b)\n\n---\n\n-\n- Real rule", ["Real rule"]),
    ],
)
def test_markdown_is_cut_into_statements(bring, stored, markdown, texts):
    assert bring("notes.md", markdown).problems == []
    assert stored("text") == texts


def test_headings_become_tags_or_the_category(bring, stored):
    bring("CLAUDE.md", "# CLAUDE.md\n## Coding style\n### Go\n- a b\n\nGit\n---\n**Hooks**\n- c d")
    assert [(each.text, each.category, each.tags) for each in stored()] == [
        ("Go: a b", "coding_style", ("go",)),
        ("Git > Hooks: c d", "workflow", ("git", "hooks")),
    ]


def test_an_item_keeps_the_heading_that_forbids_it(bring, stored):
    bring("a.md", "# Don't\n- Push to main\n- Never skip CI\n# How to avoid flakes\n- Seed it")
    assert stored("text") == [
        "Don't: Push to main",
        "Never skip CI",
        "How to avoid flakes: Seed it",
    ]


@pytest.mark.parametrize("globs", ["*.js,*.{ts,tsx}", '["*.js", "*.{ts,tsx}"]'])
def test_cursor_rules_keep_their_globs_as_paths(mnemo, write, stored, globs):
    content = f"---\ndescription: Web: types\nglobs: {globs}\n---\n- No any\n"
    run_import.run(mnemo, write(".cursor/rules/ts.mdc", content).parent)
    assert (stored("text"), stored("paths")) == (["No any"], [("*.js", "*.ts", "*.tsx")])


@pytest.mark.parametrize(
    ("settings", "paths"),
    [
        ("paths:\n  - src/**/*.py", ("src/**/*.py",)),
        ("applyTo: 'web/**'", ("web/**",)),
        ("applyTo: '**'", ()),
        ("globs: *.py\nalwaysApply: true", ()),
    ],
)
def test_a_rule_for_every_file_has_no_paths(bring, stored, settings, paths):
    bring("rule.md", f"---\n{settings}\n---\n- Ask first\n")
    assert stored("paths") == [paths]


def test_the_source_is_the_files_own_project_and_line(mnemo, write, stored, make_repo):
    api, web = make_repo("api"), make_repo("web")
    run_import.run(mnemo.at(web), write(api / "docs/AGENTS.md", "\n- Always use tabs"))
    run_import.run(mnemo.at(web), own := write(".claude/CLAUDE.md", "- The printer is upstairs"))
    assert [(each.project, each.file, each.line) for each in stored("source")] == [
        ("api", "docs/AGENTS.md", 2),
        (None, str(own), 1),
    ]


def test_a_guessed_category_makes_nothing_global(mnemo, write, stored, make_repo, monkeypatch):
    here = mnemo.at(make_repo("api"))
    piped = b"## Code style\n- Indent with tabs\n- I prefer short answers\n"
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(piped)))
    run_import.run(here, Path("-"))
    run_import.run(here, write("copy/a.md", "---\ntype: feedback\n---\nDo not mock the database"))
    assert stored("scope") == ["api", "global", "api"]


def test_a_linked_file_is_imported_without_mnemos_own_block(mnemo, add, write, stored):
    add("Prefers short answers")
    path = write("CLAUDE.md", "- Above the block\n")
    filesync.link_file(mnemo, path)
    path.write_text(path.read_text(encoding="utf-8") + "\n- Below the block\n", encoding="utf-8")
    assert "Prefers short answers" in path.read_text(encoding="utf-8")

    [skipped] = run_import.run(mnemo, path).skipped
    assert "own block" in skipped.cause
    assert stored("text") == ["Prefers short answers", "Above the block", "Below the block"]


def test_a_file_takes_the_scope_of_where_it_lies(mnemo, write, stored, make_repo):
    api, web = make_repo("api"), make_repo("web")
    run_import.run(mnemo.at(web), write(api / "AGENTS.md", "- Always use tabs"))
    run_import.run(mnemo.at(web), write(".claude/CLAUDE.md", "- The printer is upstairs"))
    assert stored("scope") == ["api", "global"]


def test_user_level_files_stay_global_in_a_dotfiles_repository(mnemo, home, bring, stored):
    git(home, "init")
    bring(".claude/CLAUDE.md", "- Always use tabs")
    assert stored("scope") == ["global"]


def test_a_refused_item_is_named_by_its_line(bring):
    report = bring("a.md", b"---\nglobs: a\n---\n\n- fine one\n- caf\xe9 au lait\n- fine two")
    assert (report.imported, [each.place for each in report.problems]) == (2, ["line 6"])


def test_nesting_past_the_limit_is_refused_and_not_cut_short(bring):
    with pytest.raises(InvalidError, match="nested too deeply"):
        bring("a.md", ">" * 5000 + " deep\n\n- after")
