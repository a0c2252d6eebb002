"""Two versions of one text, and the choice between them."""

from enum import Enum, auto

from mnemo_tui.tui.dialogs.base import Reading
from mnemo_tui.tui.text import literal
from mnemo_tui.tui.widgets.diffs import Version, side_by_side
from mnemo_tui.tui.widgets.page import BLANK, Block, Section


class Keep(Enum):
    LEFT = auto()
    RIGHT = auto()
    BOTH = auto()
    EDIT = auto()


class Versions(Reading[Keep | None]):
    def __init__(
        self,
        title: str,
        left: Version,
        right: Version,
        *,
        base: str | None = None,
        both: bool = True,
    ) -> None:
        blocks: list[Block] = [side_by_side(left, right)]
        if base:
            blocks += [Section("Before either change"), literal(base, "$muted")]
        hints = {
            "take_left": f"keep {left.name.lower()}",
            "take_right": f"keep {right.name.lower()}",
        }
        super().__init__(title, [*blocks, BLANK], hints)
        self._allows_both = both

    def can(self, action: str) -> bool:
        return action != "take_both" or self._allows_both

    def do_take_left(self) -> None:
        self.dismiss(Keep.LEFT)

    def do_take_right(self) -> None:
        self.dismiss(Keep.RIGHT)

    def do_take_both(self) -> None:
        self.dismiss(Keep.BOTH)

    def do_edit(self) -> None:
        self.dismiss(Keep.EDIT)

    def do_leave(self) -> None:
        self.dismiss(None)
