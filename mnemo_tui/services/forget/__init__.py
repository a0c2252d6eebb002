"""Forgetting: the one thing that erases. docs/privacy.md lists what it reaches."""

from mnemo_tui.services.forget.erase import erase_memories, finish
from mnemo_tui.services.forget.run import (
    Forgotten,
    forget,
    forget_scope,
    needs_confirmation,
    reach,
    reach_of_scope,
)

__all__ = [
    "Forgotten",
    "erase_memories",
    "finish",
    "forget",
    "forget_scope",
    "needs_confirmation",
    "reach",
    "reach_of_scope",
]
