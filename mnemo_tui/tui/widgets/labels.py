"""How memories and their fields are put into words and colours."""

from datetime import datetime
from functools import lru_cache

from textual.content import Content

from mnemo_tui.core.model.choices import UNRETIRED, Privacy, Status
from mnemo_tui.core.model.memory import Memory
from mnemo_tui.core.model.project import ALL_SCOPES
from mnemo_tui.core.times import ago, local
from mnemo_tui.files.paths import short_path
from mnemo_tui.tui.text import (
    around_match,
    dotted,
    fit,
    formatted_line,
    highlight,
    line,
    muted,
    spread,
    told_apart,
)
from mnemo_tui.tui.theme import category_style
from mnemo_tui.tui.widgets.page import Hanging

PRIVACY_NOTES = {
    Privacy.DURABLE: "agents, your own files and your remote",
    Privacy.SHARED: "also the project's committed files",
    Privacy.PRIVATE: "only an explicit search; never leaves",
    Privacy.EPHEMERAL: "expires in 7 days; never leaves",
}

_NARROW_ROW = 60
_WIDE_ROW = 96
_QUOTED = 160


def words(name: str) -> str:
    return name.replace("_", " ")


def category(name: str) -> Content:
    return line(f"● {words(name)}", category_style(name))


def scope(name: str | None) -> str:
    return {None: "this project and global", ALL_SCOPES: "all scopes"}.get(name, name or "")


def author(name: str) -> Content:
    kind, _, rest = name.partition(":")
    if kind == "user":
        return line("you")
    return line(short_path(rest) if kind == "file" and rest else name, "$secondary")


def minute(moment: datetime) -> str:
    return f"{local(moment):%Y-%m-%d %H:%M}"


def when(moment: datetime, now: datetime) -> Content:
    return dotted(ago(moment, now), muted(minute(moment)))


def flags(memory: Memory) -> Content:
    """What sets a memory apart from an ordinary one."""
    status = "pending" if memory.status is Status.PENDING_REVIEW else memory.status
    shown = (
        (memory.status is not Status.ACTIVE, status, "$warning"),
        (not memory.privacy.may_leave, memory.privacy, "$secondary"),
        (memory.pinned, "★", "$accent"),
    )
    return Content(" ").join(line(text, style) for applies, text, style in shown if applies)


def dot(memory: Memory) -> Content:
    """Draw a dot in the category's colour, hollow if nobody has reviewed the memory."""
    return line("● " if memory.reviewed else "○ ", category_style(memory.category))


def summary(text: str, width: int, lookalike: str, style: str = "") -> Content:
    """A text for a row, keeping in sight what tells it from its lookalike."""
    shown = formatted_line(text, style)
    return told_apart(shown, formatted_line(lookalike), width) if lookalike else shown


@lru_cache(maxsize=256)
def memory_row(memory: Memory, width: int, its_age: str, typed: str, lookalike: str) -> Content:
    columns = [flags(memory)]
    if width >= _WIDE_ROW:
        columns.append(fit(line(words(memory.category), category_style(memory.category)), 12))
    columns.append(fit(line(memory.scope, "$muted"), 10 if width < _NARROW_ROW else 12))
    if width >= _NARROW_ROW:
        columns.append(muted(f"{its_age:>4}"))
    right = Content(" ").join(filter(None, columns))
    room = width - right.cell_length - 3
    style = "" if memory.status in UNRETIRED else "$muted"
    if typed:
        shown = around_match(highlight(formatted_line(memory.text, style), typed), room)
    else:
        shown = summary(memory.text, room, lookalike, style)
    return spread(dot(memory) + shown, right, width)


def quoted(memory: Memory) -> Hanging:
    """A memory as another page refers to it."""
    return Hanging(
        line(f"#{memory.id} ", category_style(memory.category)),
        formatted_line(memory.text).truncate(_QUOTED, ellipsis=True),
    )


def headline(memory: Memory) -> Content:
    return dotted(category(memory.category), line(memory.scope, "$muted"), flags(memory))
