"""Two versions of one text, and the choice between them."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto

from mnemo_tui.tui.dialogs.base import Reading
from mnemo_tui.tui.text import line, literal, marked_pair, muted
from mnemo_tui.tui.widgets.page import BLANK, Block, Section, SideBySide


class Keep(Enum):
    LEFT = auto()
    RIGHT = auto()
    BOTH = auto()
    EDIT = auto()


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
