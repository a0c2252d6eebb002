import json
import subprocess
from contextlib import suppress

from mnemo_tui.agents.shells import Shell
from tests.install.setups import read, snapshot
from tests.main_job import do_the_main_job
from tests.support import MNEMO, eventually, posix_only


@posix_only
def test_the_main_job(home):
    do_the_main_job(MNEMO, home)


def test_the_main_job_from_install_to_uninstall(with_model, cli, serve, write, home):
    """It needs no terminal and no git, so it also runs under Wine."""
    rules = write(".claude/CLAUDE.md", "# 我的规则\r\n\r\nBe brief.\r\n")
    before = snapshot(home)
    cli("install", "claude", "--yes")
    agent = serve()

    def recalled():
        return agent.call("search_memory", query="add a dependency")["results"][0]["text"]

    def shows(line):
        with suppress(PermissionError):  # Windows refuses a read while the file is being replaced.
            return line.encode() in rules.read_bytes()

    stored = agent.call("store_memory", text="Uses pnpm 一律如此", scope="global")
    [entry] = read(home / ".claude/settings.json")["hooks"]["SessionStart"]
    hook = entry["hooks"][0]
    words = (
        [hook["command"], *hook["args"]] if "args" in hook else Shell.POSIX.running(hook["command"])
    )
    event = json.dumps({"hook_event_name": "SessionStart", "session_id": "s1"}).encode()
    assert "Uses pnpm 一律如此".encode() in subprocess.check_output(words, input=event)

    cli("edit", stored["id"], "--text", "Uses pnpm 9 一律如此")
    eventually(lambda: shows("- Uses pnpm 9 一律如此\r\n"))
    rules.write_bytes(rules.read_bytes().replace(b"pnpm 9", b"pnpm 10"))
    eventually(lambda: recalled() == "Uses pnpm 10 一律如此")

    assert cli.json("doctor")["healthy"]
    agent.process.kill()  # Windows keeps a folder for as long as a server watches it.
    agent.process.wait()
    cli("uninstall", "--yes")
    assert snapshot(home) == before
