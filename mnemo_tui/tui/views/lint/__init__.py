"""Lint: what is wrong with the memories, and one key for each fix."""

from mnemo_tui.tui.views.lint.view import Lint

__all__ = ["Lint"]
