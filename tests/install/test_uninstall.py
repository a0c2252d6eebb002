import json
import shutil

import pytest

from mnemo_tui.agents import catalog
from mnemo_tui.core.model.selection import Selection
from mnemo_tui.services import filesync
from mnemo_tui.services.memories import queries
from tests.install.setups import OTHER_HOOK, USERS_FILES, read, set_up, snapshot, take_down, write

pytestmark = pytest.mark.usefixtures("no_agents_on_the_path")


@pytest.mark.parametrize("files", [{}, USERS_FILES], ids=["empty home", "user's files"])
def test_twice_is_once_and_uninstall_gives_back_every_byte(files, mnemo, home, add):
    write(home, files)
    add("Use pnpm, never npm")
    before = snapshot(home)

    set_up(mnemo, *catalog.NAMES)
    once = snapshot(home)
    assert not set_up(mnemo, *catalog.NAMES).changes
    assert snapshot(home) == once

    take_down(mnemo)
    assert snapshot(home) == before
    assert queries.count(mnemo, Selection()) == 1
    assert not take_down(mnemo).steps


def test_uninstall_leaves_no_parts_and_keeps_what_was_added_since(mnemo, home):
    write(home, USERS_FILES)
    set_up(mnemo)
    settings = read(home / ".claude/settings.json")
    settings["hooks"]["SessionEnd"][0]["hooks"] += OTHER_HOOK["hooks"]
    write(home, {".claude/settings.json": json.dumps(settings)})
    for name, old, new in (
        (".claude.json", ": 3", ": 4"),
        (".gemini/settings.json", "dark", "light"),
        (".codex/config.toml", '"o"', '"p"'),
    ):
        (home / name).write_bytes((home / name).read_bytes().replace(old.encode(), new.encode()))

    take_down(mnemo)

    hooks = {"SessionStart": [OTHER_HOOK], "SessionEnd": [OTHER_HOOK]}
    assert read(home / ".claude/settings.json") == {"hooks": hooks}
    files = snapshot(home)
    assert files[".claude.json"].decode() == USERS_FILES[".claude.json"].replace("3", "4")
    gemini = USERS_FILES[".gemini/settings.json"].replace("dark", "light")
    assert files[".gemini/settings.json"].decode() == gemini
    codex = USERS_FILES[".codex/config.toml"].replace('"o"', '"p"')
    assert files[".codex/config.toml"].decode() == codex


def test_an_edit_between_two_installs_survives_the_uninstall(mnemo, home):
    set_up(mnemo, "claude")
    write(home, {".claude.json": json.dumps(read(home / ".claude.json") | {"theme": "dark"})})

    set_up(mnemo, "claude", tools="core,graph")
    set_up(mnemo, "claude")
    assert read(home / ".claude.json")["mcpServers"]["mnemo"]["args"][-1] == "core,graph"

    take_down(mnemo)
    assert read(home / ".claude.json") == {"theme": "dark"}


def test_a_shared_part_goes_with_the_last_agent(mnemo, home):
    set_up(mnemo, "codex")
    set_up(mnemo, "gemini")

    take_down(mnemo, "codex")
    assert (home / ".agents/skills/memory-partner/SKILL.md").exists()
    assert not (home / ".codex").exists()

    take_down(mnemo, "gemini")
    assert snapshot(home) == {}


def test_a_file_that_the_user_linked_stays_linked(mnemo, home):
    filesync.link_file(mnemo, home / ".claude/CLAUDE.md")

    set_up(mnemo, "claude")
    take_down(mnemo)

    assert filesync.is_linked(mnemo, home / ".claude/CLAUDE.md")


def test_an_entry_written_by_hand_is_updated_and_later_given_back(mnemo, home):
    by_hand = {"command": "/old/mnemo", "args": ["serve", "--tools", "core,admin"], "trust": True}
    write(home, {".gemini/settings.json": json.dumps({"mcpServers": {"mnemo": by_hand}})})
    before = snapshot(home)

    set_up(mnemo, "gemini")

    [entry] = read(home / ".gemini/settings.json")["mcpServers"].values()
    assert entry["command"] != "/old/mnemo"
    assert (entry["args"], entry["trust"]) == (by_hand["args"], True)
    take_down(mnemo)
    assert snapshot(home) == before


def test_an_entry_written_by_hand_is_given_back_after_a_second_install_too(mnemo, home):
    theirs = {"starts": 1, "mcpServers": {"mnemo": {"command": "mnemo", "args": ["serve"]}}}
    write(home, {".claude.json": json.dumps(theirs)})
    set_up(mnemo, "claude")
    write(home, {".claude.json": json.dumps(read(home / ".claude.json") | {"starts": 2})})

    set_up(mnemo, "claude", tools="graph")
    take_down(mnemo)

    assert read(home / ".claude.json") == theirs | {"starts": 2}


def test_a_config_that_was_written_anew_between_two_installs_comes_back_whole(mnemo, home):
    set_up(mnemo, "claude")
    write(home, {".claude.json": '{ "mcpServers": { } }'})

    set_up(mnemo, "claude")
    take_down(mnemo)

    assert snapshot(home) == {".claude.json": b'{ "mcpServers": { } }'}


def test_a_config_that_two_agents_share_by_a_symlink_goes_with_the_last(mnemo, make_repo):
    repo = make_repo("api")
    write(repo, {".mcp.json": '{ "mcpServers": { } }', ".cursor/rules/a.mdc": "Be brief."})
    (repo / ".cursor/mcp.json").symlink_to("../.mcp.json")
    before = snapshot(repo)
    set_up(mnemo.at(repo), "claude", "cursor", project=True)

    take_down(mnemo, "claude")
    assert "mnemo" in read(repo / ".cursor/mcp.json")["mcpServers"]

    take_down(mnemo)
    assert snapshot(repo) == before


def test_uninstall_finds_this_stores_entries_after_the_data_was_deleted(cli, home):
    write(home, {".claude.json": '{"theme": "dark"}'})
    cli("install", "claude", "--yes", env={"HF_HUB_OFFLINE": "1"})
    shutil.rmtree(home / "mnemo")

    another_store = {"MNEMO_HOME": str(home / "other")}
    assert "Nothing is installed" in cli("uninstall", "--yes", env=another_store).stderr
    assert "by hand" in cli("uninstall", "--yes").stderr

    assert read(home / ".claude.json") == {"theme": "dark"}
    assert read(home / ".claude/settings.json") == {}


def test_skills_installed_for_a_plain_folder_can_be_removed_there(cli, home, tmp_path):
    write(home, {".claude/settings.json": "{}"})
    (tmp_path / "notes").mkdir()

    cli("skills", "install", "--project", cwd=tmp_path / "notes")
    assert len(list((tmp_path / "notes").rglob("SKILL.md"))) == 2
    cli("skills", "remove", "--project", cwd=tmp_path / "notes")

    assert list((tmp_path / "notes").rglob("SKILL.md")) == []
