"""Instructions: every file and skill that an agent loads here, to read, search and edit."""

from mnemo_tui.tui.views.instructions.view import Instructions

__all__ = ["Instructions"]
