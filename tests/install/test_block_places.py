"""The block goes where it hides nothing, and where no agent reads it twice."""

import pytest

from mnemo_tui.core.filesync.document import BEGIN
from mnemo_tui.services import install
from tests.install.setups import set_up, snapshot, write

pytestmark = pytest.mark.usefixtures("no_agents_on_the_path")

FACT = "Invoices are retried by the nightly billing worker"


def with_block(folder):
    return {name for name, data in snapshot(folder).items() if data and BEGIN.encode() in data}


@pytest.fixture
def here(mnemo, make_repo):
    return mnemo.at(make_repo("api"))


@pytest.mark.parametrize("agents", [["claude"], ["claude", "codex", "gemini", "cursor"]])
def test_a_file_that_imports_another_shares_its_block(agents, here):
    write(here.cwd, {"AGENTS.md": "Be brief.\n", "CLAUDE.md": "@AGENTS.md\n"})
    write(here.cwd, {"GEMINI.md": "See @./CLAUDE.md\n"})

    set_up(here, *agents, project=True)

    assert with_block(here.cwd) == {"AGENTS.md"}


def test_the_users_file_can_import_another_agents_too(mnemo, home, add, hook):
    add(FACT)
    write(home, {".codex/AGENTS.md": "Be brief.\n", ".claude/CLAUDE.md": "@~/.codex/AGENTS.md\n"})

    set_up(mnemo, "claude", "codex")

    assert with_block(home) == {".codex/AGENTS.md"}
    assert FACT not in hook("SessionStart", "claude"), "it has that from the imported file"


def test_an_import_that_the_agent_does_not_follow_shares_nothing(mnemo, home):
    write(home, {".claude/CLAUDE.md": "Be brief.\n", ".gemini/GEMINI.md": "@~/.claude/CLAUDE.md\n"})

    set_up(mnemo, "claude", "gemini")

    assert with_block(home) == {".claude/CLAUDE.md", ".gemini/GEMINI.md"}


def test_gemini_shares_the_file_that_the_projects_settings_name(here):
    settings = '{"context": {"fileName": "AGENTS.md"}}'
    write(here.cwd, {"AGENTS.md": "Be brief.\n", ".gemini/settings.json": settings})

    set_up(here, "codex", "gemini", project=True)

    assert with_block(here.cwd) == {"AGENTS.md"}


def test_an_empty_override_gets_no_block_that_would_hide_the_users_file(mnemo, home):
    write(home, {".codex/AGENTS.override.md": "", ".codex/AGENTS.md": "Be brief.\n"})

    set_up(mnemo, "codex")

    assert with_block(home) == {".codex/AGENTS.md"}


@pytest.mark.parametrize(
    ("before", "agents", "later", "fault"),
    [
        ({}, ["claude"], {"AGENTS.md": "Be brief.\n"}, "hides AGENTS.md"),
        (
            {"AGENTS.md": "Be brief.\n", "CLAUDE.md": "Mine\n"},
            ["claude", "codex"],
            {"CLAUDE.md": "@AGENTS.md\n"},
            "loaded twice",
        ),
    ],
)
def test_a_misplaced_block_is_a_fault_that_installing_again_mends(
    before, agents, later, fault, here
):
    write(here.cwd, before)
    set_up(here, *agents, project=True)
    for name, text in later.items():
        write(here.cwd, {name: text + snapshot(here.cwd).get(name, b"").decode()})

    claude = install.states(here)[0]
    assert fault in claude.problems[0]
    assert "--project" in claude.remedy

    set_up(here, "claude", project=True)
    assert with_block(here.cwd) == {"AGENTS.md"}
    assert (here.cwd / "CLAUDE.md").exists() == bool(before)
    assert install.states(here)[0].problems == ()
