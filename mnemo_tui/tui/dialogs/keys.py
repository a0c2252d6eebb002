"""The list of keys, and choosing a new one."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from textual import events
from textual.content import Content

from mnemo_tui.tui.actions import GROUPS
from mnemo_tui.tui.dialogs.base import Notice, Reading
from mnemo_tui.tui.keymap import Offer, key_label
from mnemo_tui.tui.text import fit, line, literal, muted
from mnemo_tui.tui.widgets.page import BLANK, Block, Hanging, SideBySide

_COLUMN = 34
_KEY_WIDTH = 8
_LEGEND = "● reviewed   ○ not yet reviewed   ★ pinned   Keys can be changed from the palette."


@dataclass(frozen=True)
class _KeySheet:
    groups: Sequence[Sequence[Block]]

    def lines(self, width: int) -> list[Content]:
        columns: list[list[Block]] = [[] for _ in range(max(1, width // _COLUMN))]
        for group in self.groups:
            min(columns, key=len).extend(group)
        return SideBySide(columns).lines(width)


def _groups(offers: Sequence[Offer]) -> Iterator[list[Block]]:
    for title, actions in GROUPS.items():
        entries = [
            Hanging(
                fit(line(" ".join(map(key_label, each.keys[:2])), "bold $accent"), _KEY_WIDTH + 2),
                line(each.action.summary),
            )
            for each in offers
            if each.action in actions and each.keys
        ]
        if entries:
            yield [line(title, "bold $primary"), *entries, BLANK]


class Help(Notice):
    def __init__(self, offers: Sequence[Offer]) -> None:
        super().__init__("Keys", [_KeySheet(list(_groups(offers))), muted(_LEGEND)])

    def do_help(self) -> None:
        self.dismiss()


class KeyCatcher(Reading[str | None]):
    AUTO_FOCUS = ""

    def __init__(self, summary: str) -> None:
        super().__init__(summary, [literal("Press the new key, or backspace for the default.")])

    def can(self, action: str) -> bool:
        return action == "leave"

    def on_key(self, event: events.Key) -> None:
        """Answer with the key that was pressed, or with "" for the default."""
        event.stop()
        if self.is_active:
            self.dismiss("" if event.key == "backspace" else event.key)

    def do_leave(self) -> None:
        self.dismiss(None)
