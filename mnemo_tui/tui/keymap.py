"""Which actions apply where the focus is, and which keys reach them."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any

from textual.binding import Binding
from textual.dom import DOMNode
from textual.keys import format_key
from textual.screen import Screen
from textual.widgets import Input, TextArea

from mnemo_tui.tui.actions import ACTIONS, Action

_SPECIAL_KEYS = "↑↓←→⌫"


@dataclass(frozen=True)
class Offer:
    """An action that can be run now, and the keys that would run it."""

    action: Action
    keys: tuple[str, ...]
    run: Callable[[], object]


class Keymap:
    def __init__(self, remapped: Mapping[str, str]) -> None:
        self.remapped = dict(remapped)

    @property
    def unknown_names(self) -> list[str]:
        return [name for name in self.remapped if name not in ACTIONS]

    def keys(self, name: str) -> tuple[str, ...]:
        return _parse(self.remapped.get(name, ACTIONS[name].keys))

    def label(self, name: str) -> str:
        """The key to name in a sentence."""
        return next(map(key_label, self.keys(name)), f"“{ACTIONS[name].summary}” in the palette")

    def offers(self, screen: Screen[Any]) -> list[Offer]:
        """What applies now, in the order of the table."""
        handlers = _handlers(screen)
        taken: set[str] = set()
        offers = {}
        # A key that the user chose beats any default.
        for name in sorted(handlers, key=lambda name: name not in self.remapped):
            free = (key for key in self.keys(name) if key not in taken)
            keys = tuple(key for key in free if not _is_typing(screen.focused, key))
            taken.update(keys)
            offers[name] = Offer(ACTIONS[name], keys, handlers[name])
        return [offers[name] for name in ACTIONS if name in offers]


def key_label(key: str) -> str:
    *modifiers, name = key.split("+")
    label = name if name == "enter" else format_key(name)
    return "+".join([*modifiers, label]).replace("ctrl+", "^")


def _handlers(screen: Screen[Any]) -> dict[str, Callable[[], object]]:
    """Find each action's handler, nearest the focus first.

    A widget withholds an action through its `can` method.
    """
    found: dict[str, Callable[[], object]] = {}
    for node in (screen.focused or screen).ancestors_with_self:
        can = getattr(node, "can", lambda name: True)
        for name in _defined_by(node.__class__):
            if name not in found and can(name):
                found[name] = getattr(node, f"do_{name}")
        if node.is_modal:
            break
    return found


@cache
def _defined_by(kind: type) -> list[str]:
    return [name for name in ACTIONS if hasattr(kind, f"do_{name}")]


@cache
def _parse(spelling: str) -> tuple[str, ...]:
    keys = (key for key in spelling.split(",") if key.strip())
    return tuple(each.key for each in Binding.make_bindings((key, "") for key in keys))


def _is_typing(focused: DOMNode | None, key: str) -> bool:
    if not isinstance(focused, Input | TextArea):
        return False
    label = key_label(key)
    is_character = key == "space" or (len(label) == 1 and label not in _SPECIAL_KEYS)
    return is_character or key in _editing_keys(isinstance(focused, TextArea))


@cache
def _editing_keys(is_area: bool) -> set[str]:
    bindings = Binding.make_bindings(TextArea.BINDINGS if is_area else Input.BINDINGS)
    keys = {binding.key for binding in bindings}
    return keys | {"enter"} if is_area else keys - {"enter"}
