"""A list of memories beside the detail of one."""

from textual import on

from mnemo_tui.core.model.memory import Memory
from mnemo_tui.tui.views.memory_actions import MemoryActions
from mnemo_tui.tui.widgets.detail import Detail
from mnemo_tui.tui.widgets.memory_list import MemoryList
from mnemo_tui.tui.widgets.rows import Rows


class MemoriesView(MemoryActions):
    def __init__(self) -> None:
        super().__init__()
        self.list = MemoryList()
        self.detail = Detail()

    @property
    def current(self) -> Memory | None:
        return self.list.current

    @property
    def marked(self) -> set[int]:
        return self.list.marked

    def unmark(self) -> None:
        self.list.set_marks(set())

    def take_focus(self) -> None:
        self.screen.set_focus(self.list)

    @on(Rows.Moved, "MemoryList")
    def _moved(self) -> None:
        self.show_detail()
        self.screen.refresh_bindings()

    def show_detail(self) -> None:
        self.detail.present(self.list.current)

    def show_ages(self) -> None:
        self.list.refresh()
        self.show_detail()

    def do_open(self) -> None:
        self.open_pane(self.detail)

    def do_back(self) -> None:
        if self.list.has_focus and not self.screen.maximized:
            self.list.set_marks(set())
        super().do_back()
