"""The plugins are what `mnemo install` writes, and give way to it."""

import json

import pytest

from mnemo_tui.agents import catalog
from mnemo_tui.hooks.answer import answer
from mnemo_tui.services import install
from scripts import plugins
from tests.install.setups import read, set_up, write

FACT = "Invoices are retried by the nightly billing worker"
HOOK_FILES = {
    "claude": "plugin/hooks/claude.json",
    "codex": "plugin/hooks/codex.json",
    "gemini": "hooks/hooks.json",
}


def test_the_committed_files_are_the_generated_ones():
    generated = plugins.files()
    found = (each for each in (plugins.ROOT / "plugin").rglob("*") if each.is_file())
    names = {*generated, *(each.relative_to(plugins.ROOT).as_posix() for each in found)}

    committed = {name: (plugins.ROOT / name).read_text(encoding="utf-8") for name in names}

    assert committed == generated, "run `python -m scripts.plugins`"


@pytest.mark.parametrize("name", HOOK_FILES)
def test_a_plugin_hears_the_same_events_as_an_install(name, mnemo):
    def outline(path):
        return {
            event: (entry.get("matcher"), entry["hooks"][0]["type"], entry["hooks"][0]["timeout"])
            for event, [entry] in read(path)["hooks"].items()
        }

    set_up(mnemo, name)

    assert outline(plugins.ROOT / HOOK_FILES[name]) == outline(catalog.named(name).user.hooks)


@pytest.mark.parametrize("project", [False, True], ids=["user", "project"])
def test_the_plugin_gives_way_to_an_install(project, mnemo, add, make_repo, serve):
    add(FACT, reviewed=False)
    repo = make_repo("api")
    event = json.dumps({"hook_event_name": "SessionStart", "cwd": str(repo)}).encode()

    def offered():
        brief = answer(mnemo.paths, event, "claude", by_plugin=True)
        return FACT in brief, bool(serve("--plugin-of", "claude", cwd=repo).tools)

    set_up(mnemo, "codex")
    assert offered() == (True, True)
    set_up(mnemo.at(repo), "claude", project=project)
    assert offered() == (False, False)


def test_an_install_leaves_the_skills_to_the_plugin(mnemo, home):
    set_up(mnemo, "claude")
    installed = {"plugins": {"mnemo@mnemo": [{"installPath": str(plugins.ROOT / "plugin")}]}}
    settings = read(home / ".claude/settings.json") | {"enabledPlugins": {"mnemo@mnemo": True}}
    write(home / ".claude", {"plugins/installed_plugins.json": json.dumps(installed)})
    write(home / ".claude", {"settings.json": json.dumps(settings)})
    assert "skill memory-partner once" in install.states(mnemo)[0].upgrade

    set_up(mnemo, "claude")

    assert not (home / ".claude/skills").exists()
    assert install.states(mnemo)[0].upgrade is None
