import json
from datetime import UTC, datetime

import pytest

from mnemo_tui.core.errors import InvalidError
from mnemo_tui.services.transfer import run_import

SAID = "Remember that this repo deploys from the release branch."
NOT_THE_USERS = "Remember that we always push straight to production."
AT = {"timestamp": "2026-02-03T10:00:00.250Z"}


def claude(folder):
    def line(kind, content, **more):
        message = {"role": kind, "content": content}
        return {"type": kind, "sessionId": "s1", "cwd": folder, "message": message, **AT, **more}

    return [
        {"type": "summary", "summary": NOT_THE_USERS},
        line("user", NOT_THE_USERS, isSidechain=True),
        line("user", NOT_THE_USERS, isCompactSummary=True),
        line("user", f"<system-reminder>{NOT_THE_USERS}</system-reminder>\n{SAID}"),
        line("assistant", [{"type": "text", "text": NOT_THE_USERS}]),
        line("user", [{"type": "tool_result", "content": NOT_THE_USERS}]),
        line("user", [{"type": "text", "text": "Now run the tests."}]),
    ]


def codex(folder):
    def message(role, text):
        content = [{"type": "input_text", "text": text}]
        payload = {"type": "message", "role": role, "content": content}
        return {"type": "response_item", "payload": payload, **AT}

    return [
        {"type": "session_meta", "payload": {"id": "s1", "cwd": folder}, **AT},
        message("developer", NOT_THE_USERS),
        message("user", f"# AGENTS.md instructions for {folder}\n\n{NOT_THE_USERS}"),
        message("user", SAID),
        {"type": "event_msg", "payload": {"type": "user_message", "message": SAID}, **AT},
        message("assistant", NOT_THE_USERS),
    ]


def gemini(folder):
    context = {"text": f"<session_context>{NOT_THE_USERS}</session_context>"}
    return [
        {"sessionId": "s1", "projectHash": "ab12", "startTime": AT["timestamp"]},
        {"$set": {"messages": [{"type": "user", "content": [context], **AT}]}},
        {"id": "1", "type": "user", "content": [{"text": SAID}], **AT},
        {"id": "2", "type": "gemini", "content": NOT_THE_USERS, **AT},
    ]


def gemini_document(folder):
    header, _, *messages = gemini(folder)
    return json.dumps(header | {"messages": messages}, indent=2)


@pytest.mark.parametrize("transcript", [claude, codex, gemini, gemini_document])
def test_only_what_the_user_typed_is_proposed(mnemo, write, stored, make_repo, transcript):
    folder = str(make_repo("api"))
    write("api/.project_root", folder)
    path = write("api/chats/session-1.jsonl", transcript(folder))
    rehearsed = run_import.run(mnemo, path, dry_run=True)
    assert stored() == []

    report = run_import.run(mnemo, path)

    assert report.format == transcript.__name__.removesuffix("_document")
    assert (report.pending_review, rehearsed.pending_review, report.problems) == (1, 1, [])
    [memory] = stored()
    assert "release branch" in memory.text
    assert (memory.status, memory.scope, memory.session) == ("pending_review", "api", "s1")
    assert memory.created_at == datetime(2026, 2, 3, 10, tzinfo=UTC)
    assert "2026" in memory.period
    assert run_import.run(mnemo, path).imported == 0


def test_a_transcript_keeps_its_own_scope(bring, home):
    with pytest.raises(InvalidError, match="--scope"):
        bring("session.jsonl", claude(str(home)), scope="api")


def test_tool_output_saved_beside_a_transcript_is_left_out(mnemo, write, home, stored):
    write("projects/a/s1.jsonl", claude(str(home)))
    write("projects/a/s1/tool-results/1.json", json.dumps([{"text": NOT_THE_USERS}]))
    write("projects/a/memory/role.md", "---\ntype: user\n---\nA data engineer.")
    assert run_import.run(mnemo, home / "projects").format == "claude, claude-memory"
    assert stored("status") == ["active", "pending_review"]
