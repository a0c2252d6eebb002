"""The Browse view: a sidebar, a filter, the list and the detail."""

from dataclasses import replace
from functools import partial
from typing import Any, ClassVar

from textual import on
from textual.app import ComposeResult
from textual.containers import Container, Horizontal
from textual.content import Content
from textual.widgets import Input, Label

from mnemo_tui.core.model.draft import Draft
from mnemo_tui.core.model.memory import Memory
from mnemo_tui.core.model.project import ALL_SCOPES
from mnemo_tui.core.model.selection import Selection
from mnemo_tui.core.search.ranking import Hit
from mnemo_tui.services.memories import queries, related
from mnemo_tui.tui.dialogs.memory_form import MemoryForm
from mnemo_tui.tui.dialogs.picker import Option, Picker
from mnemo_tui.tui.flows.memories import pick_memory
from mnemo_tui.tui.jobs import coalesced, job, latest
from mnemo_tui.tui.keymap import Keymap
from mnemo_tui.tui.text import dotted, key_hint, line
from mnemo_tui.tui.views.browse.filters import AUTHOR, STATUS, TAG, FilterChoices, pick_filter
from mnemo_tui.tui.views.browse.query import ORDERS, Query, ranked, selection_of
from mnemo_tui.tui.views.browse.sidebar import Sidebar
from mnemo_tui.tui.views.browse.welcome import Welcome
from mnemo_tui.tui.views.memories import MemoriesView
from mnemo_tui.tui.widgets.memory_list import MemoryList
from mnemo_tui.tui.widgets.rows import Rows

_ROOM_FOR_SIDEBAR = 100


class Browse(MemoriesView):
    HINTS: ClassVar = {"submit": "to the list"}

    def __init__(self) -> None:
        super().__init__()
        self._query = Query(scope=ALL_SCOPES)
        self._listed: Query | None = None
        self._hits: dict[int, Hit] = {}
        self._sidebar = Sidebar()
        self._welcome = Welcome()
        self._prompt = Label()
        self._input = Input(compact=True, select_on_focus=False)

    def compose(self) -> ComposeResult:
        hint = Label(key_hint(self.app.keymap.label("left"), "categories"), id="categories-hint")
        yield Horizontal(self._prompt, self._input, hint, classes="query")
        with Horizontal():
            yield self._sidebar
            yield self._welcome
            yield Container(self.list, self.detail, classes="split")

    def on_resize(self) -> None:
        self.set_class(self.size.width < _ROOM_FOR_SIDEBAR, "-cramped")

    def take_focus(self) -> None:
        self.screen.set_focus(self._welcome.steps if self.has_class("-empty") else self.list)

    def enter(self) -> None:
        if self._listed:
            self.reload()
        else:
            self._list_anew()
        self._ask(scope=self.app.scope)
        self._show_mode()

    def reload(self) -> None:
        if self._query.is_searching:
            self._search_again()
        else:
            self.list.reload()

    def show_selection(self, title: str, selection: Selection) -> None:
        self._input.value = ""
        self._sidebar.do_top()
        self._ask(filters=selection, origin=title, typed="")
        self.take_focus()

    def _ask(self, **changes: Any) -> None:
        query = replace(self._query, **changes)
        if query != self._query:
            self._query = query
            self.list.marked = set()
            self._list_anew()

    @latest
    async def _list_anew(self) -> None:
        query = self._query
        source = await (
            self._search(query) if query.is_searching else self.services.call(selection_of, query)
        )
        await self.list.start_over(source, query.order, partial(self._describe_list, query))

    def _describe_list(self, query: Query) -> None:
        self._listed = query
        self.list.typed = query.typed
        self.list.when_empty = _why_empty(query, self.app.keymap)
        chips = (line(chip, "$accent") for chip in query.chips())
        self.list.caption(
            dotted(query.facet.title, *chips),
            "best first" if query.is_searching else ORDERS[query.order],
        )

    @coalesced
    async def _search_again(self) -> None:
        query = self._query
        found = await self._search(query)
        if query == self._listed:
            self.list.show(found)
            self.list.set_marks(self.list.marked & {each.id for each in found})
            self._list_changed()

    async def _search(self, query: Query) -> list[Memory]:
        hits = await self.services.call(ranked, query)
        if query == self._query:
            self._hits = {hit.memory.id: hit for hit in hits}
        return [hit.memory for hit in hits]

    @on(MemoryList.Changed)
    def _list_changed(self) -> None:
        self.show_detail()
        if self.list.is_counted:
            self._sidebar.count_for(self._query)
            self._greet_if_empty()

    def show_detail(self) -> None:
        memory = self.list.current
        hit = self._hits.get(memory.id) if memory and self._query.is_searching else None
        self.detail.present(memory, self.list.typed, hit)

    def _show_mode(self) -> None:
        is_ranked, key = self._query.is_ranked, self.app.keymap.label
        self._prompt.update(line("ranked" if is_ranked else key("filter"), "bold $accent"))
        self._input.placeholder = "ask as an agent would" if is_ranked else "filter"

    @coalesced
    async def _greet_if_empty(self) -> None:
        anything = Selection(statuses=None)
        is_empty = not self.list.total and not await self.services.call(
            queries.find, anything, limit=1
        )
        if is_empty != self.has_class("-empty"):
            self.set_class(is_empty, "-empty")
            if self.display:
                self.take_focus()
        if is_empty:
            self._welcome.reload()

    @on(Rows.Moved, "#sidebar")
    def _facet_chosen(self) -> None:
        if self._sidebar.current:
            self._ask(facet=self._sidebar.current.facet)

    def on_input_changed(self) -> None:
        self._ask(typed=self._input.value)

    def can(self, action: str) -> bool:
        if action in ("filter", "ranked", "unranked") and self.has_class("-empty"):
            return False
        is_filtering = (
            self._query.is_filtered or self.screen.focused is self._input or bool(self.list.marked)
        )
        suitable = {
            "clear": is_filtering and not (self.screen.maximized or self.detail.has_focus),
            "submit": self.screen.focused is self._input,
            "ranked": not self._query.is_ranked,
            "unranked": self._query.is_ranked,
        }
        return suitable.get(action, True) and super().can(action)

    def do_filter(self) -> None:
        self.screen.minimize()
        self.screen.set_focus(self._input)

    def do_clear(self) -> None:
        """Clear one layer at a time: the marks, then the words, then the other filters."""
        if self.list.marked:
            self.list.set_marks(set())
        elif self._input.value:
            self._input.value = ""
        elif self.screen.focused is not self._input:
            self._ask(filters=Selection(), origin="")
        self.take_focus()

    def do_ranked(self) -> None:
        self._ask(is_ranked=True)
        self._show_mode()
        self.do_filter()

    def do_unranked(self) -> None:
        self._ask(is_ranked=False)
        self._show_mode()

    def do_submit(self) -> None:
        self.on_input_changed()  # this key may overtake the message about the text before it
        self.take_focus()

    def do_open(self) -> None:
        if self.screen.focused is self._sidebar:
            self.take_focus()
        else:
            super().do_open()

    def do_down(self) -> None:
        """Move down the list, so that arrows work while the filter has the focus."""
        self.list.do_down()

    def do_up(self) -> None:
        self.list.do_up()

    @job
    async def do_bulk_edit(self) -> None:
        """Edit the marked memories together, or else all that are listed."""
        selection = await self.services.call(selection_of, self._query)
        if self.list.marked or self._query.is_searching:
            selection = replace(selection, ids=tuple(self.list.marked or self._hits))
        await self.edit_together(selection)

    def do_timeline(self) -> None:
        self._sidebar.switch()
        self.screen.set_focus(self._sidebar)

    @job
    async def do_add(self) -> None:
        scope = None if self.app.scope == ALL_SCOPES else self.app.scope
        form = MemoryForm(Draft(text="", category=self._query.facet.category, scope=scope))
        if await self.app.ask(form) and form.saved:
            self.list.reload(go_to=form.saved.id)

    @job
    async def do_related(self) -> None:
        if self.list.current is None:
            return
        near = await self.services.call(related.of_memory, self.list.current)
        if not near.neighbours and not near.siblings:
            self.app.say("No related memories")
        elif chosen := await pick_memory(
            self.app, "Go to", {"related": near.neighbours, "same event": near.siblings}
        ):
            self.show_selection(f"#{chosen.id}", Selection(ids=(chosen.id,), statuses=None))

    @job
    async def do_sort(self) -> None:
        options = [Option(order, line(title)) for order, title in ORDERS.items()]
        if chosen := await self.app.ask(Picker("Sort", options, self._query.order)):
            self._ask(order=chosen.value)

    @job
    async def _pick_filter(self, choices: FilterChoices) -> None:
        query = self._query
        if choices is STATUS and query.origin:  # a figure's name speaks for its statuses
            filters = Selection(tag=query.filters.tag, author=query.filters.author)
            query = replace(query, filters=filters, origin="")
        if chosen := await pick_filter(self.app, query, choices):
            self._ask(filters=chosen, origin=query.origin)

    def do_status(self) -> None:
        self._pick_filter(STATUS)

    def do_tag(self) -> None:
        self._pick_filter(TAG)

    def do_author(self) -> None:
        self._pick_filter(AUTHOR)


def _why_empty(query: Query, keymap: Keymap) -> Content:
    reason, ways = "Nothing here yet.", {"add": "adds a memory", "scope": "switches scope"}
    if query.is_filtered:
        reason, ways = "No memory matches.", {"clear": "clears the filter"}
    if query.typed and not query.is_ranked:
        ways["ranked"] = "tries the ranked search"
    hints = (key_hint(keymap.label(name), text) for name, text in ways.items())
    return Content("\n").join([f"{reason}\n", *hints])
