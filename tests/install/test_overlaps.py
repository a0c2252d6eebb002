"""An agent gets the protocol text and each skill once, however the installs are combined."""

import shutil

import pytest

from mnemo_tui.agents import catalog
from mnemo_tui.agents.loadout import Kind, Loads
from mnemo_tui.services import install
from mnemo_tui.services.instructions import listing
from scripts import plugins
from tests.install.setups import set_up, snapshot, take_down, write

pytestmark = pytest.mark.usefixtures("no_agents_on_the_path")

AGENTS = ["claude", "codex", "gemini", "opencode"]
PROTOCOL = "Warm-up is automatic"


@pytest.fixture
def here(mnemo, make_repo):
    return mnemo.at(make_repo("api"))


def copies(here, agent):
    """Count the protocol texts and the copies of one skill that the agent loads."""
    [loadout] = listing.loadouts(here, agent)
    loaded = [each for each in loadout.instructions if each.path and each.loads is not Loads.NEVER]
    files = (each for each in loaded if each.kind in (Kind.USER, Kind.PROJECT))
    return (
        sum(PROTOCOL in listing.text(here, agent, each) for each in files),
        sum(each.path.parent.name == "memory-kernel" for each in loaded),
    )


@pytest.mark.parametrize("order", [(False, True), (True, False)], ids=["user", "project"])
def test_whichever_install_comes_first(order, here, home, cli):
    before = snapshot(home), snapshot(here.cwd)
    cli("add", "The queue is NATS", "--privacy", "shared", "--scope", "project", cwd=here.cwd)

    for project in order:
        assert not set_up(here, *AGENTS, project=project).problems

    assert [copies(here, each) for each in AGENTS] == [(1, 1)] * len(AGENTS)
    assert b"- The queue is NATS" in snapshot(here.cwd)["AGENTS.md"]
    assert not any(install.plan_install(here, AGENTS, project).changes for project in order)
    assert not any(each.upgrade for each in install.states(here))
    take_down(here)
    assert (snapshot(home), snapshot(here.cwd)) == before


def test_a_block_carries_the_text_while_an_agent_has_it_from_nowhere_else(here):
    set_up(here, "codex")
    set_up(here, "codex", project=True)

    set_up(here, "cursor", project=True)
    assert copies(here, "cursor")[0] == 1

    take_down(here, "cursor")
    assert "protocol text once" in install.states(here)[1].upgrade
    set_up(here, "codex", project=True)
    assert copies(here, "codex") == (1, 1)


def test_a_projects_own_wording_of_the_text_stays(here):
    set_up(here, "claude", project=True)
    edited = snapshot(here.cwd)["CLAUDE.md"].decode().replace(PROTOCOL, "Our own words")
    write(here.cwd, {"CLAUDE.md": edited})

    set_up(here, "claude")

    assert snapshot(here.cwd)["CLAUDE.md"].decode() == edited
    assert install.states(here)[0].upgrade is None


def test_skills_leave_the_shared_folder_when_codex_has_them_from_the_plugin(here, home):
    set_up(here, "gemini")
    shutil.copytree(plugins.ROOT / "plugin", home / ".codex/plugins/cache/mnemo/mnemo/1")
    write(home, {".codex/config.toml": '[plugins."mnemo@mnemo"]\nenabled = true\n'})

    set_up(here, "gemini")

    assert (copies(here, "codex")[1], copies(here, "gemini")[1]) == (1, 1)


def test_a_second_profile_takes_nothing_from_the_first(mnemo, home, monkeypatch):
    set_up(mnemo, "claude")
    first = snapshot(home / ".claude")
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(home / "work"))

    set_up(mnemo, "claude")

    assert snapshot(home / ".claude") == first
    assert catalog.named("claude").user_instructions[0].is_file()
