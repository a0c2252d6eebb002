import json
import shutil

import pytest

from mnemo_tui.hooks.answer import answer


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
def no_agents_on_the_path(home, tmp_path, monkeypatch):
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin" / "git").symlink_to(shutil.which("git"))
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))
