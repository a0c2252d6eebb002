"""Open files and closed pipes, which Windows treats differently. `make test-wine` runs them."""

import json
import os
import subprocess

import pytest

from mnemo_tui.core.filesync.link import FileState
from mnemo_tui.files import atomic, error_log
from mnemo_tui.services import filesync
from tests.support import MNEMO

windows_only = pytest.mark.skipif(os.name != "nt", reason="other systems replace an open file")

START = {"hook_event_name": "SessionStart", "session_id": "s1"}
PING = {"jsonrpc": "2.0", "id": 1, "method": "ping"}


@windows_only
def test_a_file_that_is_open_for_a_moment_is_replaced(write, monkeypatch):
    path = write("CLAUDE.md", "old")
    reader = path.open("rb")
    monkeypatch.setattr(atomic.time, "sleep", lambda _: reader.close())

    atomic.replace_file(path, b"new", was=b"old")

    assert (reader.closed, path.read_bytes()) == (True, b"new")


@windows_only
def test_a_file_that_stays_open_is_left_whole_and_the_cause_is_named(write, home):
    path = write("CLAUDE.md", "old")

    with path.open("rb"), pytest.raises(atomic.FileChangedError, match="open in another program"):
        atomic.replace_file(path, b"new", was=b"old")

    assert [each.read_bytes() for each in home.iterdir()] == [b"old"]


@windows_only
def test_a_linked_file_that_stays_open_is_pending_so_the_watcher_tries_again(mnemo, add, home):
    path = filesync.link_file(mnemo, home / "CLAUDE.md").path
    add("Use pnpm, never npm", scope="global")

    with path.open("rb"):
        assert filesync.sync(mnemo)[0].state is FileState.PENDING

    assert filesync.sync(mnemo)[0].exported == 1


@pytest.mark.parametrize(
    ("command", "given"),
    [("list", {}), ("export", {}), ("--help", {}), ("hook", START), ("serve", PING)],
)
def test_a_closed_pipe_ends_a_command_in_silence(command, given, add, mnemo):
    add("Use pnpm, never npm")
    reading, writing = os.pipe()
    os.close(reading)

    with os.fdopen(writing, "wb") as output:
        line = f"{json.dumps(given)}\n".encode()
        done = subprocess.run([*MNEMO, command], input=line, stdout=output, stderr=subprocess.PIPE)

    assert done.stderr == b""
    assert error_log.read(mnemo.paths.log) == []
