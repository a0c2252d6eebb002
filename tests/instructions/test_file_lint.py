"""Lint for instruction files and skills, linked or not."""

import pytest

from mnemo_tui.core.health.findings import Check, Fix
from mnemo_tui.core.model.draft import Draft, Origin
from mnemo_tui.core.model.source import Source
from mnemo_tui.services.health import fixes, lint
from mnemo_tui.services.memories import admission, history, queries
from tests.support import add_memory, git

SECRET = "ghp_" + "a1B2c3D4e5" * 3 + "F6g7H8"
PORT, OTHER_PORT = "The API listens on port 8410", "The API listens on port 8420"
FILES = {
    ".gitignore": "dist/\ncache/*\n",
    "Makefile": "test lint: deps\n\ttrue\ndeploy-%:\n\ttrue\nFLAGS := -v\n",
    "justfile": "@fmt *args:\n  true\n",
    "web/package.json": '{"scripts": {"build": "vite", "test:unit": "vitest"}}',
    "web/src/dates.ts": "",
    "src/sync/mod.rs": "",
    "src/old_sync.rs": "",
    "tools/release.sh": "",
}


@pytest.fixture
def repo(make_repo, write):
    folder = make_repo("harbor")
    for name, text in FILES.items():
        write(folder / name, text)
    git(folder, "add", ".")
    git(folder, "commit", "-m", "Add")
    git(folder, "rm", "-r", "src/old_sync.rs", "tools")
    git(folder, "commit", "-m", "Remove")
    return folder


@pytest.fixture
def found(mnemo, repo, write):
    def in_file(text, name="AGENTS.md"):
        report = lint.of_files(mnemo.at(repo), [write(repo / name, text)])
        return [(each.place.line, each.check, each.message) for each in report.findings]

    return in_file


def test_what_is_gone_is_found(found):
    lines = {
        "Sync is in `src/old_sync.rs:12`.": "names src/old_sync.rs, which was removed",
        "脚本在tools/下。": "names tools/, which was removed",
        "Dates are in **src/dates.rs**": "names src/dates.rs, which does not exist",
        "See [it](docs/a%20b.md#top).": "names docs/a b.md, which does not exist",
        "See `web/mod.rs`.": "names web/mod.rs, which does not exist; there is src/sync/mod.rs",
        "Read @docs/style.md.": "imports docs/style.md, which does not exist",
        "Run `make tests`.": "runs `make tests`, but the project has no such target; it has test",
        "`cd web && pnpm test:e2e`": "runs `pnpm test:e2e`, but the project has no such script",
        "Run `just docs`.": "runs `just docs`, but the project has no such recipe",
    }
    messages = [(line, message) for line, _, message in found("\n".join(lines))]
    assert messages == list(enumerate(lines.values(), 1))


def test_what_was_never_meant_to_exist_is_not(found):
    text = """\
Code is in `src/sync/mod.rs`, `src/dates.ts`, `web/src/dates` and `src/**/*.rs`.
The build is `dist/app/main.js`, with `cache/`. Use and/or, Node.js, @types/node and @maya.
Tests look like `src/test_foo.py` or `src/<name>/main.rs`, e.g. `src/billing.rs`.
Create `src/config.rs` first. Never import `src/old_sync.rs`.
- **DON'T** call `src/a.rs`, `src/b.rs` or `src/c.rs`.
If the project has `src/old_sync.rs`, update it.
The engine (`src/old_sync.rs`, now deleted) was slow; `bun run tsc` checks it.
Example: [a rule](docs/prisma.md). Code imports `../dates.ts`.
See https://example.com/src/a.py, [the site](https://example.com/b.md) and [above](#top).
Please make sure to run `make lint`, `make deploy-eu`, `just fmt` and `npm run build`.
Use `pnpm install`, `pnpm vitest`, `yarn test:unit`, `make -C other all` and `npm run <script>`.
<!-- src/commented.rs -->
```python
make things
import "src/sample.py"
```
"""
    assert found(text) == []


@pytest.mark.parametrize(
    "text",
    [
        "Keep modules small (e.g. `src/old_sync.rs`).",
        "Store one-off scripts in `tools/`.",
        "Add `npm run seed` to the scripts.",
        "If you changed the schema run `make migrate`.",
        "The engine is in the `harbor-pro` repo, at `src/old_sync.rs`.",
        "Sync was ported from `src/old_sync.rs`.",
        "`src/old_sync.rs` 已删除。",
        "Rules: `.cursor/rules/`",
        "```rust\n// As in src/old_sync.rs\n```",
    ],
)
def test_what_a_sentence_does_not_expect_here_is_not_dead(found, text):
    assert found(text) == []


def test_an_excuse_covers_only_its_own_sentence(found):
    text = "The UI is in another repo. Create a branch. Sync is in `src/old_sync.rs`."
    assert [each[1] for each in found(text)] == [Check.DEAD_PATH]


@pytest.mark.parametrize("folder", ["templates/api", "docs/archive"])
def test_a_template_or_an_archive_is_not_held_to_this_tree(found, folder):
    text = f"Run `make seed` on `src/old_sync.rs`.\nUse {SECRET}"
    assert [each[1] for each in found(text, f"{folder}/AGENTS.md")] == [Check.SECRET]


def test_a_key_passes_only_if_it_is_made_up_and_in_an_example(found):
    made_up = "AKIA" + "Q7XW2M4P9EXAMPLE"
    text = f"""\
Bad example:
```
key = "{made_up}"
token = "{SECRET}"
```
Deploy with {made_up}.
HOOK_SECRET="/private_$(openssl rand -hex 16)"
The webhook slug is `hb_mcp_webhook_proxy_dev`.
"""
    assert [each[:2] for each in found(text)] == [(4, Check.SECRET), (6, Check.SECRET)]


def test_a_long_history_must_know_a_path_or_its_namesake(found, repo, write):
    for number in range(50):
        write(repo / f"old/{number}.rs", "")
    git(repo, "add", ".")
    git(repo, "commit", "-m", "Add")
    git(repo, "rm", "-r", "old")
    git(repo, "commit", "-m", "Remove")
    assert [each[0] for each in found("See `src/theirs.rs`.\nSee `web/mod.rs`.")] == [2]


def test_a_command_in_a_code_block_is_checked(found):
    assert found("1. Then:\n   ```bash\n   $ CI=1 npm run deploy # ship\n   ```")[0][:2] == (
        3,
        Check.DEAD_COMMAND,
    )


@pytest.mark.parametrize(
    ("frontmatter", "line", "cause"),
    [
        ("name: ship\ndescription: >\n  Ships: it\nmodel: any", None, None),
        ("name: Ship_It\ndescription: Ships", 2, "lower-case"),
        ("description: Ships\nname: deploy", 3, "its folder, ship"),
        ("name: ship", 1, "no description"),
        (f"name: ship\ndescription: {'x' * 1025}", 3, "limit is 1,024"),
        ("name: ship\ndescription: Use when: shipping", 3, "not valid YAML"),
        ("name: ship\ndescription: [a, b]", 3, "not plain text"),
    ],
)
def test_a_skill_is_held_to_its_format(found, frontmatter, line, cause):
    text = f"---\n{frontmatter}\n---\nRun `npm run any` on src/app.py.\n"
    findings = found(text.replace("\n", "\r\n").encode("utf-8-sig"), "skills/ship/SKILL.md")
    assert [(each[0], cause in each[2]) for each in findings] == [(line, True)] * bool(line)


def test_a_skill_must_begin_with_its_frontmatter(found):
    [finding] = found("# Ship\n---\nname: ship\ndescription: Ships\n---\n", "ship/SKILL.md")
    assert finding[:2] == (1, Check.SKILL_FORMAT)
    assert found("# Broken on purpose", "tests/fixtures/ship/SKILL.md") == []
    assert found("# Broken on purpose", "tests/cases/ship/SKILL.md") == []
    assert len(found("# Runs the tests", "skills/test/SKILL.md")) == 1


def test_plain_lint_reads_what_agents_load_without_a_link(mnemo, repo, write):
    here = mnemo.at(repo)
    write(".claude/CLAUDE.md", "Run `make anything` in src/any.rs, and read @gone.md")
    write(repo / "AGENTS.md", f"- {PORT}\n- Never commit to main\n")
    (repo / "CLAUDE.md").symlink_to("AGENTS.md")
    add_memory(here, Draft(text=OTHER_PORT, scope="project"))
    add_memory(here, Draft(text="Never commit to main", scope="project"))
    findings = lint.run(here).findings
    assert [(each.check, each.place.path.name, each.memory_ids) for each in findings] == [
        (Check.CONTRADICTION, "AGENTS.md", (1,)),
        (Check.DEAD_PATH, "CLAUDE.md", ()),
    ]


def test_a_second_run_writes_nothing_that_would_make_the_app_run_it_again(mnemo, repo):
    here = mnemo.at(repo)
    for text in (PORT, OTHER_PORT, "Dates are parsed in web/src/dates.ts"):
        admission.store(here, Draft(text=text, scope="project"))
    git(repo, "mv", "web/src/dates.ts", "web/src/times.ts")
    assert set(lint.run(here).counts) == {Check.CONTRADICTION, Check.OUTDATED}
    mark = queries.commit_mark(here)
    lint.run(here)
    assert queries.commit_mark(here) == mark


def test_a_memory_does_not_contradict_the_file_that_it_came_from(mnemo, repo, found):
    origin = Origin(source=Source(file=str(repo / "AGENTS.md")))
    add_memory(mnemo.at(repo), Draft(text=OTHER_PORT, scope="project", origin=origin))
    assert found(PORT) == []
    assert [each[1] for each in found(PORT, "CLAUDE.md")] == [Check.CONTRADICTION]


def test_files_contradict_each_other_unless_they_govern_different_folders(mnemo, repo, write):
    def checks(one, other):
        files = [write(repo / one, PORT), write(repo / other, OTHER_PORT)]
        return [each.check for each in lint.of_files(mnemo.at(repo), files).findings]

    assert checks(".claude/rules/api.md", ".cursor/rules/api.mdc") == [Check.CONTRADICTION]
    assert checks("CLAUDE.md", "docs/api.md") == [Check.CONTRADICTION]
    assert checks("web/AGENTS.md", "src/AGENTS.md") == []
    assert checks("AGENTS.md", "src/AGENTS.md") == []


def test_the_rows_of_a_list_are_no_rivals(found):
    text = """\
- Run unit tests (SQLite): `just fmt sqlite`
- Run unit tests (Postgres): `just fmt postgres`

Only acceptable when:

- Timeout: 15 seconds

Never acceptable:

- Timeout: 30 seconds
- Open: `http://localhost:5100`
- Open docs: `http://localhost:8100/docs`
- `legacy`: the first API. Requests go to port 8410.
- `modern`: the second API. Requests go to port 8420.
"""
    assert found(text) == []
    assert [each[1] for each in found(f"- {PORT}\n- {OTHER_PORT}")] == [Check.CONTRADICTION]


def test_several_findings_are_dismissed_in_one_step(mnemo, repo, write):
    here = mnemo.at(repo)
    write(repo / "AGENTS.md", "Run `make a1`.\n\nRun `make b2`.\n")
    assert len(fixes.apply_to_all(here, lint.run(here).findings, Fix.DISMISS)) == 2
    assert lint.run(here).findings == []
    history.undo(here)
    assert len(lint.run(here).findings) == 2


def test_the_command_fits_ci(cli, repo, write, home):
    write(repo / "AGENTS.md", f"# Rules\n\nRun `make seed`.\nSee src/a.py with {SECRET}\n")
    write(repo / "CLAUDE.md", "Run `make test`.\n")
    result = cli("lint", "AGENTS.md", "CLAUDE.md", "--fail-under", "100", cwd=repo, code=1)
    assert [line.split(": ")[:2] for line in result.stdout.splitlines()] == [
        ["AGENTS.md:3", "dead_command"],
        ["AGENTS.md:4", "secret"],
    ]
    assert SECRET not in result.stdout + cli("lint", "AGENTS.md", "--json", cwd=repo).stdout
    assert cli("lint", "CLAUDE.md", "--fail-under", "100", cwd=repo).stdout == ""
    assert "gone.md: No such file" in cli("lint", "gone.md", code=1).stderr
    assert not (home / "mnemo").exists()


@pytest.mark.parametrize(
    ("one", "other", "conflict"),
    [
        ("Use pnpm, never npm", "Always use npm to install packages", True),
        ("Use tabs for indentation", "Use spaces for indentation", True),
        ("Always squash commits before merging", "Never squash commits before merging", True),
        ("使用 pnpm 安装依赖", "使用 npm 安装依赖", True),
        ("It is rebuilt on each push", "It is never rebuilt on each push", False),
        ("Plain Async Client", "Plain Sync Client", False),
        ("Keep fixtures synchronized with models", "Invoice syncing (`SyncTask`)", False),
        ("Show both DO and DON'T examples", 'For example, "rent for May"', False),
    ],
)
def test_two_files_contradict_only_with_rules(mnemo, repo, write, one, other, conflict):
    files = [write(repo / "CLAUDE.md", f"- {one}"), write(repo / "AGENTS.md", f"- {other}")]
    assert list(lint.of_files(mnemo.at(repo), files).counts) == [Check.CONTRADICTION] * conflict
