"""The comments that mnemo keeps at the two ends of a block.

They keep formatters off it, and hold the note on the bullets that are left out.
"""

from collections.abc import Sequence
from itertools import takewhile

from mnemo_tui.core.filesync import left_out
from mnemo_tui.core.filesync.bullets import Item

OPENING = (
    "<!-- prettier-ignore-start -->\n<!-- markdownlint-capture --><!-- markdownlint-disable -->\n"
)
_END = "<!-- markdownlint-restore -->\n<!-- prettier-ignore-end -->\n"
_OURS = (*(OPENING + _END).splitlines(), left_out.START)


def closing(note: left_out.Note) -> str:
    return f"\n{note.spell()}{_END}"


def is_ours(line: str) -> bool:
    return line.startswith(_OURS)


def leading(lines: Sequence[str]) -> int:
    """How many of the first lines are these comments, with the blank lines around them."""
    run = list(takewhile(lambda line: is_ours(line) or not line.strip(), lines))
    return len(run) if any(map(is_ours, run)) else 0


def removed_from(items: Sequence[Item]) -> tuple[Item, ...]:
    """Give the items without our comments, which end up among them when someone types below."""
    kept: list[Item] = []
    for item in items:
        if not is_ours(item.raw):
            kept.append(item)
        elif kept and not kept[-1].raw.strip():
            kept.pop()
    return tuple(kept)
