"""The memory part of a block: bullets under category headings.

Parsing keeps every character, and an edit touches only the bullets it names, so the user's order,
bullet style and remarks survive.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from mnemo_tui.core.filesync.lines import BULLET_PREFIX, fenced, split_lines
from mnemo_tui.core.model.choices import Category
from mnemo_tui.core.model.memory import Memory, statement
from mnemo_tui.core.text import at_signs

_TITLES = {
    Category.IDENTITY: "Identity",
    Category.PREFERENCE: "Preferences",
    Category.CODING_STYLE: "Coding style",
    Category.TOOL_PREF: "Tool preferences",
    Category.WORKFLOW: "Workflow",
    Category.PATTERN: "Patterns",
    Category.PROJECT: "Project",
    Category.EVENT: "Events",
    Category.CASE: "Cases",
    Category.GENERAL: "General",
}
_BY_TITLE = {
    name.lower().replace("_", " "): category
    for category, title in _TITLES.items()
    for name in (title, category)
}
_RANK = {category: rank for rank, category in enumerate(_TITLES)}

_HEADING = re.compile(r"#{1,6}[ \t]")
# A marker inside a memory gains one backslash, which Markdown does not show.
_TO_ESCAPE = re.compile(r"<(\\*!-- ?mnemo:)", re.IGNORECASE)
_ESCAPED = re.compile(r"<\\(\\*!-- ?mnemo:)", re.IGNORECASE)


@dataclass(frozen=True)
class Version:
    """As much of a memory as a file can say."""

    text: str
    category: Category | None
    """None for a bullet that stands under no category heading."""


@dataclass(frozen=True)
class Item:
    raw: str
    text: str | None = None
    """The memory that a bullet spells; None for any other line."""


@dataclass(frozen=True)
class Section:
    heading: str
    """With the blank lines above it. Empty for whatever comes before the first heading."""
    category: Category | None
    items: tuple[Item, ...]


def tidy(text: str) -> str:
    """A memory's text without the white space that a bullet cannot keep."""
    return "\n".join(line.rstrip() for line in split_lines(text)).strip()


def version_of(memory: Memory) -> Version:
    return Version(tidy(memory.statement), memory.category)


def spellings(text: str, entity: str | None) -> set[str]:
    """How a bullet may spell a text. Release 0.1 writes an observation without its entity."""
    return {tidy(text), tidy(statement(text, entity))}


def text_of(version: Version | None) -> str | None:
    return version.text if version else None


def category_of(line: str) -> Category | None:
    """The category that the line is a heading for."""
    if not _HEADING.match(line):
        return None
    return _BY_TITLE.get(line.strip("#*:： \t\r\n").lower().replace("_", " "))


def is_bullet(line: str) -> bool:
    return BULLET_PREFIX.match(line) is not None


def spell_heading(category: Category, newline: str = "\n") -> str:
    return f"{newline}### {_TITLES[category]}{newline}{newline}"


def spell_bullet(text: str, newline: str = "\n", prefix: str = "- ") -> str:
    """Spell a text as a bullet.

    Further lines are indented, so none of them can pass for a heading, a bullet or a marker.
    """
    first, *rest = _TO_ESCAPE.sub(r"<\\\1", at_signs.escaped(text)).split("\n")
    lines = [prefix + first, *(" " * len(prefix) + line if line else "" for line in rest)]
    return newline.join(lines) + newline


def respell(bullet: Item, newline: str) -> Item:
    """The bullet as mnemo spells its text, behind the same kind of dash or number."""
    prefix = bullet.raw[: _prefix_width(bullet.raw)]
    return replace(bullet, raw=spell_bullet(bullet.text or "", newline, prefix))


def with_each(sections: Iterable[Section], change: Callable[[Item], Item]) -> tuple[Section, ...]:
    """The sections, with `change` applied to every bullet."""
    return tuple(
        replace(each, items=tuple(i if i.text is None else change(i) for i in each.items))
        for each in sections
    )


def parse(lines: Sequence[str]) -> tuple[Section, ...]:
    sections: list[Section] = []
    heading, category, items = "", None, list[Item]()
    code = fenced(lines, max_indent=0)
    place = 0
    while place < len(lines):
        line, end = lines[place], place + 1
        if place not in code and _HEADING.match(line):
            kept, gap = _split_gap(items)
            sections.append(Section(heading, category, kept))
            heading, category, items = _raw(gap) + line, category_of(line), []
        elif place not in code and (prefix := BULLET_PREFIX.match(line)):
            end = _bullet_end(lines, place)
            items.append(_bullet(lines[place:end], prefix.end()))
        else:
            items.append(Item(line))
        place = end
    return (*sections, Section(heading, category, tuple(items)))


def render(sections: Iterable[Section]) -> str:
    return "".join(section.heading + _raw(section.items) for section in sections)


def edit(
    sections: Sequence[Section],
    changes: Mapping[int, Version | None],
    additions: Iterable[Version],
    newline: str,
) -> tuple[Section, ...]:
    """Rewrite, move or (with None) remove the bullets at the given places, and add others."""
    homeless = list(additions)
    places = iter(range(sum(len(section.items) for section in sections)))
    edited = []
    for section in sections:
        items = tuple(_edited(section, places, changes, homeless, newline))
        emptied = len(items) < len(section.items) and not _raw(items).strip()
        if not (emptied and section.category):
            edited.append(replace(section, items=items))
    for category in _TITLES:
        texts = [each.text for each in homeless if (each.category or Category.GENERAL) is category]
        if texts:
            _add(edited, category, texts, newline)
    return tuple(edited)


def _edited(
    section: Section,
    places: Iterator[int],
    changes: Mapping[int, Version | None],
    homeless: list[Version],
    newline: str,
) -> Iterator[Item]:
    for item in section.items:
        if item.text is None or (place := next(places)) not in changes:
            yield item
        elif (version := changes[place]) and section.category in (None, version.category):
            yield respell(replace(item, text=version.text), newline)
        elif version:
            homeless.append(version)


def _add(sections: list[Section], category: Category, texts: list[str], newline: str) -> None:
    new = tuple(Item(spell_bullet(text, newline), text) for text in texts)
    for place, section in enumerate(sections):
        if section.category is category:
            items, gap = _split_gap(section.items)
            sections[place] = replace(
                section, items=(*items, *new, *gap) if items else (*gap, *new)
            )
            return
    later = (
        place
        for place, section in enumerate(sections)
        if section.category and _RANK[section.category] > _RANK[category]
    )
    added = Section(spell_heading(category, newline), category, new)
    sections.insert(next(later, len(sections)), added)


def _bullet_end(lines: Sequence[str], start: int) -> int:
    """Find the line after a bullet's last.

    A bullet goes on, across blank lines too, for as long as lines are indented beneath it.
    """
    end = start + 1
    for place in range(end, len(lines)):
        if lines[place].strip():
            if _indent(lines[place]) < _indent(lines[start][:4]) + 2:
                break
            end = place + 1
    return end


def _bullet(lines: Sequence[str], width: int) -> Item:
    rest = (
        line[1:] if line.startswith("\t") else line[min(width, _spaces(line)) :]
        for line in lines[1:]
    )
    text = tidy(lines[0][width:] + "".join(rest))
    return Item("".join(lines), at_signs.unescaped(_ESCAPED.sub(r"<\1", text)))


def _prefix_width(raw: str) -> int:
    found = BULLET_PREFIX.match(raw)
    return found.end() if found else 0


def _spaces(line: str) -> int:
    return len(line) - len(line.lstrip(" "))


def _indent(line: str) -> int:
    return _spaces(line[:8].expandtabs(4))


def _split_gap(items: Sequence[Item]) -> tuple[tuple[Item, ...], tuple[Item, ...]]:
    """The items, and apart from them the blank lines that they end with."""
    end = len(items)
    while end and not items[end - 1].raw.strip():
        end -= 1
    return tuple(items[:end]), tuple(items[end:])


def _raw(items: Iterable[Item]) -> str:
    return "".join(item.raw for item in items)
