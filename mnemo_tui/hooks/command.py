"""The hook as a process. The agent waits for it on every prompt, so it starts lean."""

import atexit
import gc
import os
import sys
from pathlib import Path

from mnemo_tui.core.errors import describe, is_closed_pipe
from mnemo_tui.files import error_log
from mnemo_tui.files.paths import Paths
from mnemo_tui.files.text import read_input

_PATH_OPTIONS = ("--home", "--config", "--model-cache")
_LARGEST_EVENT = 32_000_000


def run_if_called(arguments: list[str]) -> bool:
    """Run a hook spelled as agents call it, without click. Any other line is left to click."""
    words, paths = list(arguments), {}
    while len(words) > 2 and words[0] in _PATH_OPTIONS:
        paths[words[0]], words = Path(words[1]), words[2:]
    match words:
        case ["hook"] | ["hook", "--agent", _] | ["hook", "--agent", _, "--plugin"]:
            agent = words[2] if words[1:] else None
        case _:
            return False
    # A process this short gains nothing from collecting garbage.
    gc.disable()
    run(Paths.locate(*map(paths.get, _PATH_OPTIONS)), agent, by_plugin="--plugin" in words)
    # The store is closed and the reply flushed: tearing down the modules would only take time.
    atexit.register(os._exit, 0)
    return True


def run(paths: Paths, agent: str | None, *, by_plugin: bool = False) -> None:
    """Answer the event on standard input. Never raises."""
    try:
        from mnemo_tui.hooks.answer import answer

        if sys.stdin.isatty():
            print("Agents run this with an event as input; try `mnemo brief`.", file=sys.stderr)
            return
        data = read_input(_LARGEST_EVENT)
        if data.strip() and (reply := answer(paths, data, agent, by_plugin=by_plugin)):
            sys.stdout.buffer.write(f"{reply}\n".encode())
            sys.stdout.buffer.flush()
    except Exception as error:
        if not is_closed_pipe(error):
            report(paths, error)


def report(paths: Paths, error: Exception) -> None:
    error_log.record(paths.log, "hook", error)
    print(f"mnemo: {describe(error)}", file=sys.stderr)
