"""How memories and their fields are put into words and colours."""

from datetime import datetime
from functools import lru_cache

from textual.content import Content

from mnemo_tui.core.display import one_line
from mnemo_tui.core.model.memory import UNRETIRED, Memory, Privacy, Status
from mnemo_tui.core.model.project import ALL_SCOPES
from mnemo_tui.core.times import ago, local
from mnemo_tui.files.paths import short_path
from mnemo_tui.tui.text import around_match, dotted, fit, highlight, line, muted, spread
from mnemo_tui.tui.theme import category_style
from mnemo_tui.tui.widgets.page import Hanging

PRIVACY_NOTES = {
    Privacy.DURABLE: "agents, your own files and your remote",
    Privacy.SHARED: "also the project's committed files",
    Privacy.PRIVATE: "only an explicit search; never leaves",
    Privacy.EPHEMERAL: "expires in 7 days; never leaves",
}

_WIDE_ROW = 76
_WIDER_ROW = 96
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


@lru_cache(maxsize=256)
def memory_row(memory: Memory, width: int, its_age: str, typed: str) -> Content:
    """A hollow dot marks a memory that nobody has reviewed."""
    dot = line("● " if memory.reviewed else "○ ", category_style(memory.category))
    is_retired = memory.status not in UNRETIRED
    text = line(one_line(memory.text, None if typed else 2 * width), "$muted" if is_retired else "")
    columns = [flags(memory)]
    if width >= _WIDER_ROW:
        columns.append(fit(line(words(memory.category), category_style(memory.category)), 12))
    if width >= _WIDE_ROW:
        columns.append(fit(line(memory.scope, "$muted"), 10))
    columns.append(muted(f"{its_age:>4}"))
    right = Content(" ").join(filter(None, columns))
    shown = around_match(highlight(text, typed), width - right.cell_length - dot.cell_length - 1)
    return spread(dot + shown, right, width)


def quoted(memory: Memory) -> Hanging:
    """A memory as another page refers to it."""
    return Hanging(
        line(f"#{memory.id} ", category_style(memory.category)),
        line(one_line(memory.text, _QUOTED)),
    )


def headline(memory: Memory) -> Content:
    return dotted(category(memory.category), line(memory.scope, "$muted"), flags(memory))
