"""Asking a coding agent's command one question, so that nothing of it outlives the answer."""

import json
import subprocess
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path

from mnemo_tui.core.display import one_line
from mnemo_tui.models.llm import LlmError

INSTRUCTION_FILE = "<instruction>"
"""Stands in a command for the path of the file that holds the instruction."""

_KEEPER = Path(__file__).with_name("keeper.py")


def ask(
    command: Sequence[str],
    environment: Mapping[str, str],
    instruction: str,
    material: str,
    seconds: float,
) -> str:
    """What the command prints when it is given the material."""
    job = {"command": command, "instruction": instruction, "input": material, "seconds": seconds}
    with subprocess.Popen(
        [sys.executable, "-I", "-S", _KEEPER],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        env=environment,
        # To clean up, it must outlive whatever ends this process, Ctrl+C included.
        start_new_session=True,
    ) as keeper:
        assert keeper.stdin
        assert keeper.stdout
        keeper.stdin.write(json.dumps(job).encode() + b"\n")
        keeper.stdin.flush()
        report = keeper.stdout.read()
    name = Path(command[0]).stem
    if not report:
        raise LlmError(f"{name} could not be started")
    status, output, errors = json.loads(report)
    if status is None:
        raise LlmError(f"{name} gave no answer within {seconds:.3g} s")
    if status:
        # Its log may begin by repeating the material, so only the last line is passed on.
        cause = (output.strip() or errors.strip()).rpartition("\n")[2]
        raise LlmError(f"{name} stopped with status {status}: {one_line(cause, 200)}")
    return str(output.strip())
