"""Files: the linked and followed files, and the git remote, with their conflicts."""

from mnemo_tui.tui.views.files.view import Files

__all__ = ["Files"]
