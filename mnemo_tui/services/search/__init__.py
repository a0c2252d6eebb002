"""Finding memories by meaning and by keywords. docs/recall.md describes the signals."""

from mnemo_tui.core.ranking import Hit
from mnemo_tui.services.search.asked import reply, search
from mnemo_tui.services.search.prompts import for_prompt, strong_matches

__all__ = ["Hit", "for_prompt", "reply", "search", "strong_matches"]
