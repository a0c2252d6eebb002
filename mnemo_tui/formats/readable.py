"""Memories as Markdown for people to read."""

from collections.abc import Iterable, Iterator
from itertools import groupby

from mnemo_tui.core.filesync import bullets
from mnemo_tui.core.model.choices import GLOBAL, Category
from mnemo_tui.core.model.memory import Memory


def lines(memories: Iterable[Memory]) -> Iterator[str]:
    """A heading for each scope, global first, and one under it for each category."""
    yield "# Memories"
    for scope, in_scope in groupby(sorted(memories, key=_position), lambda each: each.scope):
        yield from ("", "## Global" if scope == GLOBAL else f"## Project {scope}")
        for category, group in groupby(in_scope, lambda each: each.category):
            spelled = (bullets.spell_bullet(bullets.tidy(each.statement)) for each in group)
            yield from "".join([bullets.spell_heading(category), *spelled]).split("\n")[:-1]


def _position(memory: Memory) -> tuple[bool, str, int]:
    return memory.scope != GLOBAL, memory.scope, list(Category).index(memory.category)
