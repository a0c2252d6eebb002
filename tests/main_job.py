"""The main job: an agent remembers, a person sees and edits, and CLAUDE.md follows."""

import json
import os
import subprocess

from benchmarks.harness import Client
from tests.support import eventually
from tests.terminal import Terminal


def do_the_main_job(mnemo, home):
    def run(*arguments):
        return subprocess.run([*mnemo, *arguments], check=True, capture_output=True).stdout

    def recalled():
        return agent.call("search_memory", query="package manager pnpm")["results"][0]["text"]

    (rules := home / ".claude" / "CLAUDE.md").parent.mkdir()
    rules.write_bytes(original := b"# My rules\n\nBe brief.\n")
    run("link", rules)
    assert "search_memory" in rules.read_text(encoding="utf-8")

    with Terminal(mnemo) as app, Client([*mnemo, "serve"], dict(os.environ), home) as agent:
        app.wait_for("Browse")
        stored = agent.call("store_memory", text="Uses pnpm as the package manager")
        app.wait_for("Uses pnpm as the")
        assert "pnpm" not in rules.read_text(encoding="utf-8")

        app.type("e")
        app.wait_for("save")
        app.type(" 一律如此\x13")
        edited = "Uses pnpm as the package manager 一律如此"
        eventually(lambda: f"- {edited}\n" in rules.read_text(encoding="utf-8"))

        text = rules.read_text(encoding="utf-8")
        rules.write_text(text.replace("Uses pnpm", "Uses pnpm 10"), encoding="utf-8")
        eventually(lambda: recalled() == edited.replace("pnpm", "pnpm 10"))

        app.type("q")
        assert app.process.wait(30) == 0

    history = json.loads(run("history", str(stored["id"]), "--json"))
    assert [each["author"].partition(":")[0] for each in history] == ["agent", "user", "file"]
    run("unlink", rules)
    assert rules.read_bytes() == original
