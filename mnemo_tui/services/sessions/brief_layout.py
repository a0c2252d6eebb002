"""The sections of a brief, and filling them line by line until the budget is spent."""

from bisect import bisect
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from datetime import datetime
from typing import NamedTuple

from mnemo_tui.core.display import counted, one_line
from mnemo_tui.core.model.choices import Category
from mnemo_tui.core.model.memory import Memory
from mnemo_tui.core.sessions import context_block, handover_text
from mnemo_tui.core.sessions.context_block import Budget
from mnemo_tui.core.sessions.handover_text import name_of
from mnemo_tui.services.memories.labels import Labels
from mnemo_tui.services.sessions.handover import Opening
from mnemo_tui.services.sessions.loaded import Loaded

_EMPTY = (
    "The memory is empty: no memories are stored for this project or globally yet. "
    "Use store_memory when the user states something worth keeping."
)
_ALL_IN_FILES = "All that is stored is in your instruction files already."
_OPENING_SHARE = 0.4
_LONGEST_SHARE = 0.25
_MISSES_UNTIL_FULL = 3
_MOST_OUTDATED = 200


class Section(NamedTuple):
    title: str
    categories: tuple[Category, ...] = ()
    newest_first: bool = False
    """Such a section tells a story, so memories of one episode are kept together."""


FOR_TASK = Section("Closest to the task")
PINNED = Section("Pinned")
STANDING = (
    Section(
        "Standing preferences",
        (
            Category.IDENTITY,
            Category.PREFERENCE,
            Category.CODING_STYLE,
            Category.TOOL_PREF,
            Category.WORKFLOW,
            Category.PATTERN,
        ),
    ),
    Section("Project facts", (Category.PROJECT, Category.GENERAL)),
    Section("Recent cases and events", (Category.CASE, Category.EVENT), newest_first=True),
)
OUTDATED = Section("Outdated: check these against the code, and correct them")
ALL = (FOR_TASK, PINNED, *STANDING, OUTDATED)


def section_of(category: Category) -> Section:
    return next(each for each in STANDING if category in each.categories)


class Page:
    """A brief in the making. It takes a line only if the whole text still fits."""

    def __init__(
        self,
        budget: Budget,
        now: datetime,
        totals: dict[Section, int],
        loaded: Loaded,
        labels: Labels,
        by_narrative: bool,
        unwelcome: Collection[int],
    ) -> None:
        self._budget = budget
        self._now = now
        self._totals = totals
        self._loaded = loaded
        self._labels = labels
        self._by_narrative = by_narrative
        self._unwelcome = unwelcome
        self._opening: list[str] = []
        self._entries: dict[Section, list[tuple[Memory, str]]] = {each: [] for each in ALL}
        self._notices: list[str] = []
        self._settled: set[int] = set()
        self.in_files: list[Memory] = []
        self.outdated: dict[int, Memory] = {}
        """Those that were passed over, to be offered when the fresh ones have had their turn."""

    @property
    def shown(self) -> list[Memory]:
        return [memory for entries in self._entries.values() for memory, _ in entries]

    @property
    def sections(self) -> dict[int, str]:
        """The title under which each memory stands, by its id."""
        return {
            memory.id: section.title
            for section, entries in self._entries.items()
            for memory, _ in entries
        }

    def add_opening(self, opening: Opening) -> list[str]:
        """Start with where the work stands, and return the log's names for what fitted."""
        rooms = [_OPENING_SHARE] if len(opening.here) == 1 else [_OPENING_SHARE * 0.6] * 3
        parts = [
            (name_of(each), handover_text.lines(each, self._now, self._budget.share(room)))
            for each, room in zip(opening.here, rooms, strict=False)
        ]
        if other := opening.elsewhere:
            line = handover_text.other_branch_line(other, self._now)
            parts.append((f"one line of {name_of(other)}", [line]))
        names = []
        for name, lines in parts:
            self._opening += lines
            if self._budget.admits(self.render()):
                names.append(name)
            else:
                del self._opening[-len(lines) :]
        return names

    def add_notice(self, notice: str) -> None:
        """Add a word for the user on why memories may be missing here, if there is room."""
        self._notices = [f"Tell the user once: {one_line(notice)}"]
        if not self._budget.admits(self.render()):
            self._notices = []

    def fill(self, offers: dict[Section, Iterator[Memory]], share: float = 1.0) -> None:
        """Add the offered memories while they fit.

        Sections take turns, so that a large one cannot starve the others.
        """
        while offers:
            offers = {
                section: memories
                for section, memories in offers.items()
                if self._take_one(section, memories, share)
            }

    def cut(self) -> dict[Section, int]:
        placed = Counter(section_of(each.category) for each in (*self.shown, *self.in_files))
        return dict(Counter(self._totals) - placed)

    def render(self) -> str:
        lines = list(self._opening)
        for section, entries in self._entries.items():
            if entries:
                lines += [f"## {section.title}", *self._arranged(section, entries)]
        if cut := sum(self._totals.values()) - len(self._settled):
            lines.append(f"Cut to fit: {counted(cut)}, which search_memory finds.")
        return context_block.frame(
            [*(lines or [_ALL_IN_FILES if self._totals else _EMPTY]), *self._notices]
        )

    def _take_one(self, section: Section, memories: Iterator[Memory], share: float) -> bool:
        misses = 0
        for memory in (each for each in memories if each.id not in self._settled):
            if memory.id in self._unwelcome:
                continue
            if self._loaded.holds(memory) and not self._is_outdated_bullet(memory):
                self._settled.add(memory.id)
                self.in_files.append(memory)
            elif section is not OUTDATED and self._labels.of(memory).outdated:
                self.outdated[memory.id] = memory
                if len(self.outdated) > _MOST_OUTDATED:
                    break
            elif self._try(section, memory, share):
                return True
            elif (misses := misses + 1) == _MISSES_UNTIL_FULL:
                break
        return False

    def _is_outdated_bullet(self, memory: Memory) -> bool:
        """Tell whether a memory may stand in a block and is outdated.

        An agent reads its block before any sync can take out what a pull has outdated.
        """
        is_bullet = memory.anchors and memory.reviewed and memory.source.line is None
        return bool(is_bullet and self._labels.of(memory).outdated)

    def _try(self, section: Section, memory: Memory, share: float) -> bool:
        line = context_block.entry(
            memory, self._labels.of(memory), self._now, self._budget.share(_LONGEST_SHARE)
        )
        entries, distance = self._entries[section], self._labels.distance
        place = bisect(entries, distance(memory), key=lambda each: distance(each[0]))
        entries.insert(place, (memory, line))
        self._settled.add(memory.id)
        text = self.render()
        if self._budget.admits(text) and len(text) <= self._budget.share(share):
            return True
        del entries[place]
        self._settled.remove(memory.id)
        return False

    def _arranged(self, section: Section, entries: list[tuple[Memory, str]]) -> list[str]:
        """Lay out a section's lines.

        An episode gets a heading only where that tells it from others.
        """
        if not (section.newest_first and self._by_narrative):
            return [line for _, line in entries]
        episodes = defaultdict(list)
        for memory, line in entries:
            episodes[memory.period, memory.event].append((memory, line))
        if len(episodes) in (1, len(entries)):
            return [line for _, line in entries]
        lines = []
        for (period, _), members in episodes.items():
            members.sort(key=lambda member: (member[0].created_at, member[0].id))
            day = members[0][0].created_at.date()
            lines += [f"### {day}, {one_line(period, 60)}", *(line for _, line in members)]
        return lines
