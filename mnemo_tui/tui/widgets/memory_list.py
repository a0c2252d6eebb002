"""A list of memories of any length. Only the stretch around the screen is ever loaded."""

import asyncio
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from textual.content import Content
from textual.message import Message

from mnemo_tui.core.model.memory import Memory
from mnemo_tui.core.model.selection import Order, Selection
from mnemo_tui.core.times import age
from mnemo_tui.services.context import Mnemo
from mnemo_tui.services.memories import queries
from mnemo_tui.tui.jobs import TYPING_PAUSE_SECONDS, coalesced, latest
from mnemo_tui.tui.text import dotted, lookalikes
from mnemo_tui.tui.widgets import labels
from mnemo_tui.tui.widgets.rows import Heading, MarkableRows

_MARGIN = 60
"""Rows loaded above and below the screen."""


@dataclass(frozen=True, eq=False)
class _Listing:
    selection: Selection
    order: Order

    def stretch(self, mnemo: Mnemo, start: int, length: int) -> list[Memory]:
        return queries.find(mnemo, self.selection, self.order, length, start)

    def lacks(self, mnemo: Mnemo, ids: set[int]) -> set[int]:
        return ids.difference(queries.ids(mnemo, replace(self.selection, ids=tuple(ids))))

    def place_of(self, mnemo: Mnemo, memory_id: int) -> int | None:
        if self.lacks(mnemo, {memory_id}):
            return None
        ids = queries.ids(mnemo, self.selection, self.order)
        return ids.index(memory_id) if memory_id in ids else None


class MemoryList(MarkableRows[Memory, int]):
    class Changed(Message):
        """What is listed, or its total, is new. Scrolling alone does not post this."""

    def __init__(self) -> None:
        super().__init__(self._draw, key=lambda memory: memory.id)
        self._lookalikes: dict[str, str] = {}
        self.typed = ""
        self._captions = (Content(), "")
        self.is_counted = False
        self._listing: _Listing | None = None
        self._order = Order.NEWEST
        self._is_outdated = False
        self._wanted_id: int | None = None

    def _draw(self, memory: Memory, width: int) -> Content:
        moment = memory.updated_at if self._order is Order.UPDATED else memory.created_at
        its_age = age(moment, self.app.mnemo.now())
        lookalike = self._lookalikes.get(memory.text, "")
        return labels.memory_row(memory, width, its_age, self.typed, lookalike)

    def show_window(
        self, start: int, items: Sequence[Memory | Heading], total: int, cursor: int
    ) -> None:
        self._lookalikes = lookalikes(each.text for each in items if isinstance(each, Memory))
        super().show_window(start, items, total, cursor)

    def caption(self, title: Content, order: str = "") -> None:
        self._captions = (title, order)
        self._show_position()

    def _show_position(self) -> None:
        title, order = self._captions
        marked = f"{len(self.marked):,} marked" if self.marked else ""
        total = f"{self.total:,}" if self.is_counted else "…"
        place = f"{self.cursor + 1:,} of {total}"
        self.set_titles(title, dotted(marked, order, place) if self.total else "")

    def move_to(self, index: int, *, backwards: bool = False, reveal: bool = True) -> None:
        super().move_to(index, backwards=backwards, reveal=reveal)
        self._show_position()

    async def start_over(
        self,
        source: Selection | list[Memory],
        order: Order = Order.NEWEST,
        on_arrival: Callable[[], None] = lambda: None,
    ) -> None:
        """Show a selection, or memories that are already at hand. The first rows wait for no count.

        Await it from a `latest` job, so that a newer request cancels it.
        """
        self._listing, self._is_outdated, self._wanted_id = None, False, None
        listing, length = None, self._window_length
        if isinstance(source, Selection):
            listing = _Listing(source, order)
            source = await self.services.call(listing.stretch, 0, length)
        on_arrival()
        self._order = order
        self.is_counted = listing is None or len(source) < length
        self.show_window(0, source, len(source), 0)
        self.move_to(0)
        self.post_message(self.Changed())
        if listing and not self.is_counted:
            if listing.selection.words:
                # Counting a common prefix is slow, and is wasted if another letter follows.
                await asyncio.sleep(TYPING_PAUSE_SECONDS)
            self.set_total(await self.services.call(queries.count, listing.selection))
            self.is_counted = True
            self._show_position()
            self.post_message(self.Changed())
        self._listing = listing
        self._follow()

    def reload(self, *, go_to: int | None = None) -> None:
        """Take in what was written since, with the cursor staying on its memory."""
        self._is_outdated = True
        self._wanted_id = go_to or self._wanted_id
        self._follow()

    def watch_scroll_y(self, old_value: float, new_value: float) -> None:
        super().watch_scroll_y(old_value, new_value)
        self._follow()

    def on_resize(self) -> None:
        self._follow()

    @property
    def _window_length(self) -> int:
        return self.line_count + 2 * _MARGIN

    @coalesced
    async def _follow(self) -> None:
        listing, top = self._listing, self.scroll_offset.y
        bottom = min(top + self.line_count, self.total)
        is_covered = self.start <= top and bottom <= self.start + len(self.window)
        if listing is None or (is_covered and not self._is_outdated):
            return
        is_outdated, self._is_outdated = self._is_outdated, False
        start = max(0, top - _MARGIN)
        rows = await self.services.call(listing.stretch, start, self._window_length)
        total, shift = self.total, 0
        if is_outdated:
            # A mark on what is no longer listed would make the next action reach it unseen.
            if self.marked and (gone := await self.services.call(listing.lacks, self.marked)):
                self.set_marks(self.marked - gone)
            total = await self.services.call(queries.count, listing.selection)
            shift = await self._shift(listing, start, rows)
        if listing is self._listing:
            self.show_window(start, rows, total, self.cursor + shift)
            if is_outdated:
                self.post_message(self.Changed())

    async def _shift(self, listing: _Listing, start: int, rows: list[Memory]) -> int:
        """How far the cursor must move to be on its memory again."""
        wanted, self._wanted_id = self._wanted_id or (self.current and self.current.id), None
        cursor, ids = self.cursor, [each.id for each in rows]
        if wanted in ids:
            return start + ids.index(wanted) - cursor
        place = await self.services.call(listing.place_of, wanted) if wanted else None
        return 0 if place is None else place - cursor

    def set_marks(self, keys: set[int]) -> None:
        super().set_marks(keys)
        self._show_position()

    @latest
    async def do_mark_all(self) -> None:
        if self._listing:
            ids = set(await self.services.call(queries.ids, self._listing.selection))
        else:
            ids = {each.id for each in self.window if isinstance(each, Memory)}
        self.set_marks(set() if ids == self.marked else ids)
