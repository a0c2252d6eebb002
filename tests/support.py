"""Helpers shared by the tests and the benchmarks."""

import json
import os
import shutil
import subprocess
import sys
import time
from datetime import UTC, datetime, timedelta

import pytest

from mnemo_tui.services.memories.gate import ChangeWriter

MNEMO = [sys.executable, "-m", "mnemo_tui"]

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="uses Linux's process limits")
posix_only = pytest.mark.skipif(
    os.name != "posix", reason="needs modes, signals, a POSIX shell or a terminal"
)

_KEPT = (
    "PATH",
    "TMPDIR",
    "TEMP",
    "TMP",
    "SYSTEMROOT",
    "SSL_CERT_FILE",
    "PYTEST_",
    "HF_HUB_",
    "TEXTUAL_",
)


def clean_environment(home):
    """Nothing in it can lead to a real store or to a real agent's configuration."""
    kept = {name: value for name, value in os.environ.items() if name.startswith(_KEPT)}
    return kept | {
        "HOME": str(home),
        "USERPROFILE": str(home),
        "MNEMO_HOME": str(home / "mnemo"),
        "HF_HUB_CACHE": str(home / "no-models"),
        "LANG": "C.UTF-8",
        "TZ": "UTC",
        "GIT_CONFIG_NOSYSTEM": "1",
        "GIT_AUTHOR_NAME": "Test",
        "GIT_AUTHOR_EMAIL": "test@example.com",
        "GIT_COMMITTER_NAME": "Test",
        "GIT_COMMITTER_EMAIL": "test@example.com",
    }


class Clock:
    def __init__(self):
        self.now = datetime(2026, 6, 1, 12, tzinfo=UTC)

    def __call__(self):
        return self.now

    def advance(self, **span):
        self.now += timedelta(**span)


class Cli:
    def __init__(self, cwd):
        self.cwd = cwd

    def __call__(self, *arguments, code=0, stdin="", cwd=None, env=None, **popen):
        """Run `mnemo`, and check its exit code and that it showed no traceback."""
        result = subprocess.run(
            [*MNEMO, *map(str, arguments)],
            input=stdin,
            cwd=cwd or self.cwd,
            env=os.environ | (env or {}),
            capture_output=True,
            encoding="utf-8",
            timeout=120,
            **popen,
        )
        assert result.returncode == code, result.stderr
        assert "Traceback" not in result.stderr
        assert "mnemo: unexpected" not in result.stderr
        return result

    def json(self, *arguments, **options):
        return json.loads(self(*arguments, "--json", **options).stdout)


def git(folder, *arguments):
    if os.name == "nt" and not shutil.which("git"):
        pytest.skip("there is no git, as under Wine")
    command = ["git", "-C", str(folder), *map(str, arguments)]
    return subprocess.run(command, check=True, capture_output=True, encoding="utf-8").stdout.strip()


def eventually(condition, seconds=30):
    """Wait for another thread or process, and return what `condition` then gives."""
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "the condition never came true"
        time.sleep(0.02)
    return result


def files_holding(folder, *words):
    """The files below a folder that hold any of the words, in any letter case."""
    # Closing a database file in this process would drop SQLite's locks on it, so a child reads.
    script = (
        "import os, sys, pathlib\n"
        "for path in pathlib.Path(sys.argv[1]).rglob('*'):\n"
        "    data = path.read_bytes().lower() if path.is_file() else b''\n"
        "    if any(os.fsencode(word).lower() in data for word in sys.argv[2:]):\n"
        "        print(path)"
    )
    command = [sys.executable, "-c", script, folder, *words]
    return subprocess.run(
        command, check=True, capture_output=True, encoding="utf-8"
    ).stdout.splitlines()


def add_memory(mnemo, draft):
    """Store a draft as it is, without the search for restatements that `admission` makes."""
    with ChangeWriter(mnemo, "add", typed=True) as change:
        return change.create(draft)


def seeds(default):
    """The seeds of a property test. MNEMO_TEST_SEEDS may give others, as `7` or `100-200`."""
    first, _, last = os.environ.get("MNEMO_TEST_SEEDS", default).partition("-")
    return range(int(first), int(last or first) + 1)
