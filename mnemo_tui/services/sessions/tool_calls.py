"""An agent's tool call: the files that it edits go in the note, and it may bring up memories."""

import os
from collections.abc import Iterable

from mnemo_tui.core.sessions import shell
from mnemo_tui.core.sessions.tool_call import ToolCall, ToolKind
from mnemo_tui.services.context import Mnemo
from mnemo_tui.services.sessions import notes


def observe(mnemo: Mnemo, agent: str | None, call: ToolCall, subagent: str = "") -> str:
    """Note what the call edited, and return what it should bring up."""
    steps = shell.steps(call.subject) if call.kind is ToolKind.SHELL else []
    is_file = call.kind in (ToolKind.READ, ToolKind.EDIT)
    files = _in_work_tree(mnemo, [call.subject] if is_file else shell.patched_files(call.subject))
    if call.is_done and not call.has_failed and call.kind is not ToolKind.READ:
        written = _in_work_tree(mnemo, (path for step in steps for path in step.written))
        notes.add_edits(mnemo, [*files, *_existing(mnemo, written)])
    return ""


def _in_work_tree(mnemo: Mnemo, paths: Iterable[str]) -> list[str]:
    """Those of the paths that lie in the work tree, from its root and with forward slashes."""
    root = os.path.join(os.path.realpath(mnemo.root), "")  # noqa: PTH118
    real = (os.path.realpath(mnemo.cwd / path) for path in dict.fromkeys(paths))
    return [path[len(root) :].replace(os.sep, "/") for path in real if path.startswith(root)]


def _existing(mnemo: Mnemo, paths: Iterable[str]) -> list[str]:
    return [path for path in paths if os.path.lexists(mnemo.root / path)]
