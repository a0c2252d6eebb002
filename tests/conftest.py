import json
import os
import shutil
from contextlib import ExitStack
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from benchmarks.harness import Client
from mnemo_tui.core.model.actor import Actor
from mnemo_tui.core.model.draft import Draft
from mnemo_tui.files.paths import Paths
from mnemo_tui.hooks.answer import answer
from mnemo_tui.services.context import Mnemo
from mnemo_tui.services.transfer import run_import
from tests.support import MNEMO, Cli, Clock, add_memory, clean_environment, git

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=60,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")

MODEL_CACHE = Paths.locate().model_cache


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """Every test gets a scratch HOME, a clean environment and, unless it asks, no model."""
    folder = tmp_path / "home"
    folder.mkdir()
    environment = clean_environment(folder)
    for name in os.environ.keys() - environment.keys():
        monkeypatch.delenv(name)
    for name, value in environment.items():
        monkeypatch.setenv(name, value)
    monkeypatch.chdir(folder)
    return folder


@pytest.fixture
def with_model(home, monkeypatch):
    """Use the real embedding model. List this fixture before `mnemo`."""
    if not any(MODEL_CACHE.glob("models--Xenova--all-MiniLM-L6-v2/snapshots/*")):
        pytest.fail("the embedding model is missing; `make test` or `mnemo model download` gets it")
    monkeypatch.setenv("HF_HUB_CACHE", str(MODEL_CACHE))


@pytest.fixture
def with_judge(with_model):
    """Use the real entailment model too. List this fixture before `mnemo`."""
    if not any(MODEL_CACHE.glob("models--cross-encoder--nli-*/snapshots/*/model.safetensors")):
        pytest.fail("the judge is missing; `make test` or `mnemo model download --judge` gets it")


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture
def mnemo(home, clock):
    """The store as the user sees it, outside any project, on a clock that stands still."""
    store = Mnemo.open(Paths.locate(), cwd=home, clock=clock)
    yield store
    store.close()


@pytest.fixture
def agent(mnemo):
    return mnemo.acting_as(Actor("agent", "claude"))


@pytest.fixture
def add(mnemo):
    def add_one(text, **fields):
        return add_memory(mnemo, Draft(text=text, **fields))

    return add_one


@pytest.fixture
def cli(home):
    """The real command, in a subprocess, on the same store as `mnemo` but on the real clock."""
    return Cli(home)


@pytest.fixture
def serve(home):
    """Starts real servers, each with a bare client, and stops them afterwards."""
    with ExitStack() as servers:
        yield lambda *options, cwd=home: servers.enter_context(
            Client([*MNEMO, "serve", *options], dict(os.environ), cwd)
        )


@pytest.fixture
def make_repo(tmp_path):
    def make(name, remote=None):
        folder = tmp_path / "code" / name
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True)
        git(folder, "init", "--initial-branch", "main")
        git(folder, "commit", "--allow-empty", "--message", f"Start {name} {os.urandom(4).hex()}")
        if remote:
            git(folder, "remote", "add", "origin", remote)
        return folder

    return make


@pytest.fixture
def hook(mnemo, home):
    """Send one event in-process, and return the text that the agent would be given."""

    def send(name, agent=None, **fields):
        event = {"hook_event_name": name, "session_id": "s1", "cwd": str(home)} | fields
        reply = answer(mnemo.paths, json.dumps(event).encode(), agent)
        if not reply:
            return ""
        view = json.loads(reply)
        if name[0].islower():
            return view["additional_context"]
        assert view["hookSpecificOutput"]["hookEventName"] == name
        return view["hookSpecificOutput"]["additionalContext"]

    return send


@pytest.fixture
def write(home):
    """Save text, bytes or a list of JSON lines under HOME."""

    def write_file(name, content):
        if isinstance(content, list):
            content = "".join(json.dumps(line, ensure_ascii=False) + "\n" for line in content)
        path = home / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write_file


@pytest.fixture
def bring(mnemo, write):
    def import_file(name, content, **options):
        return run_import.run(mnemo, write(name, content), **options)

    return import_file


@pytest.fixture
def no_agents_on_the_path(home, tmp_path, monkeypatch):
    if os.name == "nt":  # git needs its own folder, and npm installs an agent as a .cmd file.
        kept = (each for each in os.get_exec_path() if not any(Path(each).glob("*.cmd")))
        monkeypatch.setenv("PATH", os.pathsep.join(kept))
        return
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin" / "git").symlink_to(shutil.which("git"))
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))
