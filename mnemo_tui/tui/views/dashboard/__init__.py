"""The Dashboard: the store in figures, each of which leads to its memories."""

from mnemo_tui.tui.views.dashboard.view import Dashboard

__all__ = ["Dashboard"]
