"""Finding memories by meaning and by keywords. docs/recall.md describes the signals."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from mnemo_tui.core.ranking import Hit
    from mnemo_tui.services.search.asked import reply, search
    from mnemo_tui.services.search.prompts import for_prompt, is_skipped, prepare_for
    from mnemo_tui.services.search.strong import strong_matches

__all__ = ["Hit", "for_prompt", "is_skipped", "prepare_for", "reply", "search", "strong_matches"]

# Each name loads on first use, because the prompt hook runs on every prompt and skips many.
_MODULES = {
    "Hit": "strong",
    "for_prompt": "prompts",
    "is_skipped": "prompts",
    "prepare_for": "prompts",
    "reply": "asked",
    "search": "asked",
    "strong_matches": "strong",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in _MODULES:
            raise AttributeError(name)
        return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)
