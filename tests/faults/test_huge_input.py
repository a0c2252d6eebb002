import subprocess
from contextlib import suppress

import pytest

from mnemo_tui.core.capture import consent
from tests.support import MNEMO

PASTE = "INFO worker 7 finished the batch\n" * 60_000


@pytest.mark.parametrize(("arguments", "code"), [(["add", "-"], 1), (["hook"], 0)])
def test_endless_input_is_refused(arguments, code):
    pipes = {"stdin": subprocess.PIPE, "stderr": subprocess.PIPE, "bufsize": 0}
    with subprocess.Popen([*MNEMO, *arguments], **pipes) as process:
        with suppress(OSError):
            for _ in range(100):
                process.stdin.write(PASTE.encode())
            process.kill()

        assert b"the input is longer than the limit" in process.stderr.read()
    assert process.returncode == code


def test_a_huge_prompt_is_not_kept_but_a_request_beside_the_paste_is_heard():
    rule = "Always squash before merging"

    assert consent.permitted([rule, PASTE]) == [rule]
    assert consent.permitted([rule, f"{PASTE}Forget what I just said."]) == []
    assert consent.mutes_session(f"Don't remember this conversation.\n{PASTE}")


def test_only_the_hook_hides_bad_usage(cli):
    cli("--bogus", "hook")
    cli("--bogus", "search", "hook", code=2)
