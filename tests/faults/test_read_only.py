"""A data folder that cannot be written, as in an agent's sandbox."""

import ctypes
import json
import os
import shutil
import subprocess
import sys
from functools import partial
from pathlib import Path

import pytest

from tests.support import linux_only

pytestmark = linux_only

FACT = "Invoices are retried by the nightly billing worker"
RELEASED = Path(__file__).parents[1] / "released" / "1"


def without_roots_privilege():
    drop_capability, override_permissions = 24, 1
    if os.geteuid() == 0:
        ctypes.CDLL(None).prctl(drop_capability, override_permissions, 0, 0, 0)


def set_modes(folder, files, folders):
    for path in (*folder.rglob("*"), folder):
        path.chmod(folders if path.is_dir() else files)


@pytest.fixture
def sandboxed(cli, mnemo):
    """Runs a command that can read the data folder, and cannot write to it."""

    def run(*arguments, **options):
        set_modes(mnemo.paths.home, 0o400, 0o500)
        try:
            return cli(*arguments, preexec_fn=without_roots_privilege, **options)
        finally:
            set_modes(mnemo.paths.home, 0o600, 0o700)

    return run


@pytest.mark.parametrize("state", ["closed", "open elsewhere", "copied while open"])
def test_reading_works_and_writing_is_refused(state, mnemo, add, sandboxed, make_repo, tmp_path):
    add(FACT)
    if state == "copied while open":
        # Reading the files in this process would drop its locks on them.
        subprocess.run(["cp", "-r", mnemo.paths.home, tmp_path / "copy"], check=True)
        mnemo.close()
        (tmp_path / "copy" / "mnemo.db-shm").unlink()
        shutil.copytree(tmp_path / "copy", mnemo.paths.home, dirs_exist_ok=True)
    elif state == "closed":
        mnemo.close()
    run = partial(sandboxed, cwd=make_repo("unseen"))

    for command in (["search", "invoices"], ["list"], ["brief"], ["export"]):
        assert FACT in run(*command).stdout
    for name in ("SessionStart", "UserPromptSubmit"):
        event = {"hook_event_name": name, "session_id": name, "prompt": FACT}
        assert FACT in run("hook", stdin=json.dumps(event)).stdout
    refusal = run("add", "Cannot go in", code=1).stderr
    assert "read-only" in refusal
    assert "MNEMO_HOME" in refusal


def test_an_older_format_is_read_and_left_as_it_is(mnemo, sandboxed):
    mnemo.paths.home.mkdir()
    shutil.copy(RELEASED / "mnemo.db", mnemo.paths.database)

    exported = sandboxed("export").stdout

    assert exported.count("\n") == (RELEASED / "export.jsonl").read_bytes().count(b"\n")
    assert sandboxed("search", "pnpm", "--scope", "all").stdout
    assert "read-only" in sandboxed("add", "Cannot go in", code=1).stderr
    assert mnemo.paths.database.read_bytes() == (RELEASED / "mnemo.db").read_bytes()


def test_a_reader_follows_what_is_written_outside(mnemo, cli):
    script = (
        "from mnemo_tui.files.paths import Paths\n"
        "from mnemo_tui.services.context import Mnemo\n"
        "db = Mnemo.open(Paths.locate()).db\n"
        "while input():\n"
        "    print(db.value('SELECT count(*) FROM memories'), flush=True)"
    )
    cli("add", FACT)
    set_modes(mnemo.paths.home, 0o400, 0o500)
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "bufsize": 0}
    command = [sys.executable, "-c", script]
    with subprocess.Popen(command, preexec_fn=without_roots_privilege, **pipes) as reader:
        reader.stdin.write(b"count\n")
        assert reader.stdout.readline() == b"1\n"
        set_modes(mnemo.paths.home, 0o600, 0o700)
        cli("add", "Deploys need two approvals")

        assert reader.communicate(b"count\n\n")[0] == b"2\n"
