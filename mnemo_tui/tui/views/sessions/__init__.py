"""Sessions: what each agent was told and why, and what it left behind."""

from mnemo_tui.tui.views.sessions.view import Sessions

__all__ = ["Sessions"]
