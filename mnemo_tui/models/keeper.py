"""A script that runs one command in an empty folder, and ends it with all that it started.

The job is a line of JSON on standard input. The command is ended when its time is up, or when
standard input closes, as it does even if mnemo is killed. The exit status, or null, and the two
output streams are printed as a JSON array. It imports nothing of mnemo's.
"""

import json
import os
import signal
import subprocess
import sys
import tempfile
import threading
from contextlib import suppress
from pathlib import Path

_MOST_BYTES = 1_000_000


def main() -> None:
    job = json.loads(sys.stdin.readline())
    with (
        tempfile.TemporaryDirectory(prefix="mnemo-llm-", ignore_cleanup_errors=True) as folder,
        tempfile.TemporaryFile() as given,
        tempfile.TemporaryFile() as output,
        tempfile.TemporaryFile() as errors,
    ):
        instruction = Path(folder, "instruction.md")
        instruction.write_text(job["instruction"], encoding="utf-8")
        given.write(job["input"].encode(errors="replace"))
        given.seek(0)
        process = subprocess.Popen(
            [word.replace("<instruction>", str(instruction)) for word in job["command"]],
            cwd=folder,
            stdin=given,
            stdout=output,
            stderr=errors,
            start_new_session=True,
        )
        threading.Thread(target=_end_with_caller, args=[process], daemon=True).start()
        with suppress(subprocess.TimeoutExpired):
            process.wait(job["seconds"])
        status = process.returncode
        _end(process)
        process.wait()
        output.seek(0)
        errors.seek(0)
        texts = [each.read(_MOST_BYTES).decode(errors="replace") for each in (output, errors)]
    print(json.dumps([status, *texts]))


def _end_with_caller(process: "subprocess.Popen[bytes]") -> None:
    os.read(0, 1)
    _end(process)


def _end(process: "subprocess.Popen[bytes]") -> None:
    if sys.platform != "win32":
        with suppress(OSError):
            os.killpg(process.pid, signal.SIGKILL)
    elif process.poll() is None:
        whole_tree = ["taskkill", "/F", "/T", "/PID", str(process.pid)]
        subprocess.run(whole_tree, capture_output=True, check=False)


if __name__ == "__main__":
    main()
