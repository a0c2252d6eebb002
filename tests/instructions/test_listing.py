"""What `mnemo instructions` says that each agent loads."""

import json
from pathlib import Path

import pytest

from mnemo_tui.agents.at_imports import imports_in
from mnemo_tui.services.instructions import listing

SKILL = "---\nname: {}\ndescription: Ships it\n---\nSteps.\n"


@pytest.fixture
def repo(make_repo):
    return make_repo("harbor")


@pytest.fixture
def loads(mnemo, repo, write):
    def listed(agent, files, cwd=repo):
        for name, text in files.items():
            write(name[2:] if name.startswith("~") else repo / name, text)
        (found,) = listing.loadouts(mnemo.at(cwd), agent)
        return [
            (listing.name_of(each, repo), each.loads, listing.standing(each, repo))
            for each in found.instructions
            if each.path
        ]

    return listed


def test_claude_loads_in_order(loads, repo, home):
    notes = "~/.claude/projects/" + "".join(c if c.isalnum() else "-" for c in str(repo))
    files = {
        "~/.claude/CLAUDE.md": "Be brief",
        "CLAUDE.md": "See @docs/style.md, and not `@docs/quoted.md`.",
        "docs/style.md": "Also @deep.md and @../CLAUDE.md",
        "docs/deep.md": "Deep",
        "docs/quoted.md": "Quoted",
        "AGENTS.md": "Hidden",
        ".claude/rules/all.md": "Always",
        ".claude/rules/db/sql.md": "---\npaths:\n  - db/**\n---\nSometimes",
        f"{notes}/memory/MEMORY.md": "- note\n" * 201,
        f"{notes}/memory/ports.md": "Port 80",
        "web/CLAUDE.md": "Nested",
        "~/.claude/skills/ship/SKILL.md": SKILL.format("ship"),
        ".claude/skills/ship/SKILL.md": SKILL.format("ship"),
        ".agents/skills/other/SKILL.md": SKILL.format("other"),
    }
    cut = "the last 7 bytes are cut: it reads 200 lines or 25 kB of the index"
    assert loads("claude", files) == [
        ("~/.claude/CLAUDE.md", "at_start", ""),
        ("CLAUDE.md", "at_start", ""),
        ("docs/style.md", "at_start", ""),
        ("docs/deep.md", "at_start", ""),
        ("AGENTS.md", "never", "hidden by CLAUDE.md"),
        (".claude/rules/all.md", "at_start", ""),
        (".claude/rules/db/sql.md", "on_demand", "for db/**"),
        (f"{notes}/memory/MEMORY.md", "cut", cut),
        (f"{notes}/memory/ports.md", "on_demand", "when it opens the note"),
        ("web/CLAUDE.md", "on_demand", "when it works in web"),
        ("~/.claude/skills/ship/SKILL.md", "on_demand", "when it picks the skill"),
        (".claude/skills/ship/SKILL.md", "never", "hidden by ~/.claude/skills/ship/SKILL.md"),
    ]


def test_an_imported_file_is_not_hidden(loads, repo):
    files = {"CLAUDE.md": "@AGENTS.md", "AGENTS.md": "Use pnpm", "web/index.js": ""}
    assert [each[:2] for each in loads("claude", files)] == [
        ("CLAUDE.md", "at_start"),
        ("AGENTS.md", "at_start"),
    ]
    assert loads("claude", {}, repo / "web")[1][1] == "on_demand"
    assert [each[0] for each in loads("codex", {"AGENTS.md": "@CLAUDE.md"})] == ["AGENTS.md"]


def test_codex_shares_its_limit_among_the_files(loads, repo):
    files = {"AGENTS.md": "a" * 30_000, "web/AGENTS.md": "b", "web/AGENTS.override.md": "c" * 3000}
    assert loads("codex", files, repo / "web") == [
        ("AGENTS.md", "at_start", ""),
        (
            "web/AGENTS.override.md",
            "cut",
            "the last 232 bytes are cut: it reads 32 KiB of a project's files",
        ),
        ("web/AGENTS.md", "never", "hidden by web/AGENTS.override.md"),
    ]


def test_an_empty_file_hides_no_other(loads):
    files = {"CLAUDE.md": "", "AGENTS.md": "Use pnpm"}
    assert loads("claude", files) == [("AGENTS.md", "at_start", "")]
    files = {"~/.codex/AGENTS.override.md": "", "~/.codex/AGENTS.md": "Be brief"}
    assert loads("codex", files)[0] == ("~/.codex/AGENTS.md", "at_start", "")


def test_gemini_loads_the_users_files_of_every_name(loads):
    files = dict.fromkeys(("~/.gemini/AGENTS.md", "~/.gemini/GEMINI.md"), "Be brief")
    settings = {"~/.gemini/settings.json": '{"context": {"fileName": "AGENTS.md"}}'}
    assert loads("gemini", files | settings) == [(name, "at_start", "") for name in files]


def test_each_agent_follows_imports_by_its_own_rules(loads):
    text = "@a.md, @b.md @~/c.md @../d.md @文档.md @e.md。 <!-- @f.md -->"
    names = ("a.md", "b.md", "~/c.md", "../d.md", "文档.md", "e.md", "f.md")
    files = dict.fromkeys(names, "Text") | {"CLAUDE.md": text, "GEMINI.md": text}

    def imported(agent):
        return [Path(each[0]).name for each in loads(agent, files)[1:]]

    assert imported("claude") == ["a.md", "b.md", "c.md", "d.md"]
    assert imported("gemini") == ["b.md", "f.md"]


def test_skills_that_an_agent_skips_or_finds_deeper(loads):
    files = {
        ".agents/skills/group/deep/SKILL.md": SKILL.format("deep"),
        ".agents/skills/nameless/SKILL.md": "---\ndescription: Ships it\n---\n",
    }
    assert [each[1] for each in loads("codex", files)] == ["on_demand", "on_demand"]
    assert [each[2] for each in loads("gemini", files)] == ["skipped, since it has no name"]


def test_cursor_rules_say_when_they_load(loads):
    files = {
        ".cursor/rules/a.mdc": "---\nalwaysApply: true\n---\nA",
        ".cursor/rules/b.mdc": "---\nglobs: *.ts\nalwaysApply: false\n---\nB",
        ".cursor/rules/c.mdc": "---\ndescription: Releases\n---\nC",
    }
    assert [each[2] for each in loads("cursor", files)] == [
        "",
        "for *.ts",
        "when its description fits",
    ]


def test_only_enabled_plugins_bring_skills(loads, home):
    copies = {name: [{"installPath": str(home / name)}] for name in ("on", "off")}
    files = {f"~/{name}/skills/{name}/SKILL.md": SKILL.format(name) for name in copies} | {
        "~/.claude/plugins/installed_plugins.json": json.dumps({"plugins": copies}),
        "~/.claude/settings.json": json.dumps({"enabledPlugins": {"on": True, "off": False}}),
    }
    assert [each[0] for each in loads("claude", files)] == ["~/on/skills/on/SKILL.md"]


def test_what_counts_as_an_import(home):
    text = "@a.md, me@b.md \\@c.md\n  ```\n  @d.md\n  ```\n见 @文档.md。 <!-- @e.md --> @~/f\\ g.md"
    found = [(each.line, each.target) for each in imports_in(home / "x" / "CLAUDE.md", text)]
    assert found == [(1, home / "x/a.md"), (5, home / "x/文档.md"), (5, home / "f g.md")]


def test_the_command_needs_no_store_and_lists_the_brief_with_one(cli, repo, write, home):
    write(repo / "AGENTS.md", "Use pnpm\r\n".encode("utf-16"))
    assert "AGENTS.md" in cli("instructions", cwd=repo).stdout
    assert not (home / "mnemo").exists()
    cli("add", "Answer in English", "--scope", "global")
    (codex,) = cli.json("instructions", "--agent", "codex", cwd=repo)
    assert [each["kind"] for each in codex["instructions"]] == ["project", "brief"]
    assert codex["instructions"][0]["limit"] == 32 * 1024
    assert "unknown agent" in cli("instructions", "--agent", "vim", code=1).stderr
