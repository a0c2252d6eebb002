"""Showing how two texts, or two states of a memory, differ."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from difflib import SequenceMatcher

from textual.content import Content

from mnemo_tui.core.model.memory import State
from mnemo_tui.core.model.revision import differences
from mnemo_tui.core.text import tokens
from mnemo_tui.tui.text import line, literal, muted
from mnemo_tui.tui.widgets import labels
from mnemo_tui.tui.widgets.page import Block, SideBySide, fact

REMOVED = "strike $text-error on $error 18%"
ADDED = "bold $text-success on $success 18%"
DIFFERENT = "bold underline $text-warning"

_DIFF_UNIT = re.compile(rf"\b\d+(?:\.\d+)+|[^\W{tokens.CJK}]+|\s+|.")
_LONGEST_EXACT_DIFF = 300
_NOT_LISTED = ("text", "successor", "derived_from")


@dataclass(frozen=True)
class Version:
    name: str
    text: str | None
    """None where this side removed it."""
    notes: Sequence[Block] = ()


def side_by_side(left: Version, right: Version) -> SideBySide:
    marked = marked_pair(left.text or "", right.text or "")
    return SideBySide(
        [
            [line(side.name, "bold $primary"), text or muted("(removed)"), *side.notes]
            for side, text in zip((left, right), marked, strict=True)
        ]
    )


def changed_fields(before: State, after: State) -> list[Block]:
    return [
        fact(
            name.removesuffix("_at"),
            line(_spelled(getattr(before, name)), "$muted") + " → " + line(_spelled(new)),
        )
        for name, new in differences(before, after).items()
        if name not in _NOT_LISTED
    ]


def diff(before: State | None, after: State) -> list[Block]:
    if before is None:
        return [literal(after.text, ADDED)]
    return [inline_diff(before.text, after.text), *changed_fields(before, after)]


def inline_diff(before: str, after: str) -> Content:
    """One text that shows what was taken out and what was put in."""
    return Content().join(
        literal(old)
        if old == new
        else literal(old, REMOVED) + " " * bool(old and new) + literal(new, ADDED)
        for old, new in _aligned(before, after)
    )


def marked_pair(left: str, right: str) -> tuple[Content, Content]:
    """Both texts, each with the words marked that the other lacks."""
    pieces = [(*pair, "" if pair[0] == pair[1] else DIFFERENT) for pair in _aligned(left, right)]
    return (
        Content().join(literal(old, style) for old, _, style in pieces),
        Content().join(literal(new, style) for _, new, style in pieces),
    )


def _aligned(before: str, after: str) -> Iterator[tuple[str, str]]:
    old, new = _DIFF_UNIT.findall(before), _DIFF_UNIT.findall(after)
    # An exact comparison is quadratic, so long texts get difflib's shortcut.
    matcher = SequenceMatcher(str.isspace, old, new, autojunk=len(new) > _LONGEST_EXACT_DIFF)
    for _, old_start, old_end, new_start, new_end in matcher.get_opcodes():
        yield "".join(old[old_start:old_end]), "".join(new[new_start:new_end])


def _spelled(value: object) -> str:
    match value:
        case bool():
            return "yes" if value else "no"
        case None | ():
            return "none"
        case tuple():
            return ", ".join(value)
        case datetime():
            return labels.minute(value)
    return str(value)
