"""How an agent's instructions, and the lines found in them, look."""

from collections.abc import Hashable, Iterator
from itertools import groupby
from pathlib import Path

from textual.content import Content

from mnemo_tui.core.display import in_bytes
from mnemo_tui.services.instructions import listing
from mnemo_tui.services.instructions.listing import Instruction, Kind, Loadout, Loads, Match
from mnemo_tui.tui.text import (
    around_match,
    dotted,
    formatted,
    gauge,
    highlight,
    line,
    muted,
    spread,
)
from mnemo_tui.tui.widgets.rows import Heading, heading

Item = Instruction | Match

_MARKS = {
    Loads.AT_START: ("●", "$success"),
    Loads.CUT: ("◐", "$error"),
    Loads.ON_DEMAND: ("○", "$muted"),
    Loads.NEVER: ("✗", "$warning"),
}
_TITLES = {
    Kind.USER: "Yours",
    Kind.PROJECT: "This project",
    Kind.RULE: "Rules",
    Kind.AUTO_MEMORY: "Auto memory",
    Kind.NESTED: "In subfolders",
    Kind.SKILL: "Skills",
    Kind.PLUGIN_SKILL: "Skills of plugins",
    Kind.BRIEF: "mnemo",
}


def instruction_of(item: Item) -> Instruction:
    return item.instruction if isinstance(item, Match) else item


def key(item: Item) -> Hashable:
    return instruction_of(item).path or "brief", item.line if isinstance(item, Match) else 0


def listed(loadout: Loadout) -> Iterator[Item | Heading]:
    """Give a loadout's rows under their headings.

    An import stays under the heading of the file that names it.
    """
    title = None
    for each in loadout.instructions:
        if _TITLES.get(each.kind, title) != title:
            title = _TITLES[each.kind]
            yield heading(title)
        yield each


def found(matches: list[Match], cwd: Path) -> Iterator[Item | Heading]:
    for instruction, group in groupby(matches, lambda each: each.instruction):
        yield heading(listing.name_of(instruction, cwd))
        yield from group


def row(item: Item, width: int, cwd: Path, typed: str) -> Content:
    if isinstance(item, Match):
        text = highlight(formatted(item.text.strip()), typed)
        return muted(f"{item.line:>4} ") + around_match(text, width - 5)
    mark, style = _MARKS[item.loads]
    name = listing.name_of(item, cwd)
    if item.kind in (Kind.SKILL, Kind.PLUGIN_SKILL) and item.path:
        name, note = item.path.parent.name, str(Path(name).parent.parent)
    elif item.kind is Kind.AUTO_MEMORY and item.path:
        name, note = item.path.name, ""
    else:
        note = item.condition if item.kind in (Kind.RULE, Kind.IMPORT) else ""
    is_amiss = item.loads in (Loads.CUT, Loads.NEVER)
    remark = line(listing.standing(item, cwd), style) if is_amiss else line(note, "$muted")
    lead = line(f"{mark} ", style) + muted("└ " * bool(item.imported_by))
    return spread(lead + line(name) + "  " + remark, _size(item), width)


def _size(item: Instruction) -> Content:
    size = muted(f"{in_bytes(item.size):>8}")
    if not item.limit:
        return size
    share = item.size / item.limit
    return gauge(share, 6, "$error" if share > 1 else "$primary") + " " + size


def caption(item: Instruction, cwd: Path) -> Content:
    """What stands below a file's text."""
    limit = f" / {in_bytes(item.limit)}" if item.limit else ""
    importer = f"imported by {item.imported_by.name}" if item.imported_by else None
    return dotted(
        in_bytes(item.size) + limit, importer, listing.standing(item, cwd) or "loads at the start"
    )
