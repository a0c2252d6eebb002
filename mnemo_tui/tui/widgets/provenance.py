"""Where a memory came from, what it is about, and whether that still holds, as lines of a page."""

from collections.abc import Iterator
from datetime import datetime
from pathlib import Path

from mnemo_tui.core.model.memory import Memory
from mnemo_tui.core.model.source import AnchorKind
from mnemo_tui.core.times import ago
from mnemo_tui.files.paths import path_from
from mnemo_tui.tui.text import CODE, dotted, line, literal, muted
from mnemo_tui.tui.widgets import labels
from mnemo_tui.tui.widgets.page import Block, fact


def source(memory: Memory, now: datetime) -> Iterator[Block]:
    """Show where a memory came from.

    The user's own sentence comes first, since it is what a proposal must be judged by.
    """
    origin = memory.source
    if origin.sentence:
        yield fact("You said", literal(f"“{origin.sentence}”", "italic"))
    session = origin.session or memory.session
    # The words of a proposal are the user's, whichever agent's hook passed them on.
    writer = (
        line(memory.author.partition(":")[2]) if origin.sentence else labels.author(memory.author)
    )
    if origin.file:
        name = path_from(Path(origin.folder or Path.home()), Path(origin.file))
        writer = line(name + f":{origin.line}" * bool(origin.line), "$secondary")
    yield fact(
        "Source",
        dotted(
            writer,
            "/".join(filter(None, (origin.project, origin.package))),
            origin.branch,
            muted(f"at {origin.commit[:7]}") if origin.commit else None,
            muted(f"session {session[:8]}") if session else None,
            muted(ago(memory.created_at, now)),
            None if memory.reviewed else line("not reviewed", "$warning"),
        ),
    )


def anchors(memory: Memory) -> Iterator[Block]:
    names = (
        line(f"“{each.value}”") if each.kind is AnchorKind.ERROR else line(each.value, CODE)
        for each in memory.anchors
    )
    if memory.anchors:
        yield fact("Anchors", dotted(*names))


def freshness(memory: Memory, outdated: str | None, now: datetime) -> Iterator[Block]:
    verified = muted(f"verified {ago(memory.verified_at, now)}") if memory.verified_at else None
    if outdated:
        yield fact("Freshness", line(f"outdated: {outdated}", "$warning"))
    elif memory.anchors or verified:
        yield fact("Freshness", dotted(line("not outdated", "$success"), verified))
