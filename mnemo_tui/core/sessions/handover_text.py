"""Where earlier work stands, as lines for an agent: a session's note or a checkpoint."""

from datetime import datetime

from mnemo_tui.core.display import one_line
from mnemo_tui.core.model.checkpoint import Checkpoint
from mnemo_tui.core.sessions.context_block import clipped
from mnemo_tui.core.sessions.note import Note
from mnemo_tui.core.times import ago

Handover = Note | Checkpoint

_FILES_SHOWN = 8
_ELISION = " … "


def time_of(handover: Handover) -> datetime:
    return handover.at if isinstance(handover, Note) else handover.created_at


def name_of(handover: Handover) -> str:
    """What the log calls it."""
    if isinstance(handover, Note):
        return f"the note of session {handover.session}"
    return f"checkpoint {handover.uuid[:8]}"


def lines(handover: Handover, now: datetime, room: int) -> list[str]:
    """A heading and what fits below it into about `room` characters."""
    if isinstance(handover, Note):
        return _note_lines(handover, now, room)
    return _checkpoint_lines(handover, now, room)


def other_branch_line(handover: Handover, now: datetime) -> str:
    about = handover.summary
    if isinstance(handover, Note):
        about = handover.task or f"edited {', '.join(handover.files)}"
    age = ago(time_of(handover), now)
    return f"On another branch, {handover.branch} ({age}), not this one: {one_line(about, 120)}"


def shortened(text: str, longest: int) -> str:
    """The text without its middle, since a report ends with what is still to do."""
    if len(text) <= longest:
        return text
    half = max(1, (longest - len(_ELISION)) // 2)
    return text[:half].rstrip() + _ELISION + text[-half:].lstrip()


def _note_lines(note: Note, now: datetime, room: int) -> list[str]:
    more = [f"and {len(note.files) - _FILES_SHOWN} more"] if note.files[_FILES_SHOWN:] else []
    parts = {
        "Task": (note.task, 2),
        "Summary so far": (note.summary, 3),
        "Latest request": (note.latest, 1),
        "Last answer": (note.answer, 4),
        "Files edited": (", ".join([*note.files[:_FILES_SHOWN], *more]), 2),
    }
    title = f"## Session note ({_about(note, now, note.agent)})"
    given = {label: (one_line(text), weight) for label, (text, weight) in parts.items() if text}
    left = room - len(title) - sum(len(f"\n- {label}: ") for label in given)
    weights, shown = sum(weight for _, weight in given.values()), {}
    # What a short part leaves of its share goes to the longer ones.
    for label, (text, weight) in sorted(given.items(), key=lambda x: len(x[1][0]) / x[1][1]):
        shown[label] = shortened(text, left * weight // weights)
        left, weights = left - len(shown[label]), weights - weight
    return [title, *(f"- {label}: {shown[label]}" for label in given)]


def _checkpoint_lines(checkpoint: Checkpoint, now: datetime, room: int) -> list[str]:
    """Write out as much of a checkpoint as fits.

    Open loops come before the rest, since nothing else in the store records them.
    """
    items = [
        f"- {label}: {clipped(text, room // 4)}"
        for label, texts in (
            ("Open", checkpoint.open_loops),
            ("Next", checkpoint.next_actions),
            ("Decided", checkpoint.decisions),
        )
        for text in texts
    ]
    head = [
        f"## Last checkpoint ({_about(checkpoint, now)})",
        clipped(checkpoint.summary, room // 4),
    ]
    for kept in range(len(items), -1, -1):
        rest = [f"({len(items) - kept} more cut)"] if items[kept:] else []
        if len("\n".join(shown := [*head, *items[:kept], *rest])) <= room:
            break
    return shown


def _about(handover: Handover, now: datetime, agent: str = "") -> str:
    branch = f"branch {handover.branch}" if handover.branch else ""
    return ", ".join(filter(None, (ago(time_of(handover), now), agent, branch)))
