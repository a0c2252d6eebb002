import json
import os
import subprocess
import tomllib

import pytest

from mnemo_tui.agents import backups, catalog
from mnemo_tui.core.errors import NotFoundError, RefusedError
from mnemo_tui.core.filesync.document import BEGIN
from mnemo_tui.core.model.install_plan import InstallAction
from mnemo_tui.services import forget, install, projects
from tests.install.setups import OTHER_HOOK, USERS_FILES, read, set_up, snapshot, take_down, write

pytestmark = pytest.mark.usefixtures("no_agents_on_the_path")


def test_every_agent_present_gets_its_parts_with_absolute_paths(mnemo, home):
    write(home, USERS_FILES)

    assert not set_up(mnemo).problems

    entries = [
        read(home / ".claude.json")["mcpServers"]["mnemo"],
        tomllib.loads((home / ".codex/config.toml").read_text(encoding="utf-8"))["mcp_servers"][
            "mnemo"
        ],
        read(home / ".gemini/settings.json")["mcpServers"]["mnemo"],
        read(home / ".cursor/mcp.json")["mcpServers"]["mnemo"],
    ]
    for entry in entries:
        assert os.access(entry["command"], os.X_OK)
        assert entry["env"] == mnemo.paths.as_environment()
    opencode = read(home / ".config/opencode/opencode.jsonc")["mcp"]["servers"]["mnemo"]
    assert opencode["command"] == [entries[0]["command"], *entries[0]["args"]]
    assert read(home / ".claude/settings.json")["hooks"]["SessionStart"][0] == OTHER_HOOK
    assert read(home / ".cursor/hooks.json")["version"] == 1
    for name in (".claude/CLAUDE.md", ".codex/AGENTS.md", ".gemini/GEMINI.md"):
        assert BEGIN in (home / name).read_text(encoding="utf-8")
    for folder in (".claude", ".agents"):
        assert (home / folder / "skills/memory-kernel/SKILL.md").is_file()
    assert b'\t// mine\r\n\t"theme": "dark", // why\r\n' in snapshot(home)[".gemini/settings.json"]
    assert not (home / ".config/opencode/AGENTS.md").exists(), "it would hide ~/.claude/CLAUDE.md"


def test_setup_does_not_replace_a_crlf_file_that_is_a_link(mnemo, make_repo):
    repo = make_repo("api")
    write(repo, {"AGENTS.md": "# Rules\r\nBe brief.\r\n"})
    (repo / "CLAUDE.md").symlink_to("AGENTS.md")
    before = snapshot(repo)

    for _ in range(2):
        set_up(mnemo.at(repo), "claude", "codex", project=True)

    assert (repo / "CLAUDE.md").is_symlink()
    assert (repo / "AGENTS.md").read_bytes().startswith(before["AGENTS.md"])
    assert (repo / "AGENTS.md").read_text(encoding="utf-8").count(BEGIN) == 1
    take_down(mnemo)
    assert snapshot(repo) == before


@pytest.mark.parametrize(
    ("name", "text"),
    [
        (".claude.json", '{"mcpServers": '),
        (".claude.json", "[]"),
        (".claude/settings.json", '{"hooks": {"SessionEnd": "mine"}}'),
        (".codex/config.toml", "[broken"),
        (".claude/CLAUDE.md", f"{BEGIN}\nno end"),
        (".claude/skills/memory-kernel/SKILL.md", "Someone else's skill"),
    ],
)
def test_an_unusable_file_is_left_untouched_and_the_rest_goes_on(name, text, mnemo, home):
    write(home, {name: text})
    before = snapshot(home)

    [problem] = set_up(mnemo, "claude", "codex").problems

    assert str(home / name) in problem
    assert (home / name).read_text(encoding="utf-8") == text
    assert (home / ".codex/hooks.json").exists()
    take_down(mnemo)
    assert snapshot(home) == before


def test_another_server_called_mnemo_is_kept(mnemo, home):
    theirs = {"command": "mnemo"}
    write(home, {".claude.json": json.dumps({"mcpServers": {"mnemo": theirs}})})

    assert any("mnemo-tui" in note for note in set_up(mnemo, "claude").notes)

    servers = read(home / ".claude.json")["mcpServers"]
    assert (servers["mnemo"], servers["mnemo-tui"]["args"]) == (theirs, ["serve"])


@pytest.mark.parametrize("option", [["--tools", "facts"], ["--tools=core,facts"]])
def test_an_entry_keeps_its_toolsets_and_gains_those_the_protocol_names(option, mnemo, home):
    by_hand = {"command": "uvx", "args": ["mnemo-tui", "serve", *option]}
    write(home, {".claude.json": json.dumps({"mcpServers": {"mnemo": by_hand}})})

    set_up(mnemo, "claude")

    [entry] = read(home / ".claude.json")["mcpServers"].values()
    assert entry["args"] == ["serve", "--tools", "core,facts"]


def test_a_hook_written_by_hand_gets_no_twin_and_hooks_that_are_off_are_named(mnemo, home):
    by_hand = [{"hooks": [{"type": "command", "command": "~/bin/mnemo hook"}]}]
    settings = {"disableAllHooks": True, "hooks": {"SessionStart": by_hand}}
    write(home, {".claude/settings.json": json.dumps(settings)})

    assert any("disableAllHooks" in note for note in set_up(mnemo, "claude").notes)

    hooks = read(home / ".claude/settings.json")["hooks"]
    assert (hooks["SessionStart"], len(hooks["UserPromptSubmit"])) == (by_hand, 1)
    take_down(mnemo)
    assert read(home / ".claude/settings.json") == settings


@pytest.mark.parametrize("order", [(False, True), (True, False)], ids=["user", "project"])
def test_codex_has_our_hooks_once_whichever_install_came_first(order, mnemo, home, make_repo):
    repo = make_repo("api")
    before = snapshot(repo)

    for project in order:
        set_up(mnemo.at(repo), "codex", project=project)

    assert (home / ".codex/hooks.json").exists()
    assert [each.name for each in (repo / ".codex").iterdir()] == ["config.toml"]
    assert not any(
        install.plan_install(mnemo.at(repo), ["codex"], project).changes for project in order
    )
    take_down(mnemo)
    assert snapshot(repo) == before


@pytest.mark.parametrize(
    ("existing", "agents", "blocks"),
    [
        (["AGENTS.md"], ["claude"], {"AGENTS.md"}),
        (["CLAUDE.md"], ["opencode", "cursor"], {"CLAUDE.md"}),
        (["CLAUDE.md"], ["codex"], set()),
        (["AGENTS.md", ".claude/rules/style.md"], ["claude"], {"AGENTS.md"}),
        (["AGENTS.md", "CLAUDE.md"], ["claude", "codex"], {"AGENTS.md", "CLAUDE.md"}),
        (["AGENTS.override.md"], ["codex"], {"AGENTS.override.md"}),
        ([], ["claude"], {"CLAUDE.md"}),
        ([], catalog.NAMES, {"AGENTS.md", "GEMINI.md"}),
    ],
)
def test_no_new_file_hides_another(existing, agents, blocks, mnemo, make_repo):
    repo = make_repo("api")
    write(repo, dict.fromkeys(existing, "Be brief.\n") | {"src/app.py": ""})

    set_up(mnemo.at(repo / "src"), *agents, project=True)

    texts = {each.name: each.read_text(encoding="utf-8") for each in repo.glob("*.md")}
    assert texts.keys() == {name for name in (*existing, *blocks) if "/" not in name}
    assert {name for name, text in texts.items() if BEGIN in text} == blocks


def test_a_plain_folder_becomes_a_project_and_the_home_folder_does_not(mnemo, home, tmp_path):
    (tmp_path / "notes").mkdir()

    set_up(mnemo.at(tmp_path / "notes"), "claude", project=True)

    assert projects.current(mnemo.at(tmp_path / "notes" / ".claude")) == "notes"
    assert snapshot(home) == {}
    with pytest.raises(RefusedError, match="home folder"):
        install.plan_install(mnemo, ["claude"], project=True)


def test_a_project_cannot_point_the_install_at_files_outside_it(mnemo, home, make_repo):
    repo = make_repo("api")
    write(home, {"other.json": "{}"})
    (repo / ".mcp.json").symlink_to(home / "other.json")

    assert "leads out" in set_up(mnemo.at(repo), "claude", project=True).problems[0]
    assert (home / "other.json").read_text(encoding="utf-8") == "{}"


def test_moved_folders_and_renamed_instruction_files_are_followed(mnemo, home, monkeypatch):
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(home / "work"))
    monkeypatch.setenv("CODEX_HOME", str(home / "cx"))
    write(home, {".gemini/settings.json": '{"context": {"fileName": ["AGENTS.md"]}}'})

    set_up(mnemo, "claude", "codex", "gemini")

    assert {"work/.claude.json", "cx/config.toml", ".gemini/AGENTS.md"} <= snapshot(home).keys()


def test_a_further_file_name_for_gemini_brings_no_second_block(mnemo, home):
    set_up(mnemo, "gemini")
    settings = read(home / ".gemini/settings.json") | {"context": {"fileName": "AGENTS.md"}}
    write(home, {".gemini/settings.json": json.dumps(settings)})

    assert not set_up(mnemo, "gemini").changes


def test_backups_are_private_files_and_forgetting_reaches_them(mnemo, home, add):
    write(
        home, {".claude.json": '{"key": "hunter-2"}', ".claude/CLAUDE.md": "- Deploy on Tuesdays"}
    )
    memory = add("Deploy on Tuesdays")
    set_up(mnemo, "claude")
    copies = list(backups.folder(mnemo.paths).iterdir())
    assert {each.read_text(encoding="utf-8") for each in copies} == {
        '{"key": "hunter-2"}',
        "- Deploy on Tuesdays",
    }
    assert os.name != "posix" or not any(each.stat().st_mode & 0o077 for each in copies)
    assert not any(b"hunter-2" in each.read_bytes() for each in mnemo.paths.home.glob("*.db*"))

    forget.forget(mnemo, [memory.id], confirm=True)

    assert [each.suffix for each in backups.folder(mnemo.paths).iterdir()] == [".json"]


def test_states_name_what_was_lost_and_a_second_install_mends_it(mnemo, home):
    set_up(mnemo, "claude")
    write(home, {".claude/settings.json": "{}"})
    (home / ".claude/CLAUDE.md").unlink()

    claude, codex, *_ = install.states(mnemo)
    assert "has lost mnemo's hooks" in claude.problems[0]
    assert (codex.present, codex.installed) == (False, False)

    assert [each.action for each in set_up(mnemo).changes] == [
        InstallAction.ADD,
        InstallAction.UPDATE,
    ]
    assert install.states(mnemo)[0].problems == ()
    assert BEGIN in (home / ".claude/CLAUDE.md").read_text(encoding="utf-8")


def test_older_hooks_are_no_fault_and_are_upgraded_in_place(mnemo, home):
    set_up(mnemo, "codex")
    fresh = read(home / ".codex/hooks.json")["hooks"]
    older = dict.fromkeys(("SessionStart", "SubagentStart", "SessionEnd"), fresh["SessionStart"])
    older["UserPromptSubmit"] = [*fresh["SessionStart"], OTHER_HOOK]
    write(home, {".codex/hooks.json": json.dumps({"hooks": older})})

    codex = install.states(mnemo)[1]
    assert codex.problems == ()
    assert "`mnemo install codex` would add" in codex.upgrade

    set_up(mnemo, "codex")
    hooks = read(home / ".codex/hooks.json")["hooks"]
    assert hooks.keys() == fresh.keys()
    assert hooks["UserPromptSubmit"] == [*fresh["UserPromptSubmit"], OTHER_HOOK]
    assert install.states(mnemo)[1].upgrade is None


def test_hooks_call_the_server_by_the_name_that_it_got(mnemo, home):
    write(home, {".claude.json": '{"mcpServers": {"mnemo": {"command": "npx"}}}'})

    set_up(mnemo, "claude")

    [entry] = read(home / ".claude/settings.json")["hooks"]["PreToolUse"]
    assert entry["hooks"][0]["server"] == "mnemo-tui"


def test_with_no_agent_the_refusal_names_them(mnemo):
    with pytest.raises(NotFoundError, match="claude, codex"):
        install.plan_install(mnemo)


def test_the_command_shows_first_and_writes_only_with_consent(cli, home):
    write(home, {".codex/config.toml": ""})
    before = snapshot(home)

    assert "config.toml" in cli("install", "--dry-run").stdout
    assert "not confirmed" in cli("install", stdin="n\n", code=1).stderr

    assert snapshot(home) == before
    assert not (home / "mnemo").exists()


def test_offline_it_goes_on_and_the_recorded_hook_needs_no_environment(cli, home):
    data = home / "my data's place"
    graph = home / "memory.jsonl"
    entity = {"type": "entity", "name": "a", "entityType": "b", "observations": ["Port is 8410"]}
    graph.write_text(json.dumps(entity), encoding="utf-8")
    env = {"HF_HUB_OFFLINE": "1", "MNEMO_HOME": str(data), "MEMORY_FILE_PATH": str(graph)}

    said = cli("install", "codex", "--yes", env=env).stderr
    assert "without the model" in said
    assert "`mnemo model download --judge`" in said
    assert "approve" in said
    assert cli.json("list", env=env) == [], "--yes imports nothing"
    assert "Imported 1 memory" in cli("install", "codex", stdin="y\n", env=env).stderr

    [group] = read(home / ".codex/hooks.json")["hooks"]["SessionStart"]
    reply = subprocess.check_output(
        group["hooks"][0]["command"],
        shell=True,
        input=b'{"hook_event_name": "SessionStart"}',
        env={"HOME": str(home / "elsewhere")},
    )
    assert b"Port is 8410" in reply
