"""The toolsets, one to a module.

A handler imports its services when it is called, so that the server starts without them.
"""

from collections.abc import Iterable
from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from mnemo_tui.mcp.tool import Toolset

NAMES = ("core", "facts", "graph", "admin")


def load(names: Iterable[str]) -> "list[Toolset]":
    """Load the named toolsets.

    They always come in the order of `NAMES`, so that the instructions open with the main toolset's.
    """
    wanted = set(names)
    return [import_module(f"{__name__}.{name}").toolset for name in NAMES if name in wanted]
