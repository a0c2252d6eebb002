"""How often tool hooks speak, on real Claude Code transcripts replayed in a clone of their project.

python -m benchmarks.replay CLONE TRANSCRIPT_FOLDER CLAUDE.md docs/pitfalls.md
"""

import argparse
import json
import statistics
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from benchmarks.harness import scratch
from mnemo_tui.core.model.actor import Actor
from mnemo_tui.core.model.selection import Selection
from mnemo_tui.core.sessions import handover_text
from mnemo_tui.hooks import answer
from mnemo_tui.hooks.event import Event
from mnemo_tui.services.context import Mnemo
from mnemo_tui.services.memories import queries
from mnemo_tui.services.sessions import log
from mnemo_tui.services.transfer import run_import

Json = dict[str, Any]
_TOOL_MOMENTS = ("file", "command", "error")


def events(transcript: Path, clone: Path) -> Iterator[Json]:
    """The hook events that the session would have sent, had it run in `clone`."""
    text = transcript.read_text(encoding="utf-8", errors="replace")
    lines = [each for each in text.split("\n") if each.startswith('{"') and each.endswith("}")]
    folder = next(filter(None, (json.loads(each).get("cwd") for each in lines)), None)
    calls: dict[str, Json] = {}
    said = ""
    yield {"hook_event_name": "SessionStart"}
    for line in (json.loads(each.replace(folder, str(clone))) for each in lines if folder):
        content = line.get("message", {}).get("content") or []
        if line.get("isSidechain") or line.get("isMeta"):
            continue
        for part in [{"type": "text", "text": content}] if isinstance(content, str) else content:
            match line["type"], part["type"]:
                case "assistant", "text":
                    said = part["text"]
                case "user", "text" if line.get("isCompactSummary"):
                    yield {"hook_event_name": "PostCompact", "compact_summary": part["text"]}
                    yield {"hook_event_name": "SessionStart", "source": "compact"}
                case "user", "text" if not part["text"].startswith(("<", "[Request interrupted")):
                    yield {"hook_event_name": "Stop", "last_assistant_message": said}
                    yield {"hook_event_name": "UserPromptSubmit", "prompt": part["text"]}
                    said = ""
                case _, "tool_use":
                    calls[part["id"]] = {"tool_name": part["name"], "tool_input": part["input"]}
                    yield {"hook_event_name": "PreToolUse", **calls[part["id"]]}
                case _, "tool_result" if call := calls.get(part["tool_use_id"]):
                    failed = part.get("is_error")
                    name = "PostToolUseFailure" if failed else "PostToolUse"
                    result = {"error" if failed else "tool_response": part.get("content")}
                    yield {"hook_event_name": name, **call, **result}
    yield {"hook_event_name": "Stop", "last_assistant_message": said}


def replay(mnemo: Mnemo, transcript: Path) -> int:
    """Send one session's events, and return how many of its tool calls reached a hook."""
    session, calls = mnemo.acting_as(Actor("agent", "claude"), transcript.stem), 0
    for fields in events(transcript, mnemo.cwd):
        # With no agent named, a memory is not passed over for standing in CLAUDE.md.
        if event := Event.parse(fields | {"session_id": session.session}, None):
            answer.reply(session, event)
            calls += event.name == "PreToolUse"
    return calls


def show(report: log.SessionReport) -> None:
    for delivery in (each for each in report.deliveries if each.moment in _TOOL_MOMENTS):
        print(f"{delivery.moment}: {delivery.trigger[:120]}")
        for each in (each for each in delivery.memories if not each.is_cut):
            print(f"    {each.reason}: {each.text[:160]!r}")
    if report.note:
        print(*handover_text.lines(report.note, report.active_at, 2400), "", sep="\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clone", type=Path)
    parser.add_argument("transcripts", type=Path, help="a folder of .jsonl files")
    parser.add_argument("memories", nargs="+", help="the clone's files to import as memories")
    parser.add_argument("--show", action="store_true", help="print each delivery and note")
    options = parser.parse_args()
    with scratch() as home:
        mnemo = home.open().at(options.clone.resolve())
        for name in options.memories:
            run_import.run(mnemo, mnemo.cwd / name)
        calls = {
            each.stem: replay(mnemo, each) for each in sorted(options.transcripts.glob("*.jsonl"))
        }
        reports = [log.report(mnemo, session) for session, count in calls.items() if count]
        memories = queries.count(mnemo, Selection())
    for report in reports if options.show else ():
        show(report)
    spoken = [[each for each in one.deliveries if each.moment in _TOOL_MOMENTS] for one in reports]
    moments = Counter(each.moment.value for one in spoken for each in one)
    print(f"{memories} memories, {len(reports)} sessions, {sum(calls.values())} tool calls")
    print(
        f"calls that brought memories: {moments.total() / sum(calls.values()):.1%} {dict(moments)}"
    )
    for name, sizes in (
        ("deliveries", list(map(len, spoken))),
        ("characters", [sum(each.chars for each in one) for one in spoken]),
    ):
        print(f"{name} in a session: median {statistics.median(sizes):g}, most {max(sizes)}")


if __name__ == "__main__":
    main()
