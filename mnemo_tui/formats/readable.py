"""Memories as Markdown for people to read."""

from collections.abc import Iterable, Iterator
from itertools import groupby

from mnemo_tui.core.memory import GLOBAL, Category, Memory

_CATEGORIES = list(Category)


def lines(memories: Iterable[Memory]) -> Iterator[str]:
    """A heading for each scope, global first, and one under it for each category."""
    ordered = sorted(
        memories,
        key=lambda each: (each.scope != GLOBAL, each.scope, _CATEGORIES.index(each.category)),
    )
    for scope, in_scope in groupby(ordered, lambda each: each.scope):
        yield from (f"# {scope_heading(scope)}", "")
        for category, group in groupby(in_scope, lambda each: each.category):
            yield from (f"## {category.replace('_', ' ').capitalize()}", "")
            for memory in group:
                yield from _bullet(memory.text)
            yield ""


def scope_heading(scope: str) -> str:
    return "Global" if scope == GLOBAL else f"Project: {scope}"


def _bullet(text: str) -> Iterator[str]:
    first, *rest = text.strip().splitlines()
    yield f"- {first}"
    yield from (f"  {line}".rstrip() for line in rest)
