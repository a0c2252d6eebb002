"""Browse: finding memories by category, time, words or rank."""

from mnemo_tui.tui.views.browse.view import Browse

__all__ = ["Browse"]
