"""An agent's tool call: the files that it edits go in the note, and it may meet an anchor.

Nearly every call meets none, and must find that out without git or a model.
"""

import os
from collections.abc import Iterable, Iterator, Sequence

from mnemo_tui.core.model.choices import GLOBAL
from mnemo_tui.core.model.source import AnchorKind
from mnemo_tui.core.sessions import anchor_match, shell
from mnemo_tui.core.sessions.tool_call import Match, ToolCall, ToolKind
from mnemo_tui.services.context import Mnemo
from mnemo_tui.services.freshness import arrivals
from mnemo_tui.services.sessions import notes
from mnemo_tui.store import session_notes, sessions
from mnemo_tui.store import tool_anchors as rows

_MOST_PATHS = 50
_ANCHORED_AT_ONCE = 50


def observe(mnemo: Mnemo, agent: str | None, call: ToolCall, subagent: str = "") -> str:
    """Note what the call edited, and return what it should bring up."""
    steps = shell.steps(call.subject) if call.kind is ToolKind.SHELL else []
    is_file = call.kind in (ToolKind.READ, ToolKind.EDIT)
    files = _in_work_tree(mnemo, [call.subject] if is_file else shell.patched_files(call.subject))
    written = _existing(mnemo, (path for step in steps for path in step.written))
    if call.is_done and not call.has_failed and call.kind is not ToolKind.READ:
        notes.add_edits(mnemo, [*files, *written])
    if not mnemo.config.hooks.recall:
        return ""

    scopes, listener = _scopes(mnemo), sessions.listener(mnemo.session or "", subagent)
    arrivals.anchor_if_any(mnemo, scopes, _ANCHORED_AT_ONCE)
    files += _existing(mnemo, (path for step in steps for path in step.named))
    met = {
        AnchorKind.ERROR: dict.fromkeys(_errors(mnemo, call, steps), ""),
        AnchorKind.COMMAND: dict.fromkeys(_commands(mnemo, steps), ""),
        AnchorKind.PATH: dict(_paths(mnemo, files[:_MOST_PATHS])),
    }
    matches = [
        Match(memory_id, kind, anchor, file_of[anchor])
        for kind, file_of in met.items()
        if file_of
        for memory_id, anchor in rows.untried(mnemo.db, listener, kind, file_of, scopes)
    ]
    if not matches:
        return ""
    from mnemo_tui.services.sessions import tool_recall

    return tool_recall.bring_up(mnemo, agent, call, matches, subagent)


def _scopes(mnemo: Mnemo) -> Sequence[str]:
    """Give the scopes to look in. The session's record spares asking git which project this is."""
    session = session_notes.get(mnemo.db, mnemo.session or "")
    is_submodule = mnemo.checkout and mnemo.checkout.superproject
    if session and session.folder == str(mnemo.root) and not is_submodule:
        return (session.scope, GLOBAL)
    from mnemo_tui.services import access

    return access.own_scopes(mnemo)


def _paths(mnemo: Mnemo, files: Sequence[str]) -> Iterator[tuple[str, str]]:
    """The values that a path anchor may have if it covers one of the files, each with the file."""
    globs = rows.values_holding(mnemo.db, AnchorKind.PATH, "*") if files else []
    for file in reversed(files):
        parts = file.split("/")
        yield from (("/".join(parts[: end + 1]), file) for end in range(len(parts)))
        yield from ((glob, file) for glob in globs if anchor_match.covers(glob, file))


def _commands(mnemo: Mnemo, steps: Sequence[shell.Step]) -> Iterator[str]:
    runs = [run for step in steps for run in shell.runs(step) if not anchor_match.only_looks(run)]
    for program in {words[0] for words in runs}:
        for anchor in rows.values_holding(mnemo.db, AnchorKind.COMMAND, program):
            if any(anchor_match.is_run_by(anchor, words) for words in runs):
                yield anchor


def _errors(mnemo: Mnemo, call: ToolCall, steps: Sequence[shell.Step]) -> list[str]:
    """Find the error anchors that a call's output meets.

    Showing code that holds a message is not meeting it, but showing a log is.
    """
    only_shows = all(anchor_match.only_looks(step.words) for step in steps)
    if not call.output or (only_shows and not call.has_failed and ".log" not in call.subject):
        return []
    output, anchors = call.output.lower(), rows.values(mnemo.db, AnchorKind.ERROR)
    return [each for each in anchors if anchor_match.is_printed(each, output)]


def _in_work_tree(mnemo: Mnemo, paths: Iterable[str]) -> list[str]:
    """Those of the paths that lie in the work tree, from its root and with forward slashes."""
    root = os.path.join(os.path.realpath(mnemo.root), "")  # noqa: PTH118
    real = (os.path.realpath(mnemo.cwd / path) for path in dict.fromkeys(paths))
    return [path[len(root) :].replace(os.sep, "/") for path in real if path.startswith(root)]


def _existing(mnemo: Mnemo, words: Iterable[str]) -> list[str]:
    """Those words of a command that name a path, which may be a new file or a pattern."""
    return _in_work_tree(
        mnemo,
        (
            word
            for word in words
            if os.path.lexists(mnemo.cwd / word)
            or ("/" in word and os.path.lexists((mnemo.cwd / word).parent))
        ),
    )
